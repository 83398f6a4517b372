"""The quota on records written, charged in the transaction that writes them.

A shared counter there would make concurrent writes fail and start again. Instead each written
record takes the day's next free slot, and a unique constraint hands every slot out once.
"""

from datetime import date, datetime

import pytz
from odoo.tools import SQL
from psycopg2 import errors

from ..orm.types import Env
from ..policy.compiled import Policy
from ..scope.call import Call
from ..scope.caller import Caller
from .windows import next_midnight, quota_exceeded


def used(env: Env, caller: Caller, policy: Policy) -> tuple[int, date]:
    day = _now(env).astimezone(pytz.timezone(policy.document["timezone"])).date()
    # Raw query: one look at the end of the unique index.
    env.cr.execute(
        "SELECT max(slot) FROM agent_write_ledger"
        " WHERE agent_ref = %s AND person_ref = %s AND day = %s",
        [caller.agent_id, caller.person, day],
    )
    return env.cr.fetchone()[0] or 0, day


def _now(env: Env) -> datetime:
    return pytz.utc.localize(env.cr.now())


def check(call: Call, count: int) -> None:
    _require(call, used(call.env, call.caller, call.policy)[0], count)


def _require(call: Call, taken: int, count: int) -> None:
    limit, now = call.policy.document["quota"]["writes_per_day"], _now(call.env).timestamp()
    if taken + count > limit:
        wait = next_midnight(now, call.policy.document["timezone"]) - now
        raise quota_exceeded("records written a day", limit, limit - taken, wait)


def charge(call: Call, count: int) -> None:
    taken, day = used(call.env, call.caller, call.policy)
    while True:
        _require(call, taken, count)
        # Raw query: a taken slot is an expected answer here, not an error to log.
        insert = SQL(
            "INSERT INTO agent_write_ledger (agent_ref, person_ref, day, slot)"
            " SELECT %s, %s, %s, generate_series(%s, %s)",
            *(call.caller.agent_id, call.caller.person, day, taken + 1, taken + count),
        )
        try:
            with call.env.cr.savepoint(flush=False):
                call.env.cr.execute(insert, log_exceptions=False)
            return
        except errors.UniqueViolation:
            taken += 1  # Committed by a write that this transaction's snapshot does not show.
