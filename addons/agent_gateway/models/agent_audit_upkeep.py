"""The scheduled job that completes the audit. Stored jobs call it by these names."""

from odoo import api, models

from ..kernel.door import receipts, upkeep


class AuditUpkeep(models.AbstractModel):
    _name = "agent.audit.upkeep"
    _description = "Agent Audit Upkeep"

    def _run(self, grace_seconds: int = upkeep.GRACE_SECONDS) -> None:
        upkeep.run(self.env, grace_seconds)

    @api.autovacuum
    def _gc_old_receipts(self) -> None:
        receipts.remove_old(self.env)
