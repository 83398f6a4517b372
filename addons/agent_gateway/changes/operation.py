"""What a proposal asks of each kind of change. Kind ``x`` is the model ``agent.operation.x``."""

from dataclasses import dataclass, field
from typing import Any

from odoo import models
from odoo.exceptions import AccessError

from .. import compat
from ..core.canonical import Json
from ..core.errors import Refusal
from ..core.masks import REDACTED
from ..orm.types import Records
from ..scope import rendering
from ..scope.call import Call
from ..scope.scope import Scope
from . import sections, snapshots
from .watch import Trace


@dataclass(frozen=True)
class Change:
    model: str
    payload: Json
    """The request, as the agent made it."""
    plan: Json = field(default_factory=dict)
    """What the dry run found: ``diff`` and, for the approver, ``effects``, ``automations``,
    ``created`` and ``deleted``. Its values are unmasked."""


class Operation(models.AbstractModel):
    """Methods that take no call run as the person who is looking at the proposal."""

    _name = "agent.operation"
    _description = "Agent Operation"

    def _title(self, change: Change) -> str:
        """One line for lists. It holds no business data."""
        raise NotImplementedError

    def _plan(self, call: Call, change: Change) -> Json:
        """Check the change and rehearse it. Runs when it is proposed and again at the commit."""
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

    def _review(self, change: Change) -> list[sections.Section]:
        """The change itself, as the current user may see it."""
        entries = [{"model": change.model, **entry} for entry in change.plan["diff"]]
        return sections.sections(self.env, entries)

    def _model_label(self, change: Change) -> str:
        return str(self.env["ir.model"]._get(change.model).name)

    def _traced(self, trace: Trace) -> Json:
        """The part of a plan that comes straight from the dry run's trace."""
        counts = {
            kind: {
                m: len(ids)
                for m, ids in found.items()
                if ids and snapshots.is_business(self.env, m)
            }
            for kind, found in (("created", trace.created), ("deleted", trace.deleted))
        }
        return {**counts, "automations": list(trace.automations)}

    def _masked_diff(self, scope: Scope, change: Change, diff: list[Json]) -> list[Json]:
        """A diff whose hidden fields have a masked ``from`` and the agent's own input as ``to``."""
        sent = change.payload["values"]
        names = [name for name in sent if name in scope.readable]
        sides = [
            {"id": entry["id"], **{name: entry["changes"][name][side] for name in names}}
            for entry in diff
            for side in ("from", "to")
        ]
        rows = iter(rendering.rows(scope, sides, names))
        return [
            {
                "id": entry["id"],
                "changes": {
                    name: {
                        "from": old.get(name, REDACTED) if entry["id"] else None,
                        "to": new[name] if scope.shows(name) else sent[name],
                    }
                    for name in sent
                },
                **_truncated(old, new),
            }
            for entry, old, new in zip(diff, rows, rows, strict=False)
        ]

    def _check_stored(self, records: Records, diff: list[Json]) -> None:
        stored = snapshots.take(records, diff[0]["changes"])
        for record, entry in zip(records, diff, strict=True):
            for name, values in entry["changes"].items():
                if stored.get(record.id, {}).get(name) != values["to"]:
                    raise Refusal(
                        "business_rule",
                        f"An automation in Odoo would store another {name} than the approved one,"
                        " so nothing was changed.",
                    )

    def _check_fields(self, model: Records, names: Any) -> None:
        for name in names:
            if not compat.may_access_field(model, model._fields[name], "write"):
                raise AccessError(self.env._("You may not change the field %s.", name))


def _truncated(*rows: Json) -> Json:
    names = sorted({name for row in rows for name in row.get("truncated", ())})
    return {"truncated": names} if names else {}


def moved_to_level_2() -> Refusal:
    return Refusal(
        "policy_denied",
        "This change would also confirm, lock, archive or move the record, or alter its currency,"
        " so nothing was changed.",
    )
