from odoo import fields, models


class Company(models.Model):
    _inherit = "res.company"

    agent_calls_per_minute = fields.Integer(
        "Agent Calls a Minute", help="For all of this company's keys together. 0 sets no limit."
    )
