"""Issuing a key from the agent's form."""

from odoo import api, fields, models

from ..core.canonical import Json
from ..models.agent_key import DEFAULT_DAYS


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
    days = fields.Integer("Valid for Days", default=DEFAULT_DAYS, required=True)

    @api.depends("agent_id")
    def _compute_company(self) -> None:
        for wizard in self:
            companies = wizard.agent_id.company_ids
            wizard.company_id = (companies & self.env.company) or companies[:1]

    def action_issue(self) -> Json:
        key = self.agent_id._issue_key(self.company_id, self.operator_id, self.days)
        return self.env["agent.key.show"]._open(key)


class KeyShow(models.AbstractModel):
    """It has no table, so the key that it shows is never stored."""

    _name = "agent.key.show"
    _description = "Show an Agent Key"

    id = fields.Id()
    key = fields.Char(readonly=True)

    @api.model
    def _open(self, key: str) -> Json:
        return {
            "type": "ir.actions.act_window",
            "name": self.env._("The Key Is Shown Once"),
            "res_model": self._name,
            "views": [(False, "form")],
            "target": "new",
            "context": {"default_key": key},
        }
