"""Stored values as an agent gets them: masked, labelled, bounded, and in JSON's types."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timezone
from typing import Any

from ..core.canonical import Json
from ..core.markup import plain_text
from ..core.masks import ADDRESS, mask
from ..core.text import cut
from ..orm.twins import ADDRESS_HOLDERS
from ..orm.types import LIST_TYPES, TEXT_TYPES, Field, Records
from ..policy import meaning
from . import free_text, labels, properties
from .access import Access
from .bounds import Bounds, naming_bounds
from .labels import Names

MAX_TEXT = 2000
MAX_LABEL = 200
MAX_RELATED = 50


def rows(scope: Bounds, stored: list[Json], names: Sequence[str]) -> list[Json]:
    """Render rows in the format of ``read(load=None)``, and note them for the audit."""
    note(scope, [source["id"] for source in stored], names)
    return unnoted(scope, stored, names)


def note(scope: Bounds, ids: Iterable[int | None], names: Sequence[str]) -> None:
    scope.call.subjects.show(scope.grant.model, ids, names, scope.grant.masks)


def unnoted(scope: Bounds, stored: list[Json], names: Sequence[str]) -> list[Json]:
    """For rows of which only some will be in the reply. The caller notes those."""
    model_fields = scope.model._fields
    currencies = currency_fields(scope, names)
    related = _related_names(scope, stored, [*names, *currencies.values()])
    result, ids = [], [source["id"] for source in stored if source["id"]]
    for source in stored:
        record = scope.model.browse(source["id"]).with_prefetch(ids)
        row: Json = {"id": source["id"]}
        for name in names:
            value = _value(scope, model_fields[name], source[name], related)
            limit = MAX_TEXT if isinstance(value, str) else MAX_RELATED
            if isinstance(value, str | list) and len(value) > limit:
                row.setdefault("truncated", []).append(name)
            if name not in scope.grant.masks:  # It comes before the cut, which would spoil a shape.
                value = _by_shape(scope.call, model_fields[name], value, record)
            row[name] = value[:limit] if isinstance(value, str | list) else value
            if (
                model_fields[name].type == "properties"
                and scope.shows(name)
                and properties.has_links(source[name])
            ):
                row.setdefault("truncated", []).append(name)
        if source.get(scope.model._active_name) is False and scope.archive_flag and source["id"]:
            row["archived"] = True
        for key, name in currencies.items():
            if name in source:
                row[key] = related["res.currency"].get(source[name])
        result.append(row)
    return result


def currency_fields(scope: Bounds, names: Iterable[str]) -> dict[str, str]:
    """For the amounts among ``names``: the key that states their currency, and its source."""
    found: dict[str, str] = {}
    for name in names:
        field = scope.model._fields[name]
        if field.type == "monetary" and name not in scope.grant.masks:
            source = field.get_currency_field(scope.model)
            if scope.can_filter(source) and found.setdefault("currency", source) != source:
                found[f"{name}_currency"] = source
    return found


def _value(scope: Bounds, field: Field, stored: Any, related: dict[str, Names]) -> Any:
    value = _plain(scope.call, field, stored)
    if field.name in scope.grant.masks:
        return mask(scope.grant.masks[field.name], value, scope.call.secret)
    if value is None:
        return None
    if field.type == "many2one":
        return link(scope.call, field.comodel_name, value, related[field.comodel_name])
    if field.type == "reference":
        model, record_id = _target(value)
        return {"model": model, **link(scope.call, model, record_id, related.get(model, {}))}
    if field.type == "selection":
        label = scope.call.selection_labels(field).get(value, value)
        scope.call.remarks.label(field.model_name, field.name, str(value), str(label))
    if field.type in LIST_TYPES:
        known = related[field.comodel_name]
        return [link(scope.call, field.comodel_name, i, known) for i in sorted(value) if i in known]
    if scope.grant.hides_addresses and field.name in ADDRESS_HOLDERS:
        strategy = scope.grant.masks.get("email", "redact")
        return ADDRESS.sub(lambda found: mask(strategy, found[0], scope.call.secret) or "", value)
    return value


def _by_shape(call: Access, field: Field, value: Any, record: Records) -> Any:
    if field.type == "properties" and value:
        texts = {key: one for key, one in value.items() if isinstance(one, str)}
        return value | {k: free_text.hide(call, v, record, is_short=True) for k, v in texts.items()}
    if not (value and free_text.is_free(field)):
        return value
    return free_text.hide(call, value, record, is_short=field.type == "char", end=MAX_TEXT)


def link(call: Access, model: str, record_id: int, names: Names) -> Json:
    """A related record, given what ``record_names`` found."""
    mark = {"archived": True} if (model, record_id) in call.remarks.archived else {}
    return {"id": record_id, "name": names.get(record_id), **mark}


def _target(reference: str) -> tuple[str, int]:
    model, _, record_id = reference.partition(",")
    return model, int(record_id)


def _plain(call: Access, field: Field, value: Any) -> Any:
    if field.type == "boolean":
        return bool(value)
    if value is False or value is None:
        return None
    if field.type == "properties":
        return properties.scalars(value, lambda time: moment(call, time))
    if field.type == "html":
        return plain_text(value) or None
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


def moment(call: Access, stored: datetime) -> str:
    """A time from the database, in the agent's time zone."""
    aware = stored.replace(tzinfo=timezone.utc)
    with contextlib.suppress(OverflowError):  # It may lie outside the calendar there.
        aware = aware.astimezone(call.timezone)
    return aware.isoformat(timespec="seconds")


def _related_names(scope: Bounds, stored: list[Json], names: Sequence[str]) -> dict[str, Names]:
    wanted: defaultdict[str, set[int]] = defaultdict(set)
    for name in names:
        field = scope.model._fields[name]
        if field.relational and name not in scope.grant.masks:
            ids = wanted[field.comodel_name]
            for source in stored:
                if value := source.get(name):
                    ids.update(value if field.type in LIST_TYPES else [value])
        elif field.type == "reference" and name not in scope.grant.masks:
            for model, record_id in (_target(row[name]) for row in stored if row.get(name)):
                wanted[model].add(record_id)
    return _names(scope.call, wanted)


def record_names(call: Access, model: str, ids: Iterable[int]) -> Names:
    """The names of related records. One outside the agent's scope is left out."""
    return _names(call, {model: set(ids)})[model]


def _names(call: Access, wanted: Mapping[str, set[int]]) -> dict[str, Names]:
    names, masking = labels.stored(call, wanted)
    for model, bounds in masking.items():
        field = bounds.model._fields[bounds.grant.label]
        masked = {key: _value(bounds, field, name, {}) for key, name in names[model].items()}
        names[model] = {
            key: name and cut(_by_shape(call, field, name, bounds.model), MAX_LABEL)
            for key, name in masked.items()
        }
        if bounds.shows(field.name):
            _add_code_and_variant(bounds, names[model])
        note(bounds, names[model], [field.name])
    for model in names.keys() - masking.keys():
        call.subjects.show(model, (key for key, name in names[model].items() if name), ["name"])
    return names


def _add_code_and_variant(bounds: Bounds, names: Names) -> None:
    """As in "[D-1] Desk (Steel)". The code must be readable, and the variant not hidden."""
    profile = meaning.profile(bounds.model)
    code = [profile.code] if profile.code and bounds.shows(profile.code) else []
    variant = [profile.variant] if profile.variant and bounds.can_filter(profile.variant) else []
    if variant and not naming_bounds(bounds.call, bounds.model._fields[variant[0]].comodel_name):
        variant = []
    if not (names and (code or variant)):
        return
    stored = bounds.stored([("id", "in", list(names))], [*code, *variant])
    for row in rows(bounds, stored, [*code, *variant]):
        values = ", ".join(one["name"] for one in row.get(profile.variant, ()) if one["name"])
        before = f"[{row[profile.code]}] " if row.get(profile.code) else ""
        names[row["id"]] = f"{before}{names[row['id']]}{f' ({values})' if values else ''}"


def renamed(row: Json, keys: Mapping[str, str]) -> Json:
    """A row with its fields under their keys in a reply."""
    if "truncated" in row:
        row["truncated"] = [keys.get(name, name) for name in row["truncated"]]
    return {keys.get(name, name): value for name, value in row.items()}
