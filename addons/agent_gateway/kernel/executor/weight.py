"""How much work a change asks for, reckoned before any of it is done.

The unit is one character of plain text. The other weights are measured against that, and
``./dev bench fairness`` tries the dearest request of each kind.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from ..core.errors import Refusal
from ..orm.types import Field
from ..scope.call import Call
from .plan import Step

BASE = 150_000
PER_RECORD = 1_000
TAG = 25
LINK = 100
_LONG = ("text", "html")


def check(call: Call, steps: Sequence[Step]) -> None:
    records = sum(len(step.ids) or 1 for step in steps)
    allowed = BASE + PER_RECORD * records
    asked = 0
    for step in steps:
        fields = call.env[step.model]._fields
        own = sum(_of_value(fields[n], value) for n, value in step.values.items() if n in fields)
        asked += own * (len(step.ids) or 1)
    # One record's present text is always let through, or a long note could never be added to.
    held = sorted(_held(call, steps))[:-1] if asked <= allowed and records > 1 else []
    if asked + sum(held) > allowed:
        raise Refusal(
            "too_large",
            "This is too much text, or too many lines or tags, for one proposal, counting what the"
            " records hold now. Propose it for fewer records at a time, or shorten it.",
        )


def _of_value(field: Field, value: Any) -> int:
    if isinstance(value, dict):
        return sum(_of_value(field, part) for part in value.values())
    if isinstance(value, list):
        return LINK * len(value)
    text = str(value)
    return len(text) + (TAG * len(text.splitlines()) if field.type == "html" else 0)


def _held(call: Call, steps: Sequence[Step]) -> Iterator[int]:
    """The weight of each text that would be replaced or added to."""
    wanted: dict[tuple[str, str], list[int]] = {}
    for step in steps:
        fields = call.env[step.model]._fields
        for name in (n for n in step.values if n in fields and fields[n].type in _LONG):
            wanted.setdefault((step.model, name), []).extend(step.ids)
    for (model, name), ids in wanted.items():
        scope = call.rule_scope(model)
        # The size of a hidden text must not show in whether a request is refused.
        for text in scope.among(ids).mapped(name) if scope.shows_whole(name) else ():
            yield len(text or "") + TAG * (text or "").count("<")
