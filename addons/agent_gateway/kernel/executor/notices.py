"""What an agent is told of a plan besides its diff."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..core.canonical import Json
from ..core.markup import loses_markup
from ..orm import twins
from ..orm.types import NUMBER_TYPES, Field
from ..policy import meaning
from ..scope import rendering
from ..scope.access import Access
from ..scope.scope import Scope
from .plan import Effect, Entry, Plan, Step
from .trace import ACTIVITY


def filled_in(scope: Scope, effects: Sequence[Effect]) -> list[Json]:
    """What Odoo sets on the agent's own records, where that gives no hidden value away."""
    changed = {name for effect in effects for name in effect["changes"]}
    is_new = any(effect["id"] is None for effect in effects)
    told = [n for n in scope.readable if n in changed and _may_be_told(scope, n, is_new=is_new)]
    found = []
    for effect in effects:
        values = {n: effect["changes"][n]["to"] for n in told if n in effect["changes"]}
        if values := {n: v for n, v in values.items() if not _is_new(scope, n, v)}:
            [row] = rendering.rows(scope, [{"id": effect["id"], **values}], list(values))
            found.append({"model": effect["model"], "id": row.pop("id"), "values": row})
    return found


def _is_new(scope: Scope, name: str, value: Any) -> bool:
    """A record that the same change creates has no id to tell yet."""
    return bool(scope.model._fields[name].type == "many2one" and value and value < 0)


def _may_be_told(scope: Scope, name: str, *, is_new: bool) -> bool:
    """A proposal costs the agent nothing, so it must not be a way to read a field's sources."""
    call, field = scope.call, scope.model._fields[name]
    if not scope.shows(name) or (field.type in NUMBER_TYPES and _hides_a_price(call)):
        return False
    return all(
        (is_new and source.model_name == field.model_name) or _is_shown(call, source)
        for source in twins.sources(call.env, field)
    )


def _is_shown(call: Access, field: Field) -> bool:
    grants = (grant for grant in call.policy.all_grants if grant.model == field.model_name)
    return any(Scope(call, grant).shows(field.name) for grant in grants)


def _hides_a_price(call: Access) -> bool:
    """Odoo does not declare that a line's figures follow from a product's price."""
    return any(
        name in meaning.profile(call.env[grant.model]).catalogue_prices
        for grant in call.policy.all_grants
        for name in grant.hidden
    )


def losses(scope: Scope, step: Step, entries: Sequence[Entry]) -> Iterator[Json]:
    """Warnings for text that is replaced though the agent cannot have read all of it."""
    for name, sent in step.values.items() if step.op == "write" else ():
        kind = scope.model._fields[name].type
        if kind not in ("text", "html") or isinstance(sent, dict):
            continue
        hint = f'To keep it, withdraw this and send {{"{name}": {{"append": "…"}}}}.'
        changes = [entry["changes"][name] for entry in entries]
        if not scope.shows(name):
            message = f"This replaces whatever {name} holds, which you cannot see."
            yield {"code": "text_lost", "message": f"{message} {hint}"}
        elif kind == "html" and any(loses_markup(one["from"], one["to"]) for one in changes):
            message = f"This removes the markup of {name}: its links, lists, tables or formatting."
            yield {"code": "markup_lost", "message": f"{message} {hint}"}
        elif any(len(one["from"] or "") > rendering.MAX_TEXT for one in changes):
            message = f"This replaces all of {name}, of which a read shows only the beginning."
            yield {"code": "text_lost", "message": f"{message} {hint}"}


def removed_activities(plan: Plan) -> list[Json]:
    count = plan.deleted.get(ACTIVITY)
    message = f"This also deletes {count} planned activit{'y' if count == 1 else 'ies'}."
    return [{"code": "activities_deleted", "message": message}] if count else []
