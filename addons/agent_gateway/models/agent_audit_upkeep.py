"""The scheduled job that completes the audit after a crash or a flood.

Odoo runs a job inside a transaction that has its snapshot already, so each step opens its own.
"""

import logging
from datetime import timedelta

from odoo import fields, models
from psycopg2 import errors

from ..core.canonical import Json
from .agent_receipt import KEPT_DAYS

_logger = logging.getLogger(__name__)

# Longer than a worker lets a request run by default. A call that is slower still is safe: either
# it holds its receipt, and is waited for, or it finds the fence and writes nothing.
GRACE_SECONDS = 180
_MARK = "reconciled"


class Upkeep(models.AbstractModel):
    _name = "agent.audit.upkeep"
    _description = "Agent Audit Upkeep"

    def _run(self, grace_seconds: int = GRACE_SECONDS) -> None:
        self.env["agent.audit.outbox"]._deliver()
        self.env["agent.counter"]._record_floods()
        self._reconcile(grace_seconds)

    def _reconcile(self, grace_seconds: int) -> None:
        """Give an outcome to each old intent that has none. A mark keeps how far that is done."""
        with self.pool.cursor() as cr:
            env = self.env(cr=cr)
            done = env["agent.counter"]._unsealed().search([("name", "=", _MARK)]).used
            through = env["agent.audit"]._last_older_than(grace_seconds)
            intents = env["agent.audit"]._open_intents(done, through)
        busy = [intent["sequence"] for intent in intents if not self._close(intent)]
        reached = busy[0] - 1 if busy else through
        if reached > done:
            self._move_mark(reached)

    def _close(self, intent: Json) -> bool:
        try:
            outcome = self._find_out(intent)
        except (errors.LockNotAvailable, errors.SerializationFailure):
            return False  # Its transaction is still running, or has only just committed.
        self.env["agent.audit"]._append([{**intent, **outcome, "event": "outcome"}])
        _logger.info("Call %s was reconciled as %s", intent["call_id"], outcome["status"])
        return True

    def _find_out(self, intent: Json) -> Json:
        """A write commits together with its receipt. An empty receipt in its place is a fence:
        once that is committed, the call has written nothing and never will."""
        with self.pool.cursor() as cr:
            # Raw query: a PostgreSQL setting, which ends with the transaction.
            cr.execute("SET LOCAL lock_timeout = '2s'")
            receipts = self.env(cr=cr)["agent.receipt"]._unsealed()
            receipts._insert(intent["call_id"])
            stored = receipts.search([("call_id", "=", intent["call_id"])])._outcome()
        if stored:
            return {**stored, "summary": f"Reconciled. {intent['summary'] or ''}".strip()}
        if intent["time"] < (fields.Datetime.now() - timedelta(days=KEPT_DAYS)).isoformat():
            return {"status": "unknown", "summary": "Reconciled too late: its receipt has expired."}
        return {"status": "interrupted", "summary": "Reconciled. Nothing was written."}

    def _move_mark(self, sequence: int) -> None:
        with self.pool.cursor() as cr:
            env = self.env(cr=cr)
            env["agent.audit"]._lock()
            counters = env["agent.counter"]._unsealed()
            mark = counters.search([("name", "=", _MARK)]) or counters.create({"name": _MARK})
            mark.used = sequence
