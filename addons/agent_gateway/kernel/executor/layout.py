"""What a model's form shows, and what it makes read-only or required for one record."""

import ast
import functools
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lxml import etree
from odoo import fields
from odoo.tools import safe_eval

from ..orm.types import LIST_TYPES, TIME_TYPES, Records

_TRUE, _FALSE = ("1", "True", "true"), ("", "0", "False", "false")


class Place(NamedTuple):
    """One of the places at which a form has a field. Each value is one of the form's conditions."""

    hidden: tuple[str, ...]
    hidden_column: str
    """It is about the document, and not about the line."""
    readonly: str
    required: str
    is_saved: bool


@dataclass
class Layout:
    places: dict[str, list[Place]] = field(default_factory=dict)
    """By field, from the top of the form to its end."""
    lines: dict[str, "Layout"] = field(default_factory=dict)
    """For each list of lines that is edited in it."""

    def in_order(self, names: Iterable[str]) -> list[str]:
        """As a person comes to them."""
        place = {name: n for n, name in enumerate(self.places)}
        return sorted(names, key=lambda name: place.get(name, len(place)))

    def is_saved(self, name: str) -> bool:
        return any(place.is_saved for place in self.places.get(name, ()))

    def is_locked(self, name: str, record: Records, parent: Records = None) -> bool:
        """Whether the field is read-only wherever it shows. One that does not show is not."""
        if all(place.readonly in _FALSE for place in self.places.get(name, ())):
            return False
        shown = self._shown(name, record, parent)
        return bool(shown) and all(_holds(place.readonly, record, parent) for place in shown)

    def is_personal(self, name: str, model: Records) -> bool:
        """Whether its lock turns only on who is looking, as that of a meeting's guests does."""
        conditions = (" ".join(place.readonly.split()) for place in self.places.get(name, ()))
        names = {n for one in conditions if one not in (*_TRUE, *_FALSE) for n in _names_in(one)}
        contexts = model.pool.field_depends_context
        return bool(names) and all(
            n == "uid" or (n in model._fields and "uid" in contexts[model._fields[n]])
            for n in names
        )

    def is_required(self, name: str, record: Records, parent: Records = None) -> bool:
        shown = self._shown(name, record, parent)
        return any(_holds(place.required, record, parent) for place in shown)

    def _shown(self, name: str, record: Records, parent: Records) -> list[Place]:
        return [
            place
            for place in self.places.get(name, ())
            if not any(_holds(condition, record, parent) for condition in place.hidden)
            and not _holds(place.hidden_column, record.browse(), parent)
        ]


def of(model: Records) -> Layout:
    """The default form, as the user of this model's environment gets it."""
    return _read(etree.fromstring(model.get_view(view_type="form")["arch"]))


def _read(view: Any) -> Layout:
    layout = Layout()
    _add_fields(layout, view, ())
    return layout


def _add_fields(layout: Layout, node: Any, hidden: tuple[str, ...]) -> None:
    for child in node.iterchildren(etree.Element):
        own = (*hidden, child.get("invisible")) if child.get("invisible") else hidden
        if child.tag != "field":
            _add_fields(layout, child, own)
            continue
        name, readonly = child.get("name"), child.get("readonly", "")
        is_saved = readonly not in _TRUE or child.get("force_save") in _TRUE
        column, required = child.get("column_invisible", ""), child.get("required", "")
        layout.places.setdefault(name, []).append(Place(own, column, readonly, required, is_saved))
        views = [*child.xpath("list[@editable]"), *child.xpath("form")]
        if views and name not in layout.lines:
            # A list that is edited in place says more than the form behind it.
            lines = layout.lines[name] = Layout()
            for found in (_read(view).places for view in views):
                lines.places |= {n: found[n] for n in found if n not in lines.places}


class _Values:
    """A record as the conditions of a form see it."""

    def __init__(self, record: Records) -> None:
        self._record = record

    def __getattr__(self, name: str) -> Any:
        kind, value = self._record._fields[name].type, self._record[name]
        if kind == "many2one":
            return value._origin.id or False
        if kind in LIST_TYPES:
            return [one._origin.id or 0 for one in value]
        if name == "id":
            return self._record._origin.id or False
        return str(value) if value and kind in TIME_TYPES else value


@functools.lru_cache(maxsize=2000)
def _names_in(condition: str) -> frozenset[str]:
    nodes = ast.walk(ast.parse(condition, mode="eval"))
    return frozenset(node.id for node in nodes if isinstance(node, ast.Name))


def _holds(condition: str, record: Records, parent: Records) -> bool:
    condition = " ".join(condition.split())
    if condition in (*_TRUE, *_FALSE):
        return condition in _TRUE
    env, values = record.env, _Values(record)
    today = str(fields.Date.context_today(record))
    known = {
        "true": True,
        "false": False,
        "null": None,
        "context": dict(env.context),
        "uid": env.uid,
        "allowed_company_ids": env.companies.ids,
        "today": today,
        "current_date": today,
        "now": str(fields.Datetime.now()),
        "datetime": safe_eval.datetime,
        "time": safe_eval.time,
        "context_today": lambda: fields.Date.context_today(record),
        "parent": _Values(parent) if parent is not None else None,
        **{name: getattr(values, name) for name in _names_in(condition) if name in record._fields},
    }
    return bool(safe_eval.safe_eval(condition, known))
