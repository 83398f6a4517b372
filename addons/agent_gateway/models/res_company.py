from odoo import api, fields, models
from odoo.exceptions import ValidationError


class Company(models.Model):
    _inherit = "res.company"

    agent_calls_per_minute = fields.Integer(
        "Agent Calls a Minute", help="For all of this company's keys together. 0 sets no limit."
    )

    @api.constrains("agent_calls_per_minute")
    def _check_agent_calls(self) -> None:
        if any(company.agent_calls_per_minute < 0 for company in self):
            raise ValidationError(self.env._("A company's calls a minute cannot be negative."))
