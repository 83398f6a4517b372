"""The rows of a list, of which a person may approve some. A row is one entry of the diff."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from odoo.exceptions import UserError

from ..core.canonical import Json
from ..core.errors import Refusal
from ..executor import executor, messages
from ..executor.plan import Plan
from ..executor.references import named_in
from ..orm.types import Env, Records
from ..scope.call import Call
from . import stored

# The key of a request's rows, by its op.
_ROWS = {"write": "ids", "changes": "steps", "message": "messages"}


def count(proposal: Records) -> int:
    """A change that cannot be taken in part has one row, whatever its diff holds."""
    own = proposal._gateway_sudo()
    is_list = own.op in (*_ROWS, stored.UNDO)
    return len(stored.proposed_plan_of(own).diff) if is_list else 1


def listed(rows: Iterable[int]) -> str:
    return ", ".join(map(str, sorted(rows)))


def groups(proposal: Records) -> dict[int, int]:
    """For each row, the first of the rows that go together with it."""
    own = proposal._gateway_sudo()
    links = stored.proposed_plan_of(own).details.get("together", [])
    if own.op == "changes":
        steps = list(enumerate(stored.proposed_payload_of(own)["steps"], 1))
        creators = {step["ref"]: row for row, step in steps if step.get("ref")}
        links = [
            (creators[ref], row)
            for row, step in steps
            for ref in named_in([step.get("values"), step.get("arguments")])
        ]
    first = {row: row for row in range(1, count(own) + 1)}
    for one, other in links:
        kept, merged = sorted((first[one], first[other]))
        first = {row: kept if group == merged else group for row, group in first.items()}
    return first


def with_their_groups(proposal: Records, rows: Collection[int]) -> set[int]:
    first = groups(proposal)
    wanted = {first[row] for row in rows}
    return {row for row, group in first.items() if group in wanted}


def checked(proposal: Records, sent: object) -> list[int]:
    """The row numbers that a browser sent, if a person could have ticked them."""
    env, known = proposal.env, range(1, count(proposal) + 1)
    if not isinstance(sent, list) or any(type(row) is not int or row not in known for row in sent):
        raise UserError(env._("These are not the rows of this proposal. Reload the page."))
    if not sent:
        raise UserError(env._("Tick at least one row, or reject the proposal."))
    if missing := with_their_groups(proposal, sent) - set(sent):
        message = env._("Rows that refer to each other go together. Also tick: %s", listed(missing))
        raise UserError(message)
    return sorted(set(sent))


def rehearse(own: Records, call: Call, rows: Sequence[int]) -> tuple[Json, Plan]:
    """The request for these rows alone, and its plan. It does nothing that the page left out."""
    payload, shown = stored.proposed_payload_of(own), stored.proposed_plan_of(own)
    key = _ROWS[own.op]
    payload[key] = [payload[key][row - 1] for row in rows]
    plan = executor.rehearse(call, stored.operation_for(own.env, own.op, own.model, payload))
    plan.lang = shown.lang
    check_within(_narrowed(own.env, shown, rows), plan)
    return payload, plan


def check_within(shown: Plan, plan: Plan) -> None:
    """A row can behave otherwise once its neighbour is gone, as when that overwrote its effect."""
    diff, terms, copies = plan.overwritten()
    known = [
        (e["model"], e["id"], n, e["changes"][n]["from"])
        for e in shown.effects
        for n in e["copied"]
    ]
    if not (
        (diff, terms) == (shown.diff, shown.terms)
        and all(copy in known for copy in copies)
        and messages.were_shown(plan.messages, shown)
        and set(plan.concerns) <= set(shown.concerns)
        and all(n <= shown.deleted.get(model, 0) for model, n in plan.deleted.items())
    ):
        raise Refusal("stale", "These rows would not do what was shown.").because("rows")


def _narrowed(env: Env, plan: Plan, rows: Sequence[int]) -> Plan:
    """What a plan says of these rows, numbered as a request for them alone would be."""
    numbers = {-row: -place for place, row in enumerate(rows, 1)}

    def renumbered(model: str, name: str, both: Json) -> Json:
        value: Any = both["to"]
        field = env[model]._fields.get(name)
        if not (value and field and field.relational):
            return both
        if isinstance(value, list):
            return {**both, "to": sorted(numbers.get(one, one) for one in value)}
        return {**both, "to": numbers.get(value, value)}

    diff = []
    for entry in (plan.diff[row - 1] for row in rows):
        changes = {n: renumbered(entry["model"], n, both) for n, both in entry["changes"].items()}
        diff.append({**entry, "changes": changes})
    # A term is named after the place of its record among the new ones, and the first is bare.
    new = [row for row, entry in enumerate(plan.diff, 1) if not entry["id"]]
    kept, terms = [row for row in new if row in rows], {}
    for key, both in plan.terms.items():
        place, _, name = key.rpartition(".")
        if (row := new[int(place or 0)]) in kept:
            prefix = f"{kept.index(row)}." if kept.index(row) else ""
            terms[prefix + name] = renumbered(plan.diff[row - 1]["model"], name, both)
    return replace(plan, diff=diff, terms=terms)  # type: ignore[arg-type]
