"""Issuing a key from the agent's form."""

from odoo import api, fields, models

from ..agents.keys import DEFAULT_DAYS, dialog
from ..core.canonical import Json


class KeyIssue(models.TransientModel):
    _name = "agent.key.issue"
    _description = "Issue an Agent Key"

    agent_id = fields.Many2one("agent.agent", required=True, ondelete="cascade")
    agent_company_ids = fields.Many2many(related="agent_id.company_ids")
    company_id = fields.Many2one(
        "res.company",
        compute="_compute_company",
        store=True,
        readonly=False,
        ondelete="cascade",
        help="The key works in this company only.",
    )
    operator_id = fields.Many2one(
        "res.users",
        domain=[("share", "=", False)],
        ondelete="cascade",
        help="The person on whose behalf the agent acts. It then sees no more than they do.",
    )
    days = fields.Integer(
        "Valid for Days",
        default=DEFAULT_DAYS,
        required=True,
        help="Administrators are warned two weeks before the key expires.",
    )

    @api.depends("agent_id")
    def _compute_company(self) -> None:
        for wizard in self:
            companies = wizard.agent_id.company_ids
            wizard.company_id = (companies & self.env.company) or companies[:1]

    def action_issue(self) -> Json:
        key = self.agent_id._issue_key(self.company_id, self.operator_id, self.days)
        return dialog(self.agent_id, key)
