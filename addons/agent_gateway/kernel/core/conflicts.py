"""Whether a filter contradicts the bounds that it is searched in, whatever the records hold."""

import operator
from collections.abc import Callable
from typing import Any

from .domain import Domain

Term = tuple[str, str, Any]
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_NEGATED = {"=": "!=", "!=": "=", "in": "not in", "not in": "in"}


def cannot_match(
    domain: Domain, bounds: Domain, counts: Callable[[str, str], bool] = lambda *_: True
) -> str | None:
    """The field on which the two domains clash. A doubtful case does not."""
    firm = [term for term in _firm(bounds) if counts(*term[:2])]
    stack: list[tuple[Term | None, str | None]] = []
    for term in reversed(domain):
        if term in ("&", "|"):
            first, second = stack.pop()[1], stack.pop()[1]
            stack.append((None, (first or second) if term == "&" else (first and second)))
            continue
        if term == "!":
            inner = stack.pop()[0]
            term = inner and inner[1] in _NEGATED and (inner[0], _NEGATED[inner[1]], inner[2])
        clashes = term and any(_clash(term, bound) for bound in firm if bound[0] == term[0])
        stack.append((term or None, term[0] if clashes else None))
    return next((name for _, name in stack if name), None)


def _firm(domain: Domain) -> list[Term]:
    """The conditions that every record has to meet."""
    stack: list[list[Term]] = []
    for term in reversed(domain):
        if isinstance(term, str):
            operands = stack.pop() + ([] if term == "!" else stack.pop())
            stack.append(operands if term == "&" else [])
        else:
            stack.append([term])
    return [one for own in stack for one in own]


def _values(term: Term) -> list[Any] | None:
    """All that the term allows, if that is a list."""
    _, sign, value = term
    if sign == "!=" and value is True:
        return [False]
    return [value] if sign == "=" else value if sign == "in" and isinstance(value, list) else None


def _allows(term: Term, value: Any) -> bool:
    _, sign, held = term
    if (listed := _values(term)) is not None:
        return value in listed
    if sign in ("!=", "not in"):
        return value not in (held if isinstance(held, list) else [held])
    return sign not in _ORDERINGS or value is False or _ORDERINGS[sign](value, held)


def _clash(first: Term, second: Term) -> bool:
    for one, other in ((first, second), (second, first)):
        if listed := _values(one):
            return not any(_allows(other, value) for value in listed)
    opposite = {first[1][0], second[1][0]} == {"<", ">"}
    return opposite and not (_allows(first, second[2]) and _allows(second, first[2]))
