"""Issuing a key from the agent's form."""

from odoo import fields, models

from ..admin.keys import DEFAULT_DAYS, dialog
from ..kernel.core.canonical import Json


class KeyIssue(models.TransientModel):
    _name = "agent.key.issue"
    _inherit = ["agent.key.choice"]
    _description = "Issue an Agent Key"

    days = fields.Integer(
        "Valid for Days",
        default=DEFAULT_DAYS,
        required=True,
        help="Administrators are warned two weeks before the key expires.",
    )

    def action_issue(self) -> Json:
        key = self.agent_id._issue_key(self.company_id, self.operator_id, self.days)
        return dialog(self.agent_id, key)
