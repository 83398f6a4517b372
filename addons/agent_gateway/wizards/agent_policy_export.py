"""Exporting policies as a file."""

import base64

from odoo import api, fields, models

from ..kernel.core.canonical import Json
from ..kernel.orm.types import Records
from ..kernel.policy import files


class PolicyExport(models.TransientModel):
    _name = "agent.policy.export"
    _description = "Export an Agent Policy"

    file = fields.Binary(attachment=False)

    @api.model
    def _download(self, agents: Records) -> Json:
        agents.check_access("read")
        # sudo: the policy names models, fields and users that a gateway administrator cannot read.
        export = self.create({"file": base64.b64encode(files.dump(agents.sudo()).encode())})
        url = f"/web/content/{export._name}/{export.id}/file/policy.yaml?download=true"
        return {"type": "ir.actions.act_url", "url": url, "target": "download"}
