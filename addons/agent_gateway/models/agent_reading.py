"""Outsiders' messages, or a page of a file, that one call returned. It is kept for half an hour."""

from odoo import fields, models


class Reading(models.Model):
    _name = "agent.reading"
    _inherit = ["agent.protected"]
    _description = "Outside Text Read by an Agent"
    _log_access = False

    key_ref = fields.Integer(required=True, index=True)
    time = fields.Datetime(required=True)
    model = fields.Char(required=True)
    res_ids = fields.Char(required=True)
    text = fields.Text(groups=fields.NO_ACCESS)
