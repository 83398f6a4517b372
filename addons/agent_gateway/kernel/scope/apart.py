"""What a sum keeps apart: currencies, units, and what a profile names, such as a credit note."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..core.errors import Refusal, invalid, not_in_policy
from ..orm import twins
from ..orm.conditions import is_column
from ..orm.types import Field
from ..policy import meaning
from .scope import Scope

# Odoo keeps unit prices and some totals in plain floats.
_MONEY = re.compile("price|amount|cost|revenue|total|margin")
_QUANTITY = re.compile("(^|_)(qty|quantity)(_|$)")
_KEYS = {"res.currency": "currency", "uom.uom": "unit"}


class Separator(NamedTuple):
    key: str
    """Its name in a group."""
    path: str
    last: Field
    columns: list[str]
    """The model's own, which decide its value."""


def separators(scope: Scope, numbers: Sequence[str]) -> list[Separator]:
    found: dict[str, Separator] = {}
    for name in numbers:
        for path in _paths(scope, scope.model._fields[name]):
            steps = twins.path_fields(scope.model.env, scope.grant.model, path)
            key = _KEYS.get(steps[-1].comodel_name, path)
            _check_shown(scope, name, key, steps)
            own = Separator(key, path, steps[-1], _columns(scope, steps[0], key))
            if found.setdefault(key, own) != own:
                raise invalid(
                    f"These measures have different {key} fields. Ask for them separately."
                )
    return list(found.values())


def _paths(scope: Scope, field: Field) -> Iterator[str]:
    model, name = scope.model, field.name
    declared = [
        one.by
        for one in meaning.profile(model).apart
        if name in one.fields and (scope.shows(one.by) or not one.if_readable)
    ]
    yield from declared
    if field.type == "monetary":
        yield field.get_currency_field(model)
    elif field.type == "float" and _MONEY.search(name) and "currency_id" in model._fields:
        yield "cost_currency_id" if name == "standard_price" else "currency_id"
    elif _QUANTITY.search(name) and not any("uom" in path for path in declared):
        units = [
            f
            for f in model._fields.values()
            if f.comodel_name == "uom.uom" and f.type == "many2one"
        ]
        yield from [
            f.name for f in sorted(units, key=lambda f: (not f.store, f.name not in scope.readable))
        ][:1]


def _check_shown(scope: Scope, measure: str, key: str, steps: list[Field]) -> None:
    """Every reply states its currency, so that need only not be hidden."""
    first, last = steps[0].name, steps[-1]
    if key == "currency":
        if not scope.can_filter(first):
            message = "These amounts cannot be totalled: their currency is hidden."
            raise Refusal("policy_denied", message)
        return
    others = (g for g in scope.call.policy.all_grants if g.model == last.model_name)
    if not scope.shows(first) or any(last.name in grant.hidden for grant in others):
        raise not_in_policy(
            f"{measure} cannot be totalled: it adds up only for each {key}, and"
            f" {'.'.join(step.name for step in steps)} is not readable."
        )


def _columns(scope: Scope, field: Field, key: str) -> list[str]:
    """The field itself, or those that it is computed from."""
    model = scope.model
    if field.store:
        return [field.name]
    # A variant has its template's fields too.
    sources = {path.split(".")[0] for path in model.pool.field_depends[field.base_field]}
    sources = sources or {"company_id"} & set(model._fields)
    if not all(is_column(model._fields[name], lists=False) for name in sources):
        raise invalid(f"These figures cannot be totalled: their {key} is not stored.")
    return sorted(sources)
