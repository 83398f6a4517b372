"""What a proposal asks of each kind of change."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from odoo.exceptions import AccessError

from .. import compat
from ..core.canonical import Json
from ..core.errors import Refusal, never_possible
from ..orm.types import Env, Records
from ..scope.call import Call
from .plan import Entry, Plan
from .sections import Caution, Section, sections
from .trace import Trace


class Operation(ABC):
    """One request. Methods that take an environment run as the person who is looking at it."""

    diffs_fields = False
    """Whether its diff holds the plain values of fields, which can be read again."""

    @abstractmethod
    def title(self, env: Env, plan: Plan) -> str:
        """One line for lists. It holds no business data."""

    @abstractmethod
    def rehearse(self, call: Call) -> Plan:
        """Check the change and try it."""

    def rehearse_again(self, call: Call, approved: Plan) -> Plan:
        """At the commit, to see that it would still do what was approved."""
        return self.rehearse(call)

    def rebased(self, env: Env, plan: Plan, later: Plan, applied: Sequence[Plan]) -> Plan:
        """The plan, less what only other proposals ``applied`` to its record have moved."""
        return plan

    @abstractmethod
    def lock(self, call: Call, plan: Plan) -> None:
        """Lock what the plan rests on."""

    @abstractmethod
    def perform(self, call: Call, plan: Plan, trace: Trace) -> list[Records]:
        """Make the change, and refuse unless the result is what the plan says."""

    @abstractmethod
    def show(self, call: Call, plan: Plan) -> Json:
        """The keys that the agent sees, ``diff`` among them, under today's policy."""

    @abstractmethod
    def check_approver(self, env: Env, plan: Plan) -> None:
        """Raise ``AccessError`` unless this person could make the change unaided."""

    def is_intact(self, env: Env, plan: Plan) -> bool:
        """False once a model, field or pack that it names has left the database."""
        return all(entry["model"] in env for entry in plan.diff)

    def check_result(self, env: Env, written: list[Records]) -> None:  # noqa: B027 (optional)
        """Refuse what this person turns out to have had no right to. It is rolled back."""

    def check_size(self, call: Call) -> None:  # noqa: B027 (most have a bound in their schema)
        """Refuse, before it is rehearsed, a new request that is too much work."""

    def check_request(self, call: Call, plan: Plan) -> None:  # noqa: B027 (optional)
        """Refuse to file a request that is allowed and pointless."""

    def needs_person(self, call: Call, plan: Plan) -> bool:
        return bool(call.policy.document["approval"]["required"])

    def sections(self, env: Env, plan: Plan) -> list[Section]:
        """The change itself, as this person may see it."""
        return sections(env, plan.diff)

    def caution(self, env: Env, warning: Json) -> Caution | None:
        """One of the agent's warnings, in this person's words. None if a section shows it."""
        return Caution(warning["message"])


@dataclass(frozen=True)
class Change:
    """A request and its stored plan, as the methods of ``agent.operation`` take them."""

    model: str
    payload: Json
    plan: Json = field(default_factory=dict)


def names_what_exists(env: Env, entries: Iterable[Entry]) -> bool:
    return all(
        entry["model"] in env and entry["changes"].keys() <= env[entry["model"]]._fields.keys()
        for entry in entries
    )


def model_label(env: Env, model: str) -> str:
    return str(env["ir.model"]._get(model).name or model)


def check_fields(model: Records, names: Iterable[str]) -> None:
    for name in names:
        if not compat.may_access_field(model, model._fields[name], "write"):
            raise AccessError(model.env._("You may not change the field %s.", name))


def moved_to_level_2() -> Refusal:
    return never_possible(
        "This change would also confirm, lock, archive, delete or move a record, or alter a ledger,"
        " stock, access rights, a closed document or a record that this agent may not change. So"
        " nothing was changed."
    )
