"""One condition of a domain, checked against its field's type and written out for Odoo."""

from typing import Any

from ..core import domain as grammar
from ..core.arguments import to_date
from ..core.domain import Condition, Domain
from ..core.errors import invalid
from . import values
from .types import NUMBER_TYPES, TEXT_TYPES, TIME_TYPES, Env, Field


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
