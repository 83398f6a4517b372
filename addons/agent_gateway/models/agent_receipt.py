"""A write call's own record, committed with its write: the idempotency record, and the proof
of what happened if the process dies before the outcome reaches the audit."""

import json
from datetime import timedelta

from odoo import api, fields, models
from odoo.tools import SQL

from .. import compat
from ..core.canonical import Json, compact, keyed
from ..core.errors import Refusal
from ..orm.types import Records
from ..scope.call import Call

KEPT_DAYS = 30


class Receipt(models.Model):
    _name = "agent.receipt"
    _inherit = ["agent.sealed"]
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

    @api.model
    def _claim(self, call: Call, tool: str, arguments: Json) -> Records:
        """This call's new receipt, or that of the earlier call with the same idempotency key."""
        key, owner = arguments.get("idempotency_key"), call.caller.owner
        fingerprint = keyed(call.secret, "arguments", [tool, arguments])
        values = {"owner": owner, "key": key, "fingerprint": fingerprint}
        if receipt := self._insert(call.id, **values, revision=call.policy.revision):
            return receipt
        first = self._unsealed().search([("owner", "=", owner), ("key", "=", key)]) if key else None
        if not first:
            raise Refusal("timeout", "The call waited too long and wrote nothing. Try again.")
        if first.fingerprint != fingerprint:
            message = "This idempotency key was used with other arguments. Use a new key."
            raise Refusal("idempotency_conflict", message)
        return first

    @api.model
    def _insert(self, call_id: str, **values: str | None) -> Records:
        """A new receipt, or none if the call or the key has one."""
        row = {"call_id": call_id, "created_at": fields.Datetime.now(), **values}
        # Raw query: ON CONFLICT waits for a simultaneous call with the same key. If that one
        # commits, this transaction fails as a conflict, and its next try finds the receipt.
        self.env.cr.execute(
            SQL(
                "INSERT INTO agent_receipt (%s) VALUES %s ON CONFLICT DO NOTHING RETURNING id",
                SQL(", ").join(map(SQL.identifier, row)),
                tuple(row.values()),
            ),
            log_exceptions=False,
        )
        return self._unsealed().browse(self.env.cr.fetchone() or ())

    def _complete(
        self, outcome: Json, *, kept: str | None = None, reply: str | None = None
    ) -> None:
        """A refused call frees its key, and only a keyed call keeps its reply."""
        replayable = bool(self.key and reply)
        self.write(
            {
                "outcome": compact(outcome),
                "key": replayable and self.key,
                "kept": replayable and kept,
                "reply": replayable and reply,
            }
        )

    def _outcome(self) -> Json | None:
        return json.loads(self.outcome) if self.outcome else None

    @api.autovacuum
    def _gc_old_receipts(self) -> None:
        past = fields.Datetime.now() - timedelta(days=KEPT_DAYS)
        self._unsealed().search([("created_at", "<", past)]).unlink()
