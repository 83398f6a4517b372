"""One row of Try a Tool: an argument, a field's new value, or a line of a document."""

from odoo import fields, models


class TrialLine(models.TransientModel):
    _name = "agent.trial.line"
    _description = "Row of a Tool's Trial"

    argument_of_id = fields.Many2one("agent.trial", "Argument Of", ondelete="cascade")
    value_of_id = fields.Many2one("agent.trial", "Value Of", ondelete="cascade")
    line_of_id = fields.Many2one("agent.trial", "Line Of", ondelete="cascade")
    name = fields.Char()
    hint = fields.Char("Takes")
    field = fields.Char()
    value = fields.Char()
    quantity = fields.Float(default=1)
    discount = fields.Float("Discount (%)")
