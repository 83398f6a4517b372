"""A further preset in Connect an Agent."""

from odoo import fields, models


class ConnectRole(models.TransientModel):
    _name = "agent.connect.role"
    _description = "Further Role of a New Agent"

    connect_id = fields.Many2one("agent.connect", required=True, ondelete="cascade")
    preset = fields.Selection(
        lambda self: self.env["agent.preset"]._choices(), "Also", required=True
    )
