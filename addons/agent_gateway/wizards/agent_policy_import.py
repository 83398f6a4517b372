"""Importing a policy file, after a preview."""

import base64

from odoo import api, fields, models
from odoo.exceptions import UserError

from ..kernel.core.canonical import Json
from ..kernel.policy import files


class PolicyImport(models.TransientModel):
    _name = "agent.policy.import"
    _description = "Import an Agent Policy"

    file = fields.Binary("Policy File", attachment=False, help="YAML, at most 1 MB.")
    filename = fields.Char()
    preview = fields.Text(readonly=True)
    refused = fields.Boolean(readonly=True)

    @api.onchange("file")
    def _onchange_file(self) -> None:
        self.preview = False

    def _data(self) -> bytes:
        return base64.b64decode(self.with_context(bin_size=False).file or b"")

    def action_preview(self) -> Json:
        try:
            report = files.load(self.env["agent.agent"], self._data(), keep=False)
            self.write({"preview": str(report), "refused": False})
        except UserError as error:
            self.write({"preview": str(error), "refused": True})
        return self._get_records_action(target="new", name=self.env._("Import a Policy"))

    def action_import(self) -> Json:
        files.load(self.env["agent.agent"], self._data())
        return self.env["ir.actions.act_window"]._for_xml_id("agent_gateway.action_agents") | {
            "target": "main"
        }
