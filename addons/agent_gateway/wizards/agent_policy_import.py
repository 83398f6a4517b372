"""Importing a policy file, after a preview, and exporting one."""

import base64

from odoo import api, fields, models
from odoo.exceptions import UserError

from ..core.canonical import Json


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
            report = self.env["agent.policy.file"]._import(self._data(), keep=False)
            self.write({"preview": str(report), "refused": False})
        except UserError as error:
            self.write({"preview": str(error), "refused": True})
        return self._get_records_action(target="new", name=self.env._("Import a Policy"))

    def action_import(self) -> Json:
        self.env["agent.policy.file"]._import(self._data())
        return self.env["ir.actions.act_window"]._for_xml_id("agent_gateway.action_agents") | {
            "target": "main"
        }


class PolicyExport(models.TransientModel):
    _name = "agent.policy.export"
    _description = "Export an Agent Policy"

    file = fields.Binary(attachment=False)


class Agent(models.Model):
    _inherit = "agent.agent"

    def action_export_policy(self) -> Json:
        self.check_access("read")
        # sudo: the policy names models, fields and users that a gateway administrator cannot read.
        text = self.env["agent.policy.file"]._export(self.sudo())
        export = self.env["agent.policy.export"].create({"file": base64.b64encode(text.encode())})
        url = f"/web/content/{export._name}/{export.id}/file/policy.yaml?download=true"
        return {"type": "ir.actions.act_url", "url": url, "target": "download"}
