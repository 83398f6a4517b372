"""Completes the audit after a crash or a flood.

Odoo runs a job inside a transaction that has its snapshot already, so each step opens its own.
"""

import logging
from datetime import timedelta

from odoo import fields
from psycopg2 import errors

from .. import quotas
from ..audit import outbox, store
from ..core.canonical import Json
from ..orm.types import Env
from . import receipts

_logger = logging.getLogger(__name__)

# Longer than a worker lets a request run by default. A call that is slower still is safe: either
# it holds its receipt, and is waited for, or it finds the fence and writes nothing.
GRACE_SECONDS = 180
_MARK = "reconciled"


def run(env: Env, grace_seconds: int = GRACE_SECONDS) -> None:
    outbox.deliver(env)
    quotas.record_floods(env)
    _reconcile(env, grace_seconds)


def _reconcile(env: Env, grace_seconds: int) -> None:
    """Give an outcome to each old intent that has none. A mark keeps how far that is done."""
    with env.registry.cursor() as cr:
        done = env(cr=cr)["agent.counter"]._gateway_sudo().search([("name", "=", _MARK)]).used
        through = store.last_older_than(cr, grace_seconds)
        intents = store.open_intents(cr, done, through)
    busy = [intent["sequence"] for intent in intents if not _close(env, intent)]
    reached = busy[0] - 1 if busy else through
    if reached > done:
        _move_mark(env, reached)


def _close(env: Env, intent: Json) -> bool:
    try:
        outcome = _find_out(env, intent)
    except (errors.LockNotAvailable, errors.SerializationFailure):
        return False  # Its transaction is still running, or has only just committed.
    store.append(env, [{**intent, **outcome, "event": "outcome"}])
    _logger.info("Call %s was reconciled as %s", intent["call_id"], outcome["status"])
    return True


def _find_out(env: Env, intent: Json) -> Json:
    with env.registry.cursor() as cr:
        # Raw query: a PostgreSQL setting, which ends with the transaction.
        cr.execute("SET LOCAL lock_timeout = '2s'")
        stored = receipts.outcome_or_fence(env(cr=cr), intent["call_id"])
    if stored:
        return {**stored, "summary": f"Reconciled. {intent['summary'] or ''}".strip()}
    if intent["time"] < (fields.Datetime.now() - timedelta(days=receipts.KEPT_DAYS)).isoformat():
        return {"status": "unknown", "summary": "Reconciled too late: its receipt has expired."}
    return {"status": "interrupted", "summary": "Reconciled. Nothing was written."}


def _move_mark(env: Env, sequence: int) -> None:
    with env.registry.cursor() as cr:
        store.lock(cr)
        counters = env(cr=cr)["agent.counter"]._gateway_sudo()
        mark = counters.search([("name", "=", _MARK)]) or counters.create({"name": _MARK})
        mark.used = sequence
