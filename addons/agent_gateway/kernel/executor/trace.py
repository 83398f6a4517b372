"""A record of what the ORM does during a change. The overrides in ``models/`` fill it in."""

import contextlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field

from odoo.models import MAGIC_COLUMNS

from ..core.canonical import Json
from ..orm import rows
from ..orm.types import Env, Records
from ..policy import denials, meaning, patterns
from .plan import Effect, Message, Plan


@dataclass(frozen=True)
class Subject:
    """Records that a change is about, and the fields that it was asked to set on them."""

    operation: str
    model: str
    ids: frozenset[int]
    names: frozenset[str]


@dataclass
class Trace:
    env: Env
    rehearsal: bool
    subjects: list[Subject] = field(default_factory=list)
    created: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    deleted: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    automations: dict[str, None] = field(default_factory=dict)
    changed: list[Effect] = field(default_factory=list)
    """Once it is closed: every stored value that differs, on records that existed before."""
    messages: list[Message] = field(default_factory=list)
    tried_to_connect: bool = False
    concerns: list[str] = field(default_factory=list)
    """Once it is judged: why the change needs a person."""
    _assigned: defaultdict[tuple[str, int], set[str]] = field(
        default_factory=lambda: defaultdict(set)
    )
    _before: defaultdict[str, dict[int, Json]] = field(default_factory=lambda: defaultdict(dict))

    def about(self, operation: str, records: Records, names: Iterable[str]) -> None:
        """Say what was asked for. All else in the trace is a side effect."""
        subject = Subject(operation, records._name, frozenset(records.ids), frozenset(names))
        self.subjects.append(subject)

    def assigning(self, records: Records, names: Collection[str]) -> None:
        """Code writes these fields on purpose. Links reach their table at once."""
        for record_id in records.ids:
            self._assigned[records._name, record_id].update(names)
        fields = records._fields
        self.storing(records, [n for n in names if n in fields and fields[n].type == "many2many"])

    def storing(self, records: Records, names: Iterable[str]) -> None:
        """These fields are about to reach the database: remember what it holds."""
        model, before = records._name, self._before[records._name]
        kept = {n for n in names if n not in MAGIC_COLUMNS and rows.is_kept(records._fields[n])}
        old = set(records.ids) - self.created[model]
        ids = [i for i in old if not kept.issubset(before.get(i, ()))]
        watched = meaning.is_business(records) or patterns.matches(model, patterns.ACCESS_CONTROL)
        if ids and kept and watched:
            for record_id, values in rows.held(records.browse(ids), kept, self.env).items():
                before[record_id] = {**values, **before.get(record_id, {})}

    def close(self) -> None:
        """After the last flush: find out what differs."""
        for model, before in sorted(self._before.items()):
            names = sorted({name for values in before.values() for name in values})
            now = rows.held(self.env[model].browse(before), names, self.env) if before else {}
            for record_id, new in sorted(now.items()):
                old = sorted(before[record_id].items())
                if changes := {n: {"from": v, "to": new[n]} for n, v in old if v != new[n]}:
                    copied = sorted(self._assigned[model, record_id].intersection(changes))
                    self.changed.append(
                        Effect(model=model, id=record_id, changes=changes, copied=copied)
                    )

    def own(self, model: str) -> set[int]:
        """The records of a model that the change is about."""
        return {i for subject in self.subjects if subject.model == model for i in subject.ids}

    def complete(self, plan: Plan) -> Plan:
        """Add to a plan what the approver is shown of the side effects."""
        plan.effects += [shown for effect in self.changed if (shown := self._shown(effect))]
        plan.created, plan.deleted = self._counts(self.created), self._counts(self.deleted)
        plan.automations = list(self.automations)
        plan.messages, plan.concerns = self.messages, self.concerns
        return plan

    def _shown(self, effect: Effect) -> Effect | None:
        model, record_id = effect["model"], effect["id"]
        asked = {
            n for s in self.subjects if s.model == model and record_id in s.ids for n in s.names
        }
        fields = self.env[model]._fields
        changes = {
            name: both
            for name, both in effect["changes"].items()
            if name not in asked and denials.is_plain(self.env, fields[name])
        }
        if not (changes and self._is_news(model)):
            return None
        copied = [name for name in effect["copied"] if name in changes]
        return Effect(model=model, id=record_id, changes=changes, copied=copied)

    def _counts(self, found: dict[str, set[int]]) -> dict[str, int]:
        others = {model: len(ids - self.own(model)) for model, ids in found.items()}
        return {model: count for model, count in others.items() if count and self._is_news(model)}

    def _is_news(self, model: str) -> bool:
        profiles = (meaning.profile(self.env[subject.model]) for subject in self.subjects)
        upkeep = any(model in (*profile.writes, *profile.statistics) for profile in profiles)
        return not upkeep and meaning.is_business(self.env[model])


# Not a context key, which a caller could set and which Odoo's own code often drops.
_CURRENT: ContextVar[Trace | None] = ContextVar("agent_gateway_trace", default=None)
current = _CURRENT.get


@contextlib.contextmanager
def recording(trace: Trace | None) -> Iterator[None]:
    """Record into this trace for a block, or into none."""
    token = _CURRENT.set(trace)
    try:
        yield
    finally:
        _CURRENT.reset(token)
