"""A masked field that the policy lets an agent find by its whole value, at a charge."""

import re

from odoo.tools import SQL, Query

from ..core import phones
from ..core.domain import Domain
from .bounds import Bounds

_FEWEST_DIGITS_OF_AN_ID = 5


def offers(scope: Bounds, name: str) -> bool:
    return name in scope.grant.lookup and scope.may_access(name)


def fits(name: str, text: str) -> bool:
    """Whether free text has the shape of this field's values. A name then costs no lookup."""
    if phones.is_phone_field(name):
        return phones.is_number(text)
    if "email" in name.lower():
        return "@" in text
    return sum(map(str.isdigit, text)) >= _FEWEST_DIGITS_OF_AN_ID and "@" not in text


def digits(column: SQL) -> SQL:
    return SQL("translate(%s, %s, '')", column, phones.PUNCTUATION)


def equals(scope: Bounds, name: str, value: str, query: Query) -> SQL:
    """A condition on the whole value, whoever may see it."""
    column, value = scope.column(name, query), value.strip()
    # Raw query: domains have no regular expressions. It only narrows a search.
    if phones.is_phone_field(name):
        return SQL("%s ~ %s", digits(column), phones.whole(value))
    if re.fullmatch(r"[^\s@<>]+@[^\s@<>]+", value):  # Odoo also stores "Name <address>", and lists.
        return SQL("%s ~* %s", column, rf"(^|[\s<,;]){re.escape(value)}($|[\s>,;])")
    return SQL("lower(btrim(%s)) = lower(%s)", column, value)


def count(scope: Bounds, name: str, value: str) -> None:
    scope.call.lookups.setdefault(value.strip().lower(), set()).add(f"{scope.grant.model}.{name}")


def condition(scope: Bounds, name: str, value: str, query: Query) -> SQL:
    """``equals``, counted towards the day's quota."""
    count(scope, name, value)
    return equals(scope, name, value, query)


def domain(scope: Bounds, name: str, values: list[str]) -> Domain:
    query = scope.everything()
    query.add_where(any_of([condition(scope, name, value, query) for value in values]))
    return [("id", "in", query)]


def any_of(conditions: list[SQL]) -> SQL:
    return SQL("(%s)", SQL(" OR ").join(conditions or [SQL("FALSE")]))
