"""The receipts of ``kernel/door/receipts.py``."""

from odoo import fields, models

from ..kernel import compat


class Receipt(models.Model):
    _name = "agent.receipt"
    _inherit = ["agent.protected"]
    _description = "Agent Call Receipt"
    _log_access = False

    call_id = fields.Char(required=True)
    created_at = fields.Datetime(required=True, index=True)
    owner = fields.Char()
    key = fields.Char()
    fingerprint = fields.Char()
    revision = fields.Char()
    kept = fields.Text(help="What the tool returned for its `show` method.")
    reply = fields.Text()
    outcome = fields.Text(
        help="Empty for a call that reconciliation found to have written nothing."
    )

    compat.sql_constraints(
        locals(),
        call_unique=("UNIQUE (call_id)", "A call has one receipt."),
        key_unique=("UNIQUE (owner, key)", "An idempotency key is used once."),
    )
