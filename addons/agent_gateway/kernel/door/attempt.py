"""What is known of one call or click, from which its audit entries are made."""

import re
import secrets
import time
from dataclasses import dataclass, field
from typing import Any

from ..audit.subjects import Subjects, joined, named_by
from ..core.canonical import Json
from ..core.errors import Refusal
from ..core.text import cut, inert, reveal
from ..policy.compiled import Policy
from ..quotas import Allowance
from ..scope.caller import Caller
from . import summary

_KEY = re.compile(r"oag[a-z]?_[\w-]{9,}")  # Tokens have a fourth letter.
_OFFERS = ("candidates", "did_you_mean", "problems")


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
    spent: list[Allowance] = field(default_factory=list)
    """What is charged with the outcome, however much is left."""
    summary: str | None = None
    target: Json = field(default_factory=dict)
    """What the call named, in case it ended before its tool said so."""
    facts: Json = field(default_factory=dict)
    subjects: Subjects = field(default_factory=Subjects)
    changed: Json = field(default_factory=dict)
    """The records that its write changed, and the hash of their old values."""
    rows_read: int = 0
    lookups: dict[str, set[str]] = field(default_factory=dict)
    readings: list[Json] = field(default_factory=list)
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
        if self.lookups:
            looked_up = ", ".join(sorted(set().union(*self.lookups.values())))
            entry["summary"] = f"{entry['summary']} Lookups: {len(self.lookups)} in {looked_up}"
        if event == "outcome":
            entry["duration_ms"] = round((time.monotonic() - self.started) * 1000)
            entry["status"] = "ok"
        entry.update(self.facts)
        if refusal:
            status = "error" if refusal.code == "internal_error" else "refused"
            entry.update(status=status, error=refusal.code, row_count=None)
            if "model" not in self.facts:
                entry.update(self.target)
            if self.caller or self.actor:
                why = _KEY.sub("(a key)", summary.reason(refusal, self.policy, self.summary))
                entry["summary"] = f"{entry['summary'] or ''} Refused: {why}".strip()
        return {**entry, **self._about(entry, refusal)} if event == "outcome" else entry

    def _about(self, entry: Json, refusal: Refusal | None) -> Json:
        """A refusal changes nothing, and shows records only where it offers some to choose from."""
        changed = {} if refusal else self.changed
        found = self.subjects.named.union(
            named_by(changed.get("records"), entry.get("model"), entry.get("record_ids")),
            named_by(None, self.target.get("model"), self.target.get("record_ids")),
        )
        if refusal and refusal.details.keys().isdisjoint(_OFFERS):
            return {"records": joined(found)}
        found |= self.subjects.shown_tags()
        return {**changed, "records": joined(found), "shown": self.subjects.shown()}
