"""``calls_at_once``: a heavy call holds one of its agent's slots, in whichever worker it runs.

A slot is an advisory lock of the call's transaction, so a worker that dies frees it. No call waits
for one, since it would keep a worker from a person meanwhile.
"""

import time

from odoo.tools import SQL

from ..core.canonical import Json, compact
from ..core.errors import Refusal
from ..declarations.tool import Level
from ..orm.types import Env
from . import quotas
from .gates import Admitted

LIGHT_SECONDS = 0.5
LIGHT_ROWS = 200
SMALL_CHARACTERS = 1000
SMALL_ITEMS = 10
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


def taking(admitted: Admitted) -> SQL:
    """A statement that returns a row if it got a slot."""
    # Raw query: the ORM has no advisory locks.
    return SQL(
        """SELECT slot FROM generate_series(1, %s) slot
            WHERE pg_try_advisory_xact_lock(hashtextextended(%s, slot)) LIMIT 1""",
        admitted.policy.document["quota"].get("calls_at_once", 1),
        quotas.counter("agent_gateway.slot", admitted.caller),
    )


def burst(env: Env, admitted: Admitted, arguments: Json) -> quotas.Allowance:
    """What a call that found no slot is charged to, unless it is refused.

    Clients send a few small writes side by side. Where the policy sets no number, those pass, up
    to a sixth of the calls a minute. Each line or record counts as a call.
    """
    quota = admitted.policy.document["quota"]
    items = sum(len(value) for value in arguments.values() if isinstance(value, list))
    is_small = items <= SMALL_ITEMS and len(compact(arguments)) <= SMALL_CHARACTERS
    name = quotas.counter("bursts", admitted.caller)
    allowance = quotas.Allowance(name, quota["calls_per_minute"] // 6, amount=items or 1)
    is_quick = time.monotonic() >= _SLOW.get(_subject(env, admitted), 0)
    may_pass = "calls_at_once" not in quota and is_small and is_quick
    if may_pass and quotas.left(env, allowance) >= allowance.amount:
        return allowance
    limit = quota.get("calls_at_once", 1)
    message = f"This agent runs {limit} heavy call(s) at once. Repeat this one when the other ends."
    raise Refusal("quota_exceeded", message, retry_after=1, cause="calls_at_once")
