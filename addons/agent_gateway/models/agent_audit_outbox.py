"""The entries that ``audit/outbox.py`` has yet to append to the chain."""

from odoo import fields, models


class AuditOutbox(models.Model):
    _name = "agent.audit.outbox"
    _inherit = ["agent.protected"]
    _description = "Agent Audit Outbox"
    _log_access = False
    _order = "id"

    facts = fields.Text(required=True)
