"""One condition of a domain, checked against its field's type and written out for Odoo."""

from datetime import datetime
from typing import Any

from ..core import domain as grammar
from ..core.arguments import to_date
from ..core.domain import Condition, Domain
from ..core.errors import invalid
from . import values
from .types import NUMBER_TYPES, SHOWN_ONLY_TYPES, TEXT_TYPES, TIME_TYPES, Env, Field

_LAST_SECOND = "9999-12-31 23:59:59"


def is_column(field: Field, *, lists: bool) -> bool:
    while field.related and not field.store:
        field = field.related_field
    if field.type in SHOWN_ONLY_TYPES:
        return False
    return bool(field.store and (field.column_type or (lists and field.type == "many2many")))


def odoo_condition(env: Env, field: Field, condition: Condition, timezone: Any) -> Domain:
    """One complete expression for a condition whose path ends in ``field``."""
    path, operator, value = condition.field, condition.operator, condition.value
    if operator not in operators(field):
        offered = ", ".join(operators(field))
        raise invalid(f"'{operator}' does not apply to {path} ({field.type}). Use: {offered}.")
    if operator in grammar.MEMBERSHIP:
        return [(path, operator, [values.coerce(env, field, item, timezone) for item in value])]
    if operator not in grammar.EQUALITY and (value is None or value is False):
        raise invalid(f"'{operator}' on {path} needs a value.")
    if field.type == "datetime" and values.is_day(value):
        return between(path, operator, *values.day_bounds(to_date(value, path), timezone))
    value = values.coerce(env, field, value, timezone)
    if field.type == "datetime" and value:  # A reply shows the second, and Odoo stores fractions.
        return between(
            path, operator, value, str(values.later(datetime.fromisoformat(value), seconds=1))[:19]
        )
    if operator in grammar.PATTERN and (len(value) - len(value.rstrip("\\"))) % 2:
        raise invalid(f"The pattern for {path} ends in a lone backslash. Double it.")
    return [(path, operator, value)]


def operators(field: Field) -> tuple[str, ...]:
    if field.type in TEXT_TYPES:
        return grammar.OPERATORS
    if field.type == "datetime":
        return grammar.EQUALITY + grammar.ORDERING
    if field.type in NUMBER_TYPES + TIME_TYPES:
        return grammar.EQUALITY + grammar.MEMBERSHIP + grammar.ORDERING
    return grammar.EQUALITY + grammar.MEMBERSHIP


def between(path: str, operator: str, start: str, end: str) -> Domain:
    """A comparison with the span from ``start`` until before ``end``."""
    last = end == _LAST_SECOND  # Nothing comes after it.
    before_end = (path, "!=", False) if last else (path, "<", end)
    from_end = ("id", "=", 0) if last else (path, ">=", end)
    within: dict[str, Domain] = {
        "=": ["&", (path, ">=", start), before_end],
        "!=": ["|", "|", (path, "<", start), from_end, (path, "=", False)],
        "<": [(path, "<", start)],
        "<=": [before_end],
        ">": [from_end],
        ">=": [(path, ">=", start)],
    }
    return within[operator]
