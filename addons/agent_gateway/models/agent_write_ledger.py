"""The slots of ``kernel/quotas.py``."""

from datetime import timedelta

from odoo import api, fields, models

from ..kernel import compat


class WriteLedger(models.Model):
    _name = "agent.write.ledger"
    _inherit = ["agent.protected"]
    _description = "Agent Write Ledger"
    _log_access = False

    agent_ref = fields.Integer(required=True)
    person_ref = fields.Integer(required=True, default=0)
    day = fields.Date(required=True)
    slot = fields.Integer(required=True)

    compat.sql_constraints(
        locals(), slot_unique=("UNIQUE (agent_ref, person_ref, day, slot)", "A slot is taken once.")
    )

    @api.autovacuum
    def _gc_past_days(self) -> None:
        past = fields.Date.today() - timedelta(days=3)
        self._gateway_sudo().search([("day", "<", past)]).unlink()
