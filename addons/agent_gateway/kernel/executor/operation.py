"""What the executor asks of each kind of change, and what a proposal asks of it besides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from odoo.exceptions import AccessError

from .. import compat
from ..core.canonical import Json
from ..core.errors import Refusal, never_possible
from ..orm.types import Env, Records
from ..scope.call import Call
from .plan import Entry, Plan
from .sections import Caution, Section, sections
from .trace import Trace


@dataclass(frozen=True)
class Person:
    """In place of an agent's call, for a change that a person makes with their own rights."""

    env: Env
    id: str
    """That of the click in the audit."""
    trusts: Json
    """The policy whose trusted automations and hosts count."""


Who = TypeVar("Who", Call, Person)


class Operation(ABC, Generic[Who]):
    """One request. The executor gives it every gate, so it only says what is particular to it.

    Methods that take an environment run as the person who is looking at its proposal.
    """

    diffs_fields = False
    """Whether its diff holds the plain values of fields. The executor then adds the old ones."""
    can_be_foreseen = False
    """Whether ``foresee`` works."""
    count = 1
    """The records that it counts for in the day's quota, when it needs no proposal."""

    # What the executor calls, in this order.

    def lock(self, call: Who) -> None:
        """Lock the existing records that it rests on."""

    def check(self, call: Who) -> None:
        """Refuse before anything is written. The agent's user has only its own rights here."""

    @abstractmethod
    def run(self, call: Who, trace: Trace) -> list[Records]:
        """Make the change, name its records with ``trace.about``, and return them."""

    @abstractmethod
    def describe(self, call: Who, written: list[Records]) -> Plan:
        """What is now stored. A person approves this, and the real run must come to the same."""

    def exceeds_limits(self, call: Who, written: list[Records]) -> bool:
        """Whether what is now stored goes further than the agent may go by itself."""
        return False

    def with_effects(self, plan: Plan, trace: Trace) -> Plan:
        """The plan of a rehearsal, with the side effects that the approver is shown."""
        return trace.complete(plan)

    def foresee(self, call: Call) -> Plan:
        """A plan from memory, for a new record that Odoo cannot store without a service."""
        raise NotImplementedError

    def locate(self, refusal: Refusal, is_refused: Callable[["Operation[Who]"], bool]) -> None:
        """Add to a refusal which part of the request earned it."""

    def rebased(self, env: Env, plan: Plan, later: Plan, applied: Sequence[Plan]) -> Plan:
        """The plan, less what only other proposals ``applied`` to its record have moved."""
        return plan

    # What decides between a change made at once and a proposal.

    def may_be_direct(self, call: Call) -> bool:
        """Whether to try it with no proposal. Its verdict can still call for one."""
        return False

    def kept(self, written: list[Records]) -> Json:
        """What its tool makes the reply from, when it needed no proposal."""
        return {"ids": [record_id for records in written for record_id in records.ids]}

    def check_size(self, call: Call) -> None:
        """Refuse, before it is rehearsed, a new request that is too much work."""

    def check_request(self, call: Call, plan: Plan) -> None:
        """Refuse to file a request that is allowed and pointless."""

    def needs_person(self, call: Call, plan: Plan) -> bool:
        return bool(call.policy.document["approval"]["required"])

    # What its proposal shows.

    def title(self, env: Env, plan: Plan) -> str:
        """One line for lists. It holds no business data."""
        return model_label(env, plan.diff[0]["model"])

    def show(self, call: Call, plan: Plan) -> Json:
        """The keys that the agent sees, ``diff`` among them, under today's policy."""
        return {"diff": []}

    def sections(self, env: Env, plan: Plan) -> list[Section]:
        """The change itself, as this person may see it."""
        return sections(env, plan.diff)

    def as_fields(self, env: Env, plan: Plan) -> list[Entry]:
        """Where the diff is not of plain fields: the values that an undo can put back, if any."""
        return []

    def caution(self, env: Env, warning: Json) -> Caution | None:
        """One of the agent's warnings, in this person's words. None if a section shows it."""
        return Caution(warning["message"])

    def is_intact(self, env: Env, plan: Plan) -> bool:
        """False once a model, field or pack that it names has left the database."""
        return all(entry["model"] in env for entry in plan.diff)

    def check_approver(self, env: Env, plan: Plan) -> None:
        """Raise ``AccessError`` unless this person could make the change unaided."""
        check_may_write(env, [entry for entry in plan.diff if entry["id"]])
        for entry in (entry for entry in plan.diff if not entry["id"]):
            check_may_create(env[entry["model"]], entry["changes"])

    def check_result(self, env: Env, written: list[Records]) -> None:
        """Refuse what this person turns out to have had no right to. It is rolled back."""


class Orphan(Operation[Call]):
    """Stands in for a stored proposal whose pack has left the database."""

    def run(self, call: Call, trace: Trace) -> list[Records]:
        raise Refusal("invalid_state", "The app that made this proposal is no longer installed.")

    def describe(self, call: Call, written: list[Records]) -> Plan:
        return Plan(diff=[])

    def is_intact(self, env: Env, plan: Plan) -> bool:
        return False


def names_what_exists(env: Env, entries: Iterable[Entry]) -> bool:
    return all(
        entry["model"] in env and entry["changes"].keys() <= env[entry["model"]]._fields.keys()
        for entry in entries
    )


def model_label(env: Env, model: str) -> str:
    return str(env["ir.model"]._get(model).name or model)


def check_may_write(env: Env, entries: Sequence[Entry]) -> None:
    for model in {entry["model"] for entry in entries}:
        own = [entry for entry in entries if entry["model"] == model]
        records = env[model].browse(entry["id"] for entry in own).exists()
        records.check_access("read")
        records.check_access("write")
        _check_fields(records, {name for entry in own for name in entry["changes"]})


def check_may_create(model: Records, names: Iterable[str]) -> None:
    model.check_access("read")
    model.check_access("create")
    _check_fields(model, names)


def check_created(env: Env, records: Records) -> None:
    """Record rules can be checked only on a record that exists."""
    if not records.with_env(env).has_access("create"):
        message = "The approver may not create this record, so nothing was written."
        raise Refusal("approval_invalid", message)


def would_allow(unsaved: Records, operation: str) -> bool:
    """Whether the user's record rules would pass a record, which Odoo skips while it is unsaved."""
    domain = unsaved.env["ir.rule"]._compute_domain(unsaved._name, operation) or []
    # sudo: as in Odoo's own check of record rules.
    return bool(unsaved.sudo().filtered_domain(domain))


def _check_fields(model: Records, names: Iterable[str]) -> None:
    for name in names:
        if not compat.may_access_field(model, model._fields[name], "write"):
            raise AccessError(model.env._("You may not change the field %s.", name))


def moved_to_level_2() -> Refusal:
    return never_possible(
        "This change would also confirm, lock, archive, delete or move a record, or alter a ledger,"
        " stock, access rights, a closed document or a record that this agent may not change. So"
        " nothing was changed."
    )
