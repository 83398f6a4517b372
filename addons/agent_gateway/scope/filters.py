"""An agent's filter and sort order, checked field by field and rebuilt for Odoo."""

import re
from typing import Any

from ..core import domain as grammar
from ..core.arguments import to_date
from ..core.domain import Condition, Domain
from ..core.errors import Refusal, invalid
from ..orm import values
from ..orm.types import NUMBER_TYPES, TEXT_TYPES, TIME_TYPES, Env, Field
from .scope import Scope

MAX_SORT_FIELDS = 5
_SORT_TERM = re.compile(r"\s*(\S+)(?:\s+(asc|desc))?\s*", re.IGNORECASE)


def agent_domain(scope: Scope, sent: Any) -> Domain:
    def translate(condition: Condition) -> Domain:
        field = column(scope, condition.field, "filter")
        return odoo_condition(scope.call.env, field, condition, scope.call.timezone)

    return grammar.build(grammar.parse(sent), translate)


def column(scope: Scope, name: str, use: str) -> Field:
    """A field that the agent may filter, sort or group on."""
    if "." in name:
        message = "Dotted paths are refused. Search the related model, then filter on its ids."
        raise Refusal("policy_denied", message)
    field = scope.field(name)
    if name in scope.view.masks:
        raise Refusal("policy_denied", f"{name} is masked, so it cannot {use}.")
    # A computed field's search method may look at any other field, hidden ones included.
    if not is_column(field, lists=use == "filter"):
        raise invalid(f"{name} is computed or a list, so it cannot {use}.")
    return field


def is_column(field: Field, *, lists: bool) -> bool:
    while field.related and not field.store:
        field = field.related_field
    return bool(field.store and (field.column_type or (lists and field.type == "many2many")))


def odoo_condition(env: Env, field: Field, condition: Condition, timezone: Any) -> Domain:
    """One complete expression for a condition whose path ends in ``field``."""
    path, operator, value = condition.field, condition.operator, condition.value
    if operator not in _operators(field):
        offered = ", ".join(_operators(field))
        raise invalid(f"'{operator}' does not apply to {path} ({field.type}). Use: {offered}.")
    if operator in grammar.MEMBERSHIP:
        return [(path, operator, [values.coerce(env, field, item, timezone) for item in value])]
    if operator not in grammar.EQUALITY and (value is None or value is False):
        raise invalid(f"'{operator}' on {path} needs a value.")
    if field.type == "datetime" and values.is_day(value):
        return _whole_day(path, operator, *values.day_bounds(to_date(value, path), timezone))
    value = values.coerce(env, field, value, timezone)
    if operator in grammar.PATTERN and (len(value) - len(value.rstrip("\\"))) % 2:
        raise invalid(f"The pattern for {path} ends in a lone backslash. Double it.")
    return [(path, operator, value)]


def _operators(field: Field) -> tuple[str, ...]:
    if field.type in TEXT_TYPES:
        return grammar.OPERATORS
    if field.type == "datetime":
        return grammar.EQUALITY + grammar.ORDERING
    if field.type in NUMBER_TYPES + TIME_TYPES:
        return grammar.EQUALITY + grammar.MEMBERSHIP + grammar.ORDERING
    return grammar.EQUALITY + grammar.MEMBERSHIP


def _whole_day(path: str, operator: str, start: str, end: str) -> Domain:
    within: dict[str, Domain] = {
        "=": ["&", (path, ">=", start), (path, "<", end)],
        "!=": ["|", "|", (path, "<", start), (path, ">=", end), (path, "=", False)],
        "<": [(path, "<", start)],
        "<=": [(path, "<", end)],
        ">": [(path, ">=", end)],
        ">=": [(path, ">=", start)],
    }
    return within[operator]


def agent_order(scope: Scope, sent: str | None) -> str:
    """An order that ends in the id. A model's own order may rest on a masked field."""
    terms: dict[str, str] = {}
    for term in sent.split(",") if sent else ():
        match = _SORT_TERM.fullmatch(term)
        if not match or len(terms) == MAX_SORT_FIELDS:
            example = "as in 'date_order desc, name'"
            raise invalid(f"order takes up to {MAX_SORT_FIELDS} fields, {example}.")
        field = column(scope, match[1], "sort")
        # Odoo sorts a relation by its name, which the agent may not be allowed to see.
        key = f"{field.name}.id" if field.type == "many2one" else field.name
        terms[key] = (match[2] or "asc").lower()
    terms.setdefault("id", "asc")
    return ", ".join(f"{key} {direction}" for key, direction in terms.items())
