"""A record that a call changed or created, side effects included, with the values replaced."""

from odoo import fields, models
from odoo.tools.sql import create_index


class Touch(models.Model):
    """The audit holds no business values, so this is beside it. People see it through an entry."""

    _name = "agent.touch"
    _inherit = ["agent.protected"]
    _description = "Record Changed by an Agent"
    _log_access = False

    call_id = fields.Char(required=True, index=True)
    model = fields.Char(required=True)
    res_id = fields.Integer(required=True)
    time = fields.Datetime(required=True)
    is_new = fields.Boolean()
    changes = fields.Text(groups=fields.NO_ACCESS)
    salt = fields.Char(groups=fields.NO_ACCESS)
    digest = fields.Char()

    def init(self) -> None:
        create_index(self.env.cr, "agent_touch_record", self._table, ["model", "res_id"])
