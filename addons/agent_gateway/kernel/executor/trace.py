"""A record of what the ORM does during a change. The overrides in ``models/`` fill it in."""

import contextlib
import enum
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple

from odoo.models import MAGIC_COLUMNS

from ..core.canonical import Json
from ..core.errors import Refusal
from ..orm import rows
from ..orm.protected import is_gateway
from ..orm.types import Env, Records
from ..policy import denials, meaning, patterns, trust
from .numbers import Numbers
from .plan import Effect, Message, Plan

ACTIVITY = "mail.activity"
_OF_AN_ACTIVITY = ("activity_type_id", "summary", "user_id", "date_deadline")
# Where customers may sign up, any notification about an order readies its customer's link to do so.
_BY_PRODUCTS = {"res.partner": {"signup_type"}}


class Mode(enum.Enum):
    REHEARSAL = enum.auto()
    UNAPPROVED = enum.auto()
    APPROVED = enum.auto()


@dataclass(frozen=True)
class Subject:
    """Records that a change is about, and the fields that it was asked to set on them."""

    operation: str
    model: str
    ids: frozenset[int]
    names: frozenset[str]


class Automation(NamedTuple):
    name: str
    is_trusted: bool


@dataclass
class Trace:
    env: Env
    mode: Mode
    trusts: Json
    """The policy, for its trusted automations and hosts."""
    numbers: Numbers
    subjects: list[Subject] = field(default_factory=list)
    written: list[Records] = field(default_factory=list)
    """What the operation returned."""
    created: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    deleted: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    before: defaultdict[str, dict[int, Json]] = field(default_factory=lambda: defaultdict(dict))
    """By model and id: the earlier value of each field that has been stored or deleted."""
    automations: dict[str, None] = field(default_factory=dict)
    automated: dict[tuple[str, int], Automation] = field(default_factory=dict)
    """The records that an automation created, assigned or deleted."""
    messages: list[Message] = field(default_factory=list)
    asked_mails: set[int] = field(default_factory=set)
    """The ids of the mails that are themselves what was proposed."""
    later_work: list[Callable[[], object]] = field(default_factory=list)
    """The after-commit functions that have been looked at."""
    looked_up: tuple[str, str] = ("", "")
    """The host and port of the latest lookup."""
    refused_hosts: dict[str, None] = field(default_factory=dict)
    trusted_hosts: dict[str, None] = field(default_factory=dict)
    is_closed: bool = False
    changed: list[Effect] = field(default_factory=list)
    """Once it is closed: every stored value that differs, on records that existed before."""
    concerns: list[str] = field(default_factory=list)
    """Why the change needs a person. An operation may add its own to those of the verdict."""
    plan: Plan = field(default_factory=lambda: Plan(diff=[]))
    """After a rehearsal: what the operation found stored."""
    _running: list[Automation] = field(default_factory=list)
    _assigned: defaultdict[tuple[str, int], set[str]] = field(
        default_factory=lambda: defaultdict(set)
    )

    @property
    def is_real(self) -> bool:
        return self.mode is not Mode.REHEARSAL

    def about(self, operation: str, records: Records, names: Iterable[str]) -> None:
        """Say what was asked for. All else in the trace is a side effect."""
        subject = Subject(operation, records._name, frozenset(records.ids), frozenset(names))
        self.subjects.append(subject)

    @contextlib.contextmanager
    def running(self, action: Records) -> Iterator[None]:
        """Around a server action. One that another has started counts as a part of that."""
        rule = getattr(action, "base_automation_id", None)
        self.automations[f"{rule.name}: {action.name}" if rule else action.name] = None
        own = Automation((rule or action).name, trust.trusts_automation(self.trusts, action))
        self._running.append(own if rule or not self._running else self._running[-1])
        try:
            yield
        finally:
            self._running.pop()

    def report(self, message: Message | None, by: Automation | None = None) -> None:
        """Something that is to leave Odoo, by default from the automation that is running."""
        by = by or (self._running[-1] if self._running else None)
        if message and by and by.is_trusted and message["outside"]:
            message["trusted"] = by.name
        self.messages += [message] if message else []

    def creating(self, model: Records) -> None:
        self._check_transaction(model)

    def has_created(self, records: Records) -> None:
        self.created[records._name].update(records.ids)
        self._attribute(records)
        for record_id in records.ids:  # Its lines may have had it stored before it was known.
            self.before[records._name].pop(record_id, None)

    def assigning(self, records: Records, names: Collection[str]) -> None:
        """Code writes these fields on purpose."""
        self._check_transaction(records)
        self._attribute(records)
        for record_id in records.ids:
            self._assigned[records._name, record_id].update(names)
        self.linking(records, names)

    def linking(self, records: Records, names: Iterable[str]) -> None:
        """Links reach their table at once, whether they are assigned or computed."""
        fields = records._fields
        self.storing(records, [n for n in names if n in fields and fields[n].type == "many2many"])

    def storing(self, records: Records, names: Iterable[str]) -> None:
        """These fields are about to reach the database: remember what it holds."""
        model = records._name
        if meaning.is_business(records) or patterns.matches(model, patterns.ACCESS_CONTROL):
            self._remember(records, names)

    def deleting(self, records: Records) -> None:
        self._check_transaction(records)
        self._attribute(records)
        self.deleted[records._name].update(records.ids)
        if records._name == ACTIVITY:
            self._remember(records, _OF_AN_ACTIVITY)
        elif meaning.is_business(records) and meaning.parent_fields(records):
            self._remember(records, records._fields)

    def _remember(self, records: Records, names: Iterable[str]) -> None:
        model, before = records._name, self.before[records._name]
        old = set(records.ids) - self.created[model]
        if not old:
            return
        kept = {n for n in names if n not in MAGIC_COLUMNS and rows.is_kept(records._fields[n])}
        kept -= _BY_PRODUCTS.get(model, set())
        if ids := [i for i in old if not kept.issubset(before.get(i, ()))]:
            for record_id, values in rows.held(records.browse(ids), kept, self.env).items():
                before[record_id] = {**values, **before.get(record_id, {})}

    def _attribute(self, records: Records) -> None:
        for record_id in records.ids if self._running else ():
            self.automated[records._name, record_id] = self._running[-1]

    def _check_transaction(self, records: Records) -> None:
        """No rollback would take back what code writes through a cursor of its own."""
        is_own = records.env.cr is self.env.cr or self.mode is Mode.APPROVED
        if not (is_own or patterns.matches(records._name, patterns.LOGS)):
            self.refused_hosts["a transaction of its own"] = None
            raise ConnectionRefusedError("No person has approved this change.")

    def close(self) -> None:
        """After the last flush: find out what differs."""
        self.is_closed = True
        for model, before in sorted(self.before.items()):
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

    def removed_activities(self) -> dict[int, Json]:
        """Those that existed before, and that the change was not asked to close."""
        held = self.before.get(ACTIVITY, {})
        return {i: values for i, values in sorted(held.items()) if i not in self.own(ACTIVITY)}

    def complete(self, plan: Plan) -> Plan:
        """Add to a plan what the approver is shown of the side effects."""
        plan.effects += [shown for effect in self.changed if (shown := self._shown(effect))]
        plan.created, plan.deleted = self._counts(self.created), self._counts(self.deleted)
        for activity_id, values in self.removed_activities().items():
            gone = {n: {"from": values[n], "to": None} for n in _OF_AN_ACTIVITY if values[n]}
            plan.effects.append(Effect(model=ACTIVITY, id=activity_id, changes=gone, copied=[]))
            plan.deleted[ACTIVITY] = plan.deleted.get(ACTIVITY, 0) + 1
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


class NoWrites:
    """Watches the rest of a call, in which only the gateway's own bookkeeping may be written."""

    def __init__(self) -> None:
        self.refusal: Refusal | None = None
        """Kept, since the code that it was raised in may catch it."""

    def creating(self, model: Records) -> None:
        is_bookkeeping = is_gateway(model.env) and not meaning.is_business(model)
        if not (is_bookkeeping or patterns.matches(model._name, (*patterns.LOGS, "agent.*"))):
            message = (
                "This tool tried to write without passing the gateway's checks, so nothing was"
                " changed. Tell the user that an administrator has to have its addon repaired."
            )
            why = f"It wrote {model._name} outside an operation and outside call.writing()."
            self.refusal = Refusal("policy_denied", message).withholding(why)
            raise self.refusal

    def assigning(self, records: Records, names: Collection[str]) -> None:
        self.creating(records)

    def deleting(self, records: Records) -> None:
        self.creating(records)


# Not a context key, which a caller could set and which Odoo's own code often drops.
_WATCHER: ContextVar[Trace | NoWrites | None] = ContextVar("agent_gateway_watcher", default=None)
watcher = _WATCHER.get


def current() -> Trace | None:
    found = watcher()
    return found if isinstance(found, Trace) else None


def is_rehearsal() -> bool:
    return bool((trace := current()) and trace.mode is Mode.REHEARSAL)


@contextlib.contextmanager
def watched_by(one: Trace | NoWrites) -> Iterator[None]:
    token = _WATCHER.set(one)
    try:
        yield
    finally:
        _WATCHER.reset(token)


@contextlib.contextmanager
def only_through_the_executor() -> Iterator[None]:
    """Around a tool, so that a pack cannot forget a gate."""
    with watched_by(guard := NoWrites()):
        yield
    if guard.refusal:
        raise guard.refusal
