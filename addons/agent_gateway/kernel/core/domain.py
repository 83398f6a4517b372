"""The gateway's grammar for Odoo-style domains.

A domain is parsed into a tree and written out again, so what reaches Odoo is always one complete
expression. A dangling ``|`` or ``!`` can then never capture the policy's own domain.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .errors import Refusal, invalid
from .text import quote, suggest

MAX_CONDITIONS = 100
MAX_DEPTH = 10
MAX_VALUES = 500

EQUALITY = ("=", "!=")
MEMBERSHIP = ("in", "not in")
ORDERING = ("<", "<=", ">", ">=")
PATTERN = ("like", "ilike", "not like", "not ilike", "=like", "=ilike")
OPERATORS = EQUALITY + MEMBERSHIP + ORDERING + PATTERN
CHILD_OF = "child_of"
_ARITY = {"&": 2, "|": 2, "!": 1}

Domain = list[Any]


@dataclass(frozen=True)
class Condition:
    field: str
    operator: str
    value: Any


@dataclass(frozen=True)
class Junction:
    operator: str
    operands: tuple["Condition | Junction", ...]


Node = Condition | Junction


def parse(domain: Any) -> list[Node]:
    """The expressions of a domain, all of which must hold."""
    if not isinstance(domain, list):
        raise invalid('A domain is a list, such as [["name", "ilike", "desk"]].')
    if (
        len(domain) > 3 * MAX_CONDITIONS
        or sum(isinstance(t, list) for t in domain) > MAX_CONDITIONS
    ):
        raise Refusal("too_large", f"A domain holds at most {MAX_CONDITIONS} conditions.")
    stack: list[Node] = []
    for term in reversed(domain):
        if isinstance(term, str) and term in _ARITY:
            stack.append(_junction(term, stack))
        else:
            stack.append(_condition(term))
    if any(_depth(node) > MAX_DEPTH for node in stack):
        raise Refusal("too_large", f"A domain nests at most {MAX_DEPTH} levels deep.")
    return stack[::-1]


def _junction(operator: str, stack: list[Node]) -> Junction:
    if len(stack) < _ARITY[operator]:
        raise invalid(f"'{operator}' in the domain needs {_ARITY[operator]} condition(s) after it.")
    operands: list[Node] = []
    for _ in range(_ARITY[operator]):
        node = stack.pop()
        # A run of one operator is one level, however long.
        if operator != "!" and isinstance(node, Junction) and node.operator == operator:
            operands.extend(node.operands)
        else:
            operands.append(node)
    return Junction(operator, tuple(operands))


def _condition(term: Any) -> Condition:
    if not (isinstance(term, list) and len(term) == 3):
        raise invalid("Each term of a domain is '&', '|', '!' or [field, operator, value].")
    field, operator, value = term
    if not (isinstance(field, str) and isinstance(operator, str)):
        raise invalid("The field and the operator of a condition must be text.")
    operator = operator.strip().lower()
    if operator == CHILD_OF and not isinstance(value, list):
        value = [value]
    if operator not in (*OPERATORS, CHILD_OF):
        raise invalid(
            f"The operator {quote(operator)} is not offered.{suggest(operator, OPERATORS)}"
            f" Use one of: {', '.join(OPERATORS)}, {CHILD_OF}."
        )
    if isinstance(value, list) != (operator in (*MEMBERSHIP, CHILD_OF)):
        raise invalid(f"On {quote(field)}: 'in' and 'not in' take a list, the others one value.")
    values = value if isinstance(value, list) else [value]
    if len(values) > MAX_VALUES:
        raise Refusal("too_large", f"A list in a domain holds at most {MAX_VALUES} values.")
    if any(isinstance(item, list | dict) for item in values):
        raise invalid(f"On {quote(field)}: a value is text, a number, true, false or null.")
    return Condition(field, operator, value)


def _depth(node: Node) -> int:
    return 0 if isinstance(node, Condition) else 1 + max(map(_depth, node.operands))


def conditions(nodes: Iterable[Node]) -> Iterator[Condition]:
    for node in nodes:
        yield from [node] if isinstance(node, Condition) else conditions(node.operands)


def build(nodes: list[Node], translate: Callable[[Condition], Domain]) -> Domain:
    """Write expressions in prefix notation. ``translate`` gives one complete expression."""
    domain: Domain = []
    for node in nodes:
        if isinstance(node, Condition):
            domain += translate(node)
        else:
            domain += [node.operator] * max(len(node.operands) - 1, 1)
            domain += build(list(node.operands), translate)
    return domain


def check_complete(domain: Sequence[Any]) -> None:
    """Raise unless every operator of a tool's own domain has its operands."""
    available = 0
    for term in reversed(domain):
        needed = _ARITY[term] if isinstance(term, str) else 0
        if available < needed:
            raise ValueError(f"The operator {term!r} lacks an operand")
        available += 1 - needed
