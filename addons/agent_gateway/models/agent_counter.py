"""The counters of ``kernel/quotas.py``."""

from odoo import fields, models

from ..kernel import compat


class Counter(models.Model):
    _name = "agent.counter"
    _inherit = ["agent.protected"]
    _description = "Agent Quota Counter"
    _log_access = False

    name = fields.Char(required=True)
    used = fields.Integer()
    closes = fields.Float()

    compat.sql_constraints(locals(), name_unique=("UNIQUE (name)", "A counter exists once."))
