"""Stored values as an agent gets them: masked, labelled, bounded, and in JSON's types."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from odoo.tools import html2plaintext

from ..core.canonical import Json
from ..core.masks import ADDRESS, mask
from ..core.text import cut
from ..orm.twins import NAME_FIELDS
from ..orm.types import LIST_TYPES, TEXT_TYPES, Field
from . import labels
from .labels import Names

if TYPE_CHECKING:
    from .call import Call
    from .scope import Scope

MAX_TEXT = 2000
MAX_LABEL = 200
MAX_RELATED = 50


def rows(scope: Scope, stored: list[Json], names: Sequence[str]) -> list[Json]:
    """Render rows in the format of ``read(load=None)``. Their labels cost one query."""
    model_fields = scope.model._fields
    currencies = currency_fields(scope, names)
    related = _related_names(scope, stored, [*names, *currencies.values()])
    result = []
    for source in stored:
        row: Json = {"id": source["id"]}
        for name in names:
            value = _value(scope, model_fields[name], source[name], related)
            limit = MAX_TEXT if isinstance(value, str) else MAX_RELATED
            if isinstance(value, str | list) and len(value) > limit:
                value = value[:limit]
                row.setdefault("truncated", []).append(name)
            row[name] = value
        for key, name in currencies.items():
            if name in source:
                row[key] = related["res.currency"].get(source[name])
        result.append(row)
    return result


def currency_fields(scope: Scope, names: Iterable[str]) -> dict[str, str]:
    """For the amounts among ``names``: the key that states their currency, and its source."""
    found: dict[str, str] = {}
    for name in names:
        field = scope.model._fields[name]
        if field.type == "monetary" and name not in scope.view.masks:
            source = field.get_currency_field(scope.model)
            if scope.can_filter(source) and found.setdefault("currency", source) != source:
                found[f"{name}_currency"] = source
    return found


def _value(scope: Scope, field: Field, stored: Any, related: dict[str, Names]) -> Any:
    value = _plain(scope.call, field, stored)
    if field.name in scope.view.masks:
        return mask(scope.view.masks[field.name], value, scope.call.secret)
    if value is None:
        return None
    if field.type == "many2one":
        return {"id": value, "name": related[field.comodel_name].get(value)}
    if field.type in LIST_TYPES:
        known = related[field.comodel_name]
        return [{"id": item, "name": known[item]} for item in sorted(value) if item in known]
    if scope.view.hides_addresses and field.name in NAME_FIELDS:
        strategy = scope.view.masks.get("email", "redact")
        return ADDRESS.sub(lambda found: mask(strategy, found[0], scope.call.secret) or "", value)
    return value


def _plain(call: Call, field: Field, value: Any) -> Any:
    if field.type == "boolean":
        return bool(value)
    if value is False or value is None:
        return None
    if field.type == "html":
        return html2plaintext(value) or None
    if field.type in TEXT_TYPES:
        return value or None
    if field.type == "datetime":
        return moment(call, datetime.fromisoformat(value) if isinstance(value, str) else value)
    if field.type == "date":
        return str(value)
    if field.type in ("float", "monetary"):
        # Odoo's rounding leaves binary noise, as in 1234.5600000000002.
        return float(f"{value:.15g}")
    return value


def moment(call: Call, stored: datetime) -> str:
    """A time from the database, in the agent's time zone."""
    return stored.replace(tzinfo=UTC).astimezone(call.timezone).isoformat(timespec="seconds")


def _related_names(scope: Scope, stored: list[Json], names: Sequence[str]) -> dict[str, Names]:
    wanted: defaultdict[str, set[int]] = defaultdict(set)
    for name in names:
        field = scope.model._fields[name]
        if field.relational and name not in scope.view.masks:
            ids = wanted[field.comodel_name]
            for source in stored:
                if value := source.get(name):
                    ids.update(value if field.type in LIST_TYPES else [value])
    return _masked_names(scope.call, wanted)


def record_names(call: Call, model: str, ids: Iterable[int]) -> Names:
    """The names of related records. One outside the agent's scope is left out."""
    return _masked_names(call, {model: set(ids)})[model]


def _masked_names(call: Call, wanted: Mapping[str, set[int]]) -> dict[str, Names]:
    names, scopes = labels.stored(call, wanted)
    for model, scope in scopes.items():
        field = scope.model._fields[scope.view.label]
        values = {key: _value(scope, field, name, {}) for key, name in names[model].items()}
        names[model] = {key: value and cut(value, MAX_LABEL) for key, value in values.items()}
    return names
