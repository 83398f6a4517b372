"""The figures of one group, and the agent's conditions and order on them."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..core import domain as grammar
from ..core.errors import invalid

COUNT = "count"
PARTS = {"sum": ("sum",), "avg": ("sum", "count"), "min": ("min",), "max": ("max",)}
"""Each function, with what the database is asked for it. Parts can be merged; an average cannot."""
_MERGE: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys(("sum", "count"), operator.add),
    "min": min,
    "max": max,
}
COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass
class Group:
    keys: dict[str, Any]
    count: int = 0
    parts: dict[str, Any] = field(default_factory=dict)
    count_together: int = 0
    """With the groups that differ from it only in what a sum keeps apart."""

    def add(self, count: int, parts: dict[str, Any]) -> None:
        self.count += count
        for spec, value in parts.items():
            if value is not None and value is not False:
                merge = _MERGE[spec.rpartition(":")[2]]
                self.parts[spec] = merge(self.parts[spec], value) if spec in self.parts else value

    def __getitem__(self, spec: str) -> Any:
        """A key, the count, or a measure such as ``amount_total:sum``."""
        if spec in self.keys:
            return self.keys[spec]
        if spec == COUNT:
            return self.count
        name, _, function = spec.partition(":")
        value = self.parts.get(spec, 0 if function == "sum" else None)
        if function == "avg" and (count := self.parts.get(f"{name}:count")):
            value = self.parts[f"{name}:sum"] / count
        return round(value, 6) if isinstance(value, float) else value

    def meets(self, node: grammar.Node) -> bool:
        if isinstance(node, grammar.Junction):
            met = map(self.meets, node.operands)
            return {"&": all, "|": any, "!": lambda one: not all(one)}[node.operator](met)
        value = self.count_together if node.field == COUNT else self[node.field]
        return value is not None and COMPARE[node.operator](value, node.value)


def conditions(sent: Any) -> list[grammar.Node]:
    """Those of ``having``, which is a domain or its one condition."""
    single = isinstance(sent, list) and len(sent) == 3 and isinstance(sent[1], str)
    nodes = grammar.parse([sent] if single and sent[1] in COMPARE else sent or [])
    if any(one.operator not in COMPARE for one in grammar.conditions(nodes)):
        raise invalid(f"having compares with one of: {', '.join(COMPARE)}.")
    return nodes


def in_order(groups: Sequence[Group], terms: dict[str, str]) -> list[Group]:
    """Groups without a value come last, in either direction."""
    groups = list(groups)
    for spec, direction in reversed(terms.items()):
        valued = [group for group in groups if group[spec] is not None]
        valued.sort(key=operator.itemgetter(spec), reverse=direction == "desc")
        groups = [*valued, *(group for group in groups if group[spec] is None)]
    return groups
