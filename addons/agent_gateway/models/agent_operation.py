"""An addon's own kind of change: kind ``x`` is a model ``agent.operation.x`` with these methods."""

from collections.abc import Iterable
from typing import Any

from odoo import models

from ..kernel.core.canonical import Json
from ..kernel.executor import diffs, operation
from ..kernel.executor.operation import Change
from ..kernel.executor.plan import Plan
from ..kernel.executor.sections import Section, sections
from ..kernel.executor.trace import Trace
from ..kernel.orm.types import Records
from ..kernel.scope.call import Call
from ..kernel.scope.scope import Scope


class Operation(models.AbstractModel):
    """Methods that take no call run as the person who is looking at the proposal."""

    _name = "agent.operation"
    _description = "Agent Operation"

    def _title(self, change: Change) -> str:
        """One line for lists. It holds no business data."""
        raise NotImplementedError

    def _plan(self, call: Call, change: Change) -> Json:
        """Check the change and return its ``diff``, when it is proposed and again at the commit."""
        raise NotImplementedError

    def _lock(self, call: Call, change: Change) -> None:
        """Lock what the plan rests on."""
        raise NotImplementedError

    def _perform(self, call: Call, change: Change) -> Records:
        """Make the change, and refuse unless the result is what the plan says."""
        raise NotImplementedError

    def _show(self, call: Call, change: Change) -> Json:
        """The keys that the agent sees, ``diff`` among them, under today's policy."""
        raise NotImplementedError

    def _check_approver(self, change: Change) -> None:
        """Raise ``AccessError`` unless the current user could make this change unaided."""
        raise NotImplementedError

    def _check_result(self, records: Records) -> None:
        """Refuse what the current user turns out to have had no right to. It is rolled back."""

    def _needs_person(self, call: Call, change: Change) -> bool:
        return bool(call.policy.document["approval"]["required"])

    def _review(self, change: Change) -> list[Section]:
        """The change itself, as the current user may see it."""
        return sections(self.env, Plan.read(change.model, change.plan).diff)

    # Helpers for the methods above.

    def _model_label(self, change: Change) -> str:
        return operation.model_label(self.env, change.model)

    def _traced(self, trace: Trace) -> Json:
        plan = trace.complete(Plan(diff=[]))
        return {"created": plan.created, "deleted": plan.deleted, "automations": plan.automations}

    def _masked_diff(self, scope: Scope, change: Change, diff: list[Any]) -> list[Json]:
        return diffs.masked(scope, change.payload["values"], diff)

    def _check_stored(self, records: Records, diff: list[Any]) -> None:
        diffs.check_stored(records, diff)

    def _check_fields(self, model: Records, names: Iterable[str]) -> None:
        operation.check_fields(model, names)
