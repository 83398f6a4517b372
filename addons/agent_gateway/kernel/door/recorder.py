"""The audit entries of a call, and the charge to its quotas, in short transactions of their own."""

import logging

import psycopg2

from .. import quotas
from ..audit import store
from ..core.canonical import Json
from ..core.errors import Refusal
from ..orm.types import Env
from ..quotas import Allowance, Tally
from ..scope import readings
from .attempt import Attempt

_logger = logging.getLogger(__name__)


def intent(env: Env, attempt: Attempt) -> None:
    """Commit the intent to write, or raise."""
    try:
        head, tally = _begin(env, attempt.allowances)
        if refusal := tally.refusal(attempt.allowances):
            attempt.policy, attempt.allowances = None, []
            raise refusal
        tally.charge(attempt.allowances)
        _end(env, head, tally, attempt.entry("intent"))
    except psycopg2.Error as error:
        raise _unavailable(env, attempt) from error
    attempt.allowances = []


def outcome(env: Env, attempt: Attempt, refusal: Refusal | None = None) -> Refusal | None:
    """Commit the outcome. Returns the refusal to send, if the call ends as one.

    The quotas are charged here, under the audit's lock, which is what makes them exact: the
    first read beyond a quota has run, and its result is dropped.
    """
    calls, rows = attempt.allowances, []
    returns_rows = not refusal or refusal.details.keys() & {"candidates", "did_you_mean"}
    if attempt.caller and attempt.policy:
        if attempt.rows_read and returns_rows:
            rows.append(quotas.rows(attempt.caller, attempt.policy, attempt.rows_read))
        if attempt.lookups:  # A refusal can answer one too.
            rows.append(quotas.lookups(attempt.caller, attempt.policy, len(attempt.lookups)))
    try:
        head, tally = _begin(env, calls + rows + attempt.spent)
        admitted = attempt.policy is not None
        if over := tally.refusal(calls):
            refusal, admitted = over, False
            quotas.expect_refusals(env, attempt.caller)
        else:
            tally.charge(calls)
            over = None if attempt.committed else tally.refusal(rows)
            refusal = over or refusal
        tally.charge(attempt.spent)
        if not over:
            tally.charge(rows)
        else:
            attempt.facts.pop("record_ids", None)
        readings.keep(env, [] if refusal else attempt.readings)
        listed = admitted or not refusal or tally.may_record(attempt.caller, refusal)
        _end(env, head, tally, attempt.entry("outcome", refusal) if listed else None)
    except psycopg2.Error:
        return _unavailable(env, attempt)
    return refusal


def _begin(env: Env, allowances: list[Allowance]) -> tuple[store.Head, Tally]:
    env.cr.rollback()
    head = store.lock(env.cr, quotas.probe(allowances))
    return head, quotas.tally_of(env, head.probed)


def _end(env: Env, head: store.Head, tally: Tally, entry: Json | None) -> None:
    if entry:
        store.insert(env.cr, head, [entry], before=tally.update())
    else:
        env.cr.execute(tally.update())  # Raw query: see `Tally.update`.
    env.cr.commit()


def _unavailable(env: Env, attempt: Attempt) -> Refusal:
    _logger.exception("The audit entry of call %s could not be written", attempt.id)
    if not env.cr.closed:
        env.cr.rollback()
    return Refusal(
        "audit_unavailable",
        "The audit cannot be written, so nothing is returned. Try again later,"
        " with the same idempotency key if the call has one.",
    )
