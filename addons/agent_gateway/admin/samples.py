"""Values with which to try a granted write: those of existing records, then made-up ones."""

from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from typing import Any

from ..kernel.core.canonical import Json
from ..kernel.orm.types import NUMBER_TYPES, TEXT_TYPES, Field, Records
from ..kernel.policy import meaning
from ..kernel.policy.patterns import REFERENCE_MODELS
from ..kernel.scope.bounds import naming_bounds
from ..kernel.scope.scope import Scope

_RECORDS = 3


def existing(scope: Scope) -> Records:
    """The newest in scope that are still open."""
    flow = meaning.workflow(scope.model)
    is_known = flow and flow.open_states and scope.can_filter(flow.state)
    drafts = [(flow.state, "in", flow.open_states)] if flow and is_known else []
    return scope.search(drafts, order="id desc", limit=_RECORDS)


def of_record(record: Records, names: Sequence[str]) -> Json:
    """As an agent would send them."""
    # sudo: the values only go into a rehearsal, and a field may be granted for writing alone.
    values = {name: _as_sent(record._fields[name], record.sudo()[name]) for name in names}
    return {name: value for name, value in values.items() if value}


def _as_sent(field: Field, value: Any) -> Any:
    if field.relational:
        return value.id if field.type == "many2one" else value.ids
    if field.type == "datetime" and value:
        return f"{value.isoformat(timespec='seconds')}+00:00"
    return str(value)[:200] if value and field.type in (*TEXT_TYPES, "date") else value


def for_new(scope: Scope, names: Sequence[str]) -> Iterator[Json]:
    """All that can be filled in comes first, since that tries the most. Then the least."""
    fields, made_up = scope.model._fields, invented(scope, names)
    copies = ({**made_up, **of_record(record, names)} for record in existing(scope))
    least = {n: v for n, v in made_up.items() if fields[n].required or n == scope.model._rec_name}
    yield from filter(None, (*copies, made_up, least))


def invented(scope: Scope, names: Sequence[str]) -> Json:
    values = {name: _invented(scope, scope.model._fields[name]) for name in names}
    return {name: value for name, value in values.items() if value}


def _invented(scope: Scope, field: Field) -> Any:
    call = scope.call
    today = datetime.now(call.timezone).date()
    day = today + timedelta(days=7 - today.weekday())  # A Monday, for a leave request.
    if field.type == "many2one":
        if field.comodel_name == "res.users":
            return call.caller.operator_id
        related = naming_bounds(call, field.comodel_name)
        if related and related.is_open():
            return related.search(
                field.domain if isinstance(field.domain, list) else [], limit=1
            ).id
        # sudo: the names of reference data are shown to every agent.
        is_reference = field.comodel_name in REFERENCE_MODELS
        return is_reference and call.env[field.comodel_name].sudo().search([], limit=1).id
    if field.type == "selection":
        return field.required and next(iter(field.get_values(call.env)), None)
    kinds = {
        **dict.fromkeys(TEXT_TYPES, "Trial"),
        **dict.fromkeys(NUMBER_TYPES, 1),
        "date": day.isoformat(),
        "datetime": datetime.combine(day, time(12)).isoformat(),
    }
    return kinds.get(field.type)
