"""A merge deletes contacts that entries name, so the audit records what became of them."""

from typing import Any

from odoo import models

from ..kernel.audit import outbox, subjects
from ..kernel.orm.types import Records


class Merge(models.TransientModel):
    _inherit = "base.partner.merge.automatic.wizard"

    def _log_merge_operation(self, src_partners: Records, dst_partner: Records) -> Any:
        merged = subjects.tags(dst_partner._name, (src_partners | dst_partner).ids)
        facts = {"event": "merge", "status": "ok", "records": subjects.joined(merged)}
        outbox.post(self.env, {**facts, "model": "res.partner", "record_ids": str(dst_partner.id)})
        return super()._log_merge_operation(src_partners, dst_partner)
