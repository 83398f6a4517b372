"""``calls_at_once``: a heavy call holds one of its agent's slots, in whichever worker it runs.

A slot is an advisory lock, so a worker that dies frees it. No call waits for one, since it would
keep a worker from a person meanwhile. It is turned away before it begins, and the bridge waits.
"""

import contextlib
import time
from collections.abc import Iterator

import psycopg2
from odoo import sql_db
from odoo.tools import SQL

from .. import quotas
from ..core.canonical import Json
from ..core.errors import Refusal
from ..declarations.tool import Level
from ..orm.types import Env
from .attempt import Attempt
from .gates import Admitted

LIGHT_SECONDS = 0.5
LIGHT_ROWS = 200
_REMEMBERED_SECONDS = 60
# When this process last saw a slow read, by database, agent and tool. It is only a hint.
_SLOW: dict[tuple[str, int, str], float] = {}


def _subject(env: Env, admitted: Admitted) -> tuple[str, int, str]:
    return env.cr.dbname, admitted.caller.agent_id, admitted.tool.name


def is_heavy(env: Env, admitted: Admitted, arguments: Json) -> bool:
    tool, page = (
        admitted.tool,
        min(arguments.get("limit", 0), admitted.policy.document["max_records"]),
    )
    was_slow = time.monotonic() < _SLOW.get(_subject(env, admitted), 0)
    return tool.level is Level.DRAFT or tool.heavy or page > LIGHT_ROWS or was_slow


def remember_as_slow(env: Env, admitted: Admitted) -> None:
    _SLOW[_subject(env, admitted)] = time.monotonic() + _REMEMBERED_SECONDS


@contextlib.contextmanager
def held(env: Env, admitted: Admitted, attempt: Attempt) -> Iterator[None]:
    """Hold a slot, or turn the call away. It is then not admitted, and so charged to no quota.

    The lock has a transaction of its own, which outlasts a write's intent and its retries.
    """
    limit = admitted.policy.document["quota"].get("calls_at_once", 1)
    cr = sql_db.db_connect(env.cr.dbname).cursor()
    try:
        # Raw query: the ORM has no advisory locks.
        taking = """SELECT slot FROM generate_series(1, %s) slot
                     WHERE pg_try_advisory_xact_lock(hashtextextended(%s, slot)) LIMIT 1"""
        cr.execute(SQL(taking, limit, quotas.counter("agent_gateway.slot", admitted.caller)))
        if not cr.fetchone():
            attempt.policy, attempt.allowances = None, []
            message = f"This agent runs {limit} heavy call(s) at once. This one has not run."
            raise Refusal(
                "quota_exceeded", f"{message} Repeat it.", retry_after=1, cause=quotas.NO_SLOT
            )
        yield
    finally:
        # A connection that broke has freed its lock, and must not fail a write that is committed.
        with contextlib.suppress(psycopg2.Error):
            cr.close()
