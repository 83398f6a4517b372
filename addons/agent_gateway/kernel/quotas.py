"""Every quota of an agent, and the bound on recorded refusals.

Counters change only under the audit's lock, so they are exact across workers and hosts, and never
take part in a business transaction. Time is PostgreSQL's, the one clock that all hosts share.

The quota on records written must commit with the write, where a shared counter would make
concurrent writes fail and start again. So each written record takes the day's next free slot, and
a unique constraint hands every slot out once.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

import pytz
from odoo.tools import SQL
from psycopg2 import errors

from .audit import store
from .core.canonical import Json
from .core.errors import Refusal
from .orm.types import Env
from .orm.values import day_bounds
from .policy.compiled import Policy
from .policy.policy_format import LOOKUPS_PER_DAY, STORED_MB_PER_DAY
from .scope.call import Call
from .scope.caller import Caller

RECORDED_REFUSALS_PER_HOUR = 100
NO_SLOT = "calls_at_once"
"""The cause of a refusal that clients meet in ordinary use, and that is only counted."""
_UNRECORDED = "unrecorded"
_FOREVER = 1e12
_UPSERT = """
    INSERT INTO agent_counter (name, used, closes) VALUES {}
    ON CONFLICT (name) DO UPDATE SET used = EXCLUDED.used, closes = EXCLUDED.closes
"""
# The databases and agents that this process last saw over a quota of calls. It is only a hint.
_OVER: set[tuple[str, int]] = set()


def next_midnight(now: float, timezone: str) -> float:
    zone = pytz.timezone(timezone)
    _, end = day_bounds(datetime.fromtimestamp(now, zone).date(), zone)
    return datetime.fromisoformat(f"{end}+00:00").timestamp()


def quota_exceeded(wording: str, limit: float, left: float, wait: float) -> Refusal:
    seconds = max(math.ceil(wait), 1)
    message = f"The quota of {limit} {wording} has {max(left, 0)} left. Retry in {seconds} seconds."
    return Refusal("quota_exceeded", message, retry_after=seconds)


@dataclass(frozen=True)
class Allowance:
    name: str
    limit: float
    wording: str = ""
    amount: int = 1
    seconds: float = 60
    """The length of a window, which opens with the first call after the last one closed."""
    timezone: str | None = None
    """If set, the window closes at midnight there instead."""

    def closes(self, now: float) -> float:
        return next_midnight(now, self.timezone) if self.timezone else now + self.seconds


@dataclass
class Tally:
    """The open windows of some counters: what is used, and when each closes."""

    env: Env
    now: float
    windows: dict[str, tuple[int, float]]
    changed: set[str] = field(default_factory=set)

    def window(self, allowance: Allowance) -> tuple[int, float]:
        return self.windows.get(allowance.name) or (0, allowance.closes(self.now))

    def refusal(self, allowances: Iterable[Allowance]) -> Refusal | None:
        for allowance in allowances:
            used, closes = self.window(allowance)
            if used + allowance.amount > allowance.limit:
                left = allowance.limit - used
                return quota_exceeded(allowance.wording, allowance.limit, left, closes - self.now)
        return None

    def charge(self, allowances: Iterable[Allowance]) -> None:
        for allowance in allowances:
            used, closes = self.window(allowance)
            self.windows[allowance.name] = (used + allowance.amount, closes)
            self.changed.add(allowance.name)

    def update(self) -> SQL:
        """The statement that stores what was charged."""
        new = [(name, *self.windows[name]) for name in sorted(self.changed)]
        # Raw query: the ORM has no upsert.
        return SQL(_UPSERT.format(", ".join(["%s"] * len(new))), *new) if new else SQL()

    def may_record(self, caller: Caller | None, refusal: Refusal) -> bool:
        """Whether a call that was not admitted gets an entry. If not, it is counted."""
        must_wait = refusal.details.get("cause") == NO_SLOT
        subject = f"{caller.agent_id if caller else 0}:{NO_SLOT if must_wait else refusal.code}"
        recorded = Allowance(f"refused:{subject}", RECORDED_REFUSALS_PER_HOUR, seconds=3600)
        counted = Allowance(f"{_UNRECORDED}:{subject}", math.inf, seconds=_FOREVER)
        self.windows.update(_tally(self.env, [recorded, counted]).windows)
        within = not must_wait and not self.refusal([recorded])
        self.charge([recorded if within else counted])
        return within


def _calls(caller: Caller, policy: Policy, tool: str | None) -> list[Allowance]:
    quota, agent = policy.document["quota"], caller.agent_id
    optional = (
        (f"company:{caller.company_id}", caller.company_calls_per_minute, "for this company"),
        (
            f"operator:{agent}:{caller.operator_id}",
            caller.operator_id and quota.get("operator_calls_per_minute"),
            "for this operator",
        ),
        (f"tool:{agent}:{tool}", quota.get("tools", {}).get(tool), f"for {tool}"),
    )
    return [
        Allowance(f"calls:{agent}", quota["calls_per_minute"], "calls a minute"),
        *(Allowance(n, limit, f"calls a minute {whose}") for n, limit, whose in optional if limit),
    ]


def counter(kind: str, caller: Caller) -> str:
    return f"{kind}:{caller.agent_id}" + (f":{caller.person}" if caller.person else "")


def rows(caller: Caller, policy: Policy, amount: int) -> Allowance:
    limit, timezone = policy.document["quota"]["rows_per_day"], policy.document["timezone"]
    return Allowance(counter("rows", caller), limit, "rows a day", amount, timezone=timezone)


def lookups(caller: Caller, policy: Policy, amount: int) -> Allowance:
    limit = policy.document["quota"].get("lookups_per_day", LOOKUPS_PER_DAY)
    name, timezone = counter("lookups", caller), policy.document["timezone"]
    return Allowance(name, limit, "lookups a day", amount, timezone=timezone)


def storage(caller: Caller, policy: Policy, size: int) -> Allowance:
    """In kilobytes."""
    limit = 1000 * policy.document["quota"].get("stored_mb_per_day", STORED_MB_PER_DAY)
    name, amount = counter("stored", caller), math.ceil(size / 1000)
    return Allowance(name, limit, "kB stored a day", amount, timezone=policy.document["timezone"])


def left(env: Env, allowance: Allowance) -> int:
    return int(max(allowance.limit - _tally(env, [allowance]).window(allowance)[0], 0))


def has_lookups_left(call: Call) -> bool:
    """For a write, whose reply cannot be dropped once it is committed."""
    wanted = [lookups(call.caller, call.policy, len(call.lookups) + 1)]
    return not _tally(call.env, wanted).refusal(wanted)


def check_calls(env: Env, caller: Caller, policy: Policy, tool: str) -> list[Allowance]:
    """Refuse early, before it runs, a call that the exact charge would refuse anyway.

    Only an agent that has run into a quota pays for this query.
    """
    allowances = _calls(caller, policy, tool)
    if (subject := (env.cr.dbname, caller.agent_id)) in _OVER:
        if refusal := _tally(env, allowances).refusal(allowances):
            raise refusal
        _OVER.discard(subject)
    return allowances


def check_rows(call: Call, amount: int) -> None:
    """Before work whose result the exact charge would drop."""
    wanted = [rows(call.caller, call.policy, amount)]
    if refusal := _tally(call.env, wanted).refusal(wanted):
        raise refusal


def charge(call: Call, written: int = 0) -> None:
    """Before a write or a proposal is kept, since its reply cannot be dropped after the commit.

    What it has read must fit, and is counted with its outcome. What it writes is counted here.
    """
    caller, policy = call.caller, call.policy
    wanted = [rows(caller, policy, call.rows_cleared)] if call.rows_cleared else []
    wanted += [lookups(caller, policy, len(call.lookups))] if call.lookups else []
    if refusal := wanted and _tally(call.env, wanted).refusal(wanted):
        raise refusal
    if written:
        _take_slots(call, written)


def check_writes(call: Call, count: int) -> None:
    """Before work that the charge would take back."""
    _require_slots(call, _written_today(call.env, call.caller, call.policy)[0], count)


def _written_today(env: Env, caller: Caller, policy: Policy) -> tuple[int, date]:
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


def _require_slots(call: Call, taken: int, count: int) -> None:
    limit, now = call.policy.document["quota"]["writes_per_day"], _now(call.env).timestamp()
    if taken + count > limit:
        wait = next_midnight(now, call.policy.document["timezone"]) - now
        raise quota_exceeded("records written a day", limit, limit - taken, wait)


def _take_slots(call: Call, count: int) -> None:
    taken, day = _written_today(call.env, call.caller, call.policy)
    while True:
        _require_slots(call, taken, count)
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


def expect_refusals(env: Env, caller: Caller | None) -> None:
    _OVER.add((env.cr.dbname, caller.agent_id if caller else 0))


def remaining(env: Env, caller: Caller, policy: Policy) -> Json:
    named = {
        "calls_per_minute": _calls(caller, policy, None)[0],
        "rows_per_day": rows(caller, policy, 0),
    }
    if "lookups_per_day" in policy.document["quota"]:
        named["lookups_per_day"] = lookups(caller, policy, 0)
    tally = _tally(env, named.values())
    used = {name: tally.window(allowance)[0] for name, allowance in named.items()}
    used["writes_per_day"] = _written_today(env, caller, policy)[0]
    limits = policy.document["quota"]
    return {n: {"limit": limits[n], "left": max(limits[n] - used[n], 0)} for n in used}


def probe(allowances: Iterable[Allowance]) -> SQL:
    """An expression for the database's clock and these counters, which ``tally_of`` reads."""
    # Raw query: it runs on every call, as a part of the statement that takes the audit's lock.
    return SQL(
        """(SELECT json_build_array(date_part('epoch', clock_timestamp()),
                                    json_object_agg(name, json_build_array(used, closes)))
              FROM agent_counter WHERE name = ANY(%s))""",
        [allowance.name for allowance in allowances],
    )


def tally_of(env: Env, probed: list[Any]) -> Tally:
    now, windows = probed[0], (probed[1] or {}).items()
    return Tally(env, now, {name: (used, end) for name, (used, end) in windows if end > now})


def _tally(env: Env, allowances: Iterable[Allowance]) -> Tally:
    # Raw query: see `probe`.
    env.cr.execute(SQL("SELECT %s", probe(allowances)))
    return tally_of(env, env.cr.fetchone()[0])


def record_floods(env: Env) -> None:
    """Turn the refusals that were only counted into one entry for each agent and code."""
    with env.registry.cursor() as cr:
        head = store.lock(cr)
        counters = (
            env(cr=cr)["agent.counter"]
            ._gateway_sudo()
            .search([("name", "=like", f"{_UNRECORDED}:%")])
        )
        # Raw query: an agent may be archived or gone, and no user is at work here.
        cr.execute("SELECT id, name FROM agent_agent")
        names, entries = dict(cr.fetchall()), []
        for counter in counters:
            _, agent_id, code = counter.name.split(":")
            entries.append(
                {
                    "event": "flood",
                    "agent": names.get(int(agent_id)),
                    "agent_ref": int(agent_id) or None,
                    "status": "refused",
                    "error": code,
                    "row_count": counter.used,
                    "summary": f"{counter.used} more refused calls were counted, not listed",
                }
            )
        counters.unlink()
        store.insert(cr, head, entries)
