"""References between the steps of one change.

A new record has another id in each run. In a plan it therefore stands as minus its step's number.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..core.canonical import Json
from ..core.errors import invalid
from ..core.text import quote
from ..orm.types import Records
from .plan import Step


def named_in(value: Any) -> Iterator[Any]:
    if isinstance(value, dict) and "ref" in value:
        yield value["ref"]
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from named_in(item)


class Born:
    """The records that one run has created so far."""

    def __init__(self) -> None:
        self._named: dict[str, Records] = {}
        self._numbers: dict[tuple[str, int], int] = {}

    def add(self, number: int, step: Step, record: Records) -> None:
        if step.op == "create":
            self._numbers[record._name, record.id] = number
            self._named[step.ref or ""] = record

    def resolved(self, model: Records, step: Step) -> Step:
        """The step with ids in place of its references."""
        values = {name: self._id(model, name, value) for name, value in step.values.items()}
        return replace(step, values=values)

    def _id(self, model: Records, name: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self._id(model, name, item) for item in value]
        if not isinstance(value, dict):
            return value
        if value.keys() != {"ref"}:
            return {key: self._id(model, name, item) for key, item in value.items()}
        record = self._named.get(value["ref"]) if isinstance(value["ref"], str) else None
        if not (record and value["ref"]):
            raise invalid(
                f"{name}: no earlier step creates a record with the ref {quote(value['ref'])}."
            )
        if name not in model._fields or model._fields[name].comodel_name != record._name:
            raise invalid(f"{name} cannot refer to {quote(value['ref'])}, a {record._name}.")
        return record.id

    def stable(self, model: Records, values: Json) -> Json:
        """Stored values as a plan has them."""
        return {
            name: self._stable(model._fields[name].comodel_name, v) for name, v in values.items()
        }

    def _stable(self, comodel: str | None, value: Any) -> Any:
        if not comodel or value is None:
            return value
        if isinstance(value, list):
            return sorted(self._stable(comodel, item) for item in value)
        return -self._numbers[comodel, value] if (comodel, value) in self._numbers else value

    def stabilise(self, env: Any, entries: Sequence[Any]) -> None:
        for entry in entries if self._numbers else ():
            new = {name: both["to"] for name, both in entry["changes"].items()}
            for name, value in self.stable(env[entry["model"]], new).items():
                entry["changes"][name]["to"] = value
