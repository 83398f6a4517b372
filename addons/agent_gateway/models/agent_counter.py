"""Quotas on calls and rows, and the bound on recorded refusals.

Counters change only under the audit's lock, so they are exact across workers and hosts, and never
take part in a business transaction. Time is PostgreSQL's, the one clock that all hosts share.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import pytz
from odoo import api, fields, models
from odoo.tools import SQL

from .. import compat
from ..core.canonical import Json
from ..core.errors import Refusal
from ..orm.types import Records
from ..orm.values import day_bounds
from ..policy.compiled import Policy
from ..scope.call import Call
from ..scope.caller import Caller

RECORDED_REFUSALS_PER_HOUR = 100
_UNRECORDED = "unrecorded"
_FOREVER = 1e12
_UPSERT = """
    INSERT INTO agent_counter (name, used, closes) VALUES {}
    ON CONFLICT (name) DO UPDATE SET used = EXCLUDED.used, closes = EXCLUDED.closes
"""
# The databases and agents that this process last saw over a quota of calls. It is only a hint.
_OVER: set[tuple[str, int]] = set()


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


def next_midnight(now: float, timezone: str) -> float:
    zone = pytz.timezone(timezone)
    _, end = day_bounds(datetime.fromtimestamp(now, zone).date(), zone)
    return datetime.fromisoformat(f"{end}+00:00").timestamp()


def quota_exceeded(wording: str, limit: float, left: float, wait: float) -> Refusal:
    seconds = max(math.ceil(wait), 1)
    message = f"The quota of {limit} {wording} has {max(left, 0)} left. Retry in {seconds} seconds."
    return Refusal("quota_exceeded", message, retry_after=seconds)


@dataclass
class Tally:
    """The open windows of some counters: what is used, and when each closes."""

    counters: Records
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
        rows = [(name, *self.windows[name]) for name in sorted(self.changed)]
        # Raw query: the ORM has no upsert.
        return SQL(_UPSERT.format(", ".join(["%s"] * len(rows))), *rows) if rows else SQL()

    def may_record(self, caller: Caller | None, refusal: Refusal) -> bool:
        """Whether a call that was not admitted gets an entry. If not, it is counted."""
        subject = f"{caller.agent_id if caller else 0}:{refusal.code}"
        recorded = Allowance(f"refused:{subject}", RECORDED_REFUSALS_PER_HOUR, seconds=3600)
        counted = Allowance(f"{_UNRECORDED}:{subject}", math.inf, seconds=_FOREVER)
        self.windows.update(self.counters._tally([recorded, counted]).windows)
        within = not self.refusal([recorded])
        self.charge([recorded if within else counted])
        return within


class Counter(models.Model):
    _name = "agent.counter"
    _inherit = ["agent.sealed"]
    _description = "Agent Quota Counter"
    _log_access = False

    name = fields.Char(required=True)
    used = fields.Integer()
    closes = fields.Float()

    compat.sql_constraints(locals(), name_unique=("UNIQUE (name)", "A counter exists once."))

    @api.model
    def _calls(self, caller: Caller, policy: Policy, tool: str | None) -> list[Allowance]:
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
            *(
                Allowance(n, limit, f"calls a minute {whose}")
                for n, limit, whose in optional
                if limit
            ),
        ]

    @api.model
    def _rows(self, caller: Caller, policy: Policy, amount: int) -> Allowance:
        limit, timezone = policy.document["quota"]["rows_per_day"], policy.document["timezone"]
        return Allowance(f"rows:{caller.agent_id}", limit, "rows a day", amount, timezone=timezone)

    @api.model
    def _check_calls(self, caller: Caller, policy: Policy, tool: str) -> list[Allowance]:
        """Refuse early, before it runs, a call that the exact charge would refuse anyway.

        Only an agent that has run into a quota pays for this query.
        """
        allowances: list[Allowance] = self._calls(caller, policy, tool)
        if (subject := (self.env.cr.dbname, caller.agent_id)) in _OVER:
            if refusal := self._tally(allowances).refusal(allowances):
                raise refusal
            _OVER.discard(subject)
        return allowances

    @api.model
    def _clear_rows(self, call: Call, amount: int) -> None:
        """Before a write whose reply shows existing records: refuse if they pass the quota."""
        rows = [self._rows(call.caller, call.policy, amount)]
        if refusal := self._tally(rows).refusal(rows):
            raise refusal
        call.rows_cleared += amount

    @api.model
    def _expect_refusals(self, caller: Caller) -> None:
        _OVER.add((self.env.cr.dbname, caller.agent_id))

    @api.model
    def _remaining(self, caller: Caller, policy: Policy) -> Json:
        named = {
            "calls_per_minute": self._calls(caller, policy, None)[0],
            "rows_per_day": self._rows(caller, policy, 0),
        }
        tally = self._tally(named.values())
        used = {name: tally.window(allowance)[0] for name, allowance in named.items()}
        used["writes_per_day"] = self.env["agent.write.ledger"]._used(caller.agent_id, policy)[0]
        limits = policy.document["quota"]
        return {n: {"limit": limits[n], "left": max(limits[n] - used[n], 0)} for n in used}

    @api.model
    def _probe(self, allowances: Iterable[Allowance]) -> SQL:
        """An expression for the database's clock and these counters, which ``_tally_of`` reads."""
        # Raw query: it runs on every call, as a part of the statement that takes the audit's lock.
        return SQL(
            """(SELECT json_build_array(date_part('epoch', clock_timestamp()),
                                        json_object_agg(name, json_build_array(used, closes)))
                  FROM agent_counter WHERE name = ANY(%s))""",
            [allowance.name for allowance in allowances],
        )

    @api.model
    def _tally_of(self, probed: list[Any]) -> Tally:
        now, windows = probed[0], (probed[1] or {}).items()
        return Tally(self, now, {name: (used, end) for name, (used, end) in windows if end > now})

    @api.model
    def _tally(self, allowances: Iterable[Allowance]) -> Tally:
        # Raw query: see `_probe`.
        self.env.cr.execute(SQL("SELECT %s", self._probe(allowances)))
        return self._tally_of(self.env.cr.fetchone()[0])

    @api.model
    def _record_floods(self) -> None:
        """Turn the refusals that were only counted into one entry for each agent and code."""
        with self.pool.cursor() as cr:
            env = self.env(cr=cr)
            head = env["agent.audit"]._lock()
            counters = env[self._name]._unsealed().search([("name", "=like", f"{_UNRECORDED}:%")])
            entries = []
            for counter in counters:
                _, agent_id, code = counter.name.split(":")
                agent = counters.env["agent.agent"].browse(int(agent_id) or ()).exists()
                entries.append(
                    {
                        "event": "flood",
                        "agent": agent.name or None,
                        "agent_ref": int(agent_id) or None,
                        "status": "refused",
                        "error": code,
                        "row_count": counter.used,
                        "summary": f"{counter.used} more refused calls were counted, not listed",
                    }
                )
            counters.unlink()
            env["agent.audit"]._insert(head, entries)
