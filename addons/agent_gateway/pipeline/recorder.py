"""The audit entries of a call, and the charge to its quotas, in short transactions of their own."""

import logging
import re
import secrets
import time
from dataclasses import dataclass, field
from typing import Any

import psycopg2
from odoo import models

from ..core.canonical import Json
from ..core.errors import Refusal
from ..core.text import cut, inert, reveal
from ..models.agent_counter import Allowance, Tally
from ..models.agent_key import PREFIX
from ..policy.compiled import Policy
from ..scope.caller import Caller

_logger = logging.getLogger(__name__)
_KEY = re.compile(rf"{PREFIX}[\w-]{{9,}}")


def new_call_id() -> str:
    """Ordered by time, which keeps the index on it compact."""
    return f"{time.time_ns() // 1_000_000:012x}{secrets.token_hex(8)}"


def _label(sent: Any) -> str:
    """Inert already here, since a spreadsheet's group headings pass through no export hook."""
    return inert(reveal(cut(_KEY.sub("(a key)", sent[:200]), 64))) if isinstance(sent, str) else ""


@dataclass(kw_only=True)
class Attempt:
    """What is known of a call so far. The pipeline fills it in as the call passes each gate."""

    tool: Any
    session: Any = None
    actor: str | None = None
    id: str = field(default_factory=new_call_id)
    started: float = field(init=False)
    caller: Caller | None = None
    policy: Policy | None = None
    """Set once the call is admitted."""
    allowances: list[Allowance] = field(default_factory=list)
    """The call quotas that have yet to be charged."""
    summary: str | None = None
    facts: Json = field(default_factory=dict)
    rows_read: int = 0
    committed: bool = False

    def __post_init__(self) -> None:
        self.started = time.monotonic()
        self.tool, self.session = _label(self.tool), _label(self.session)

    def entry(self, event: str, refusal: Refusal | None = None) -> Json:
        entry = {
            "event": event,
            "call_id": self.id,
            "session_id": self.session or None,
            "tool": self.tool or None,
            "actor": self.actor,
            "summary": self.summary and _KEY.sub("(a key)", self.summary),
            **(self.caller.facts() if self.caller else {}),
        }
        if event == "outcome":
            entry["duration_ms"] = round((time.monotonic() - self.started) * 1000)
            entry["status"] = "ok"
        entry.update(self.facts)
        if refusal:
            status = "error" if refusal.code == "internal_error" else "refused"
            entry.update(status=status, error=refusal.code, row_count=None)
        return entry


class Recorder(models.AbstractModel):
    _name = "agent.recorder"
    _description = "Agent Call Recorder"

    def _intent(self, attempt: Attempt) -> None:
        """Commit the intent to write, or raise."""
        try:
            head, tally = self._begin(attempt.allowances)
            if refusal := tally.refusal(attempt.allowances):
                attempt.policy, attempt.allowances = None, []
                raise refusal
            tally.charge(attempt.allowances)
            self._end(head, tally, attempt.entry("intent"))
        except psycopg2.Error as error:
            raise self._unavailable(attempt) from error
        attempt.allowances = []

    def _outcome(self, attempt: Attempt, refusal: Refusal | None = None) -> Refusal | None:
        """Commit the outcome. Returns the refusal to send, if the call ends as one.

        The quotas are charged here, under the audit's lock, which is what makes them exact: the
        first read beyond a quota has run, and its result is dropped.
        """
        calls, rows = attempt.allowances, []
        returns_rows = not refusal or "candidates" in refusal.details
        if attempt.rows_read and attempt.caller and attempt.policy and returns_rows:
            rows = [
                self.env["agent.counter"]._rows(attempt.caller, attempt.policy, attempt.rows_read)
            ]
        try:
            head, tally = self._begin(calls + rows)
            admitted = attempt.policy is not None
            if over := tally.refusal(calls):
                refusal, admitted = over, False
                self.env["agent.counter"]._expect_refusals(attempt.caller)
            else:
                tally.charge(calls)
                over = None if attempt.committed else tally.refusal(rows)
                refusal = over or refusal
            if not over:
                tally.charge(rows)
            else:
                attempt.facts.pop("record_ids", None)
            listed = admitted or not refusal or tally.may_record(attempt.caller, refusal)
            self._end(head, tally, attempt.entry("outcome", refusal) if listed else None)
        except psycopg2.Error:
            return self._unavailable(attempt)
        return refusal

    def _begin(self, allowances: list[Allowance]) -> tuple[Any, Tally]:
        self.env.cr.rollback()
        counters = self.env["agent.counter"]
        head = self.env["agent.audit"]._lock(counters._probe(allowances))
        return head, counters._tally_of(head.probed)

    def _end(self, head: Any, tally: Tally, entry: Json | None) -> None:
        if entry:
            self.env["agent.audit"]._insert(head, [entry], before=tally.update())
        else:
            self.env.cr.execute(tally.update())  # Raw query: see `Tally.update`.
        self.env.cr.commit()

    def _unavailable(self, attempt: Attempt) -> Refusal:
        _logger.exception("The audit entry of call %s could not be written", attempt.id)
        if not self.env.cr.closed:
            self.env.cr.rollback()
        return Refusal(
            "audit_unavailable",
            "The audit cannot be written, so nothing is returned. Try again later,"
            " with the same idempotency key if the call has one.",
        )
