"""The properties that people add to a record in its form, by their labels."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from ..core.canonical import Json
from ..core.text import cut
from ..policy import patterns

MAX_TEXT = 2000
_SCALARS = ("char", "text", "boolean", "integer", "float", "monetary", "date", "datetime")


def scalars(read: list[Json], moment: Callable[[datetime], str]) -> Json:
    """One that links to a record is left out, and so is one whose label names a secret."""
    found: Json = {}
    for one in read:
        label = one.get("string") or one["name"]
        shown = one["type"] in (*_SCALARS, "selection", "tags")
        if shown and not patterns.is_secret("_".join(label.split())):
            found[f"{label} ({one['name']})" if label in found else label] = _value(one, moment)
    return found


def has_links(read: Any) -> bool:
    return any(one["type"] in ("many2one", "many2many") for one in read or ())


def _value(one: Json, moment: Callable[[datetime], str]) -> Any:
    kind, value = one["type"], one.get("value")
    if kind == "boolean":
        return bool(value)
    if value is False or value is None:
        return None
    if kind == "selection":
        return dict(one.get("selection") or ()).get(value)
    if kind == "tags":
        return [label for key, label, *_ in one.get("tags") or () if key in value]
    if kind == "datetime":
        return moment(datetime.fromisoformat(str(value)))
    return value if isinstance(value, int | float) else cut(str(value), MAX_TEXT)
