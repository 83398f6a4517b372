"""The company and operator of a key, as the dialogs that issue or imitate one ask for them."""

from odoo import api, fields, models

from ..admin import keys


class KeyChoice(models.AbstractModel):
    _name = "agent.key.choice"
    _inherit = ["agent.all.companies"]
    _description = "Company and Operator of a Key"

    agent_id = fields.Many2one("agent.agent", required=True, ondelete="cascade")
    agent_company_ids = fields.Many2many(related="agent_id.company_ids")
    company_id = fields.Many2one(
        "res.company",
        compute="_compute_company",
        store=True,
        readonly=False,
        ondelete="cascade",
        domain="[('id', 'in', agent_company_ids)]",
        help="The key works in this company only.",
    )
    operator_id = fields.Many2one(
        "res.users",
        domain=[("share", "=", False)],
        ondelete="cascade",
        help="The person on whose behalf the agent acts. It then sees no more than they do.",
    )
    widens = fields.Boolean(compute="_compute_widens")

    @api.depends("agent_id")
    def _compute_company(self) -> None:
        for choice in self:
            companies = choice.agent_id.company_ids
            choice.company_id = (companies & self.env.company) or companies[:1]

    @api.onchange("agent_id")
    def _onchange_agent(self) -> None:
        if key := keys.latest(self.agent_id):
            self.operator_id = self.operator_id or key.operator_id
            self.company_id = (key.company_id & self.agent_id.company_ids) or self.company_id

    @api.depends("agent_id", "operator_id")
    def _compute_widens(self) -> None:
        for choice in self:
            choice.widens = keys.latest(choice.agent_id).operator_id and not choice.operator_id
