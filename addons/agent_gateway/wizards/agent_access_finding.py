"""One line of Check Access."""

from odoo import fields, models


class AccessFinding(models.TransientModel):
    _name = "agent.access.finding"
    _description = "Agent Access Finding"

    check_id = fields.Many2one("agent.access.check", required=True, ondelete="cascade")
    kind = fields.Selection(
        [
            ("missing", "Missing"),
            ("narrowed", "Narrowed"),
            ("copy", "Copy of a masked field"),
            ("excess", "In excess"),
            ("unruled", "No record rule"),
        ],
        "Finding",
    )
    subject = fields.Text(help="A model, a field or a tool.")
    advice = fields.Text("What It Means")
