"""Counts and totals by group. Amounts in different currencies always land in different groups."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from ..core.canonical import Json
from ..core.domain import Domain
from ..core.errors import Refusal, invalid
from ..core.text import quote
from ..orm.conditions import is_column
from ..orm.types import NUMBER_TYPES, TIME_TYPES
from . import filters, rendering
from .scope import Scope

PERIODS = ("day", "week", "month", "quarter", "year")
FUNCTIONS = ("sum", "avg", "min", "max")
MAX_GROUPS = 5000
# Odoo keeps unit prices and some totals in plain floats.
_MONEY = re.compile("price|amount|cost|revenue|total|margin")
_PARTS = ("sum", "count", "min", "max")


@dataclass
class _Total:
    sum: float = 0
    count: int = 0
    min: float | None = None
    max: float | None = None

    def add(self, total: float, count: int, low: float, high: float) -> None:
        if count:
            self.sum += total
            self.count += count
            self.min = low if self.min is None else min(self.min, low)
            self.max = high if self.max is None else max(self.max, high)

    def get(self, function: str) -> float | None:
        if function == "avg":
            value = self.sum / self.count if self.count else None
        else:
            value = getattr(self, function)
        return round(value, 6) if value is not None else None


def aggregate(
    scope: Scope, domain: Domain, group_by: Sequence[str], measures: Sequence[str]
) -> Json:
    keys = list(dict.fromkeys(_group_key(scope, spec) for spec in group_by))
    wanted = [_measure(scope, spec) for spec in measures]
    numbers = list(dict.fromkeys(name for name, _ in wanted))
    currency = _currency_field(scope, numbers)
    splits = [name for name in _currency_columns(scope, currency) if name not in keys]
    size = scope.call.page_size(None)

    rows = scope.model._read_group(
        scope.domain(domain, [key.split(":")[0] for key in keys]),
        groupby=[*keys, *splits],
        aggregates=["__count", "id:min", *(f"{n}:{part}" for n in numbers for part in _PARTS)],
        limit=MAX_GROUPS,
    )
    first = len(keys) + len(splits)
    samples = scope.model.browse([row[first + 1] for row in rows if row[first]])
    currency_of = {r.id: r[currency].id for r in samples} if currency else {}
    merged: dict[tuple[Any, ...], tuple[_Total, dict[str, _Total]]] = {}
    for row in rows:
        key = (*map(_stored, row[: len(keys)]), currency_of.get(row[first + 1]))
        count, totals = merged.setdefault(key, (_Total(), {name: _Total() for name in numbers}))
        count.count += row[first]
        for position, name in enumerate(numbers):
            start = first + 2 + position * len(_PARTS)
            totals[name].add(*row[start : start + len(_PARTS)])

    shown = list(merged.items())[:size]
    cut_at = tuple(map(_stored, rows[-1][: len(keys)])) if len(rows) == MAX_GROUPS else None
    if splits and any(key[:-1] == cut_at for key, _ in shown):
        raise Refusal("too_large", "These amounts come from too many sources. Narrow the domain.")
    groups = _describe_keys(scope, keys, [key for key, _ in shown], with_currency=bool(currency))
    for group, (_, (count, totals)) in zip(groups, shown, strict=True):
        group["count"] = count.count
        group.update(
            {f"{name}:{function}": totals[name].get(function) for name, function in wanted}
        )
    scope.call.rows_read += len(groups)
    scope.call.touched(scope.grant.model, [])
    return {"groups": groups, "returned": len(groups), "has_more": len(merged) > size}


def _group_key(scope: Scope, spec: str) -> str:
    name, _, period = spec.strip().partition(":")
    field = filters.column(scope, name, "group")
    if field.type in ("text", "html") or name == "id":
        raise invalid(f"{name} cannot group. Use a relation, a choice, a date or a short text.")
    if field.type in TIME_TYPES and period.lower() in ("", *PERIODS):
        return f"{name}:{period.lower() or 'month'}"
    if period:
        raise invalid(
            f"{quote(spec)}: a period follows a date, and is one of {', '.join(PERIODS)}."
        )
    return name


def _measure(scope: Scope, spec: str) -> tuple[str, str]:
    name, _, function = spec.strip().partition(":")
    field = filters.column(scope, name, "be measured")
    if field.type not in NUMBER_TYPES or name == "id" or function.lower() not in FUNCTIONS:
        raise invalid(
            f"{quote(spec)}: a measure is a numeric field, a colon and one of"
            f" {', '.join(FUNCTIONS)}. Every group has its count already."
        )
    return name, function.lower()


def _currency_field(scope: Scope, numbers: list[str]) -> str | None:
    found = set()
    for name in numbers:
        field = scope.model._fields[name]
        if field.type == "monetary":
            found.add(field.get_currency_field(scope.model))
        elif field.type == "float" and _MONEY.search(name) and "currency_id" in scope.model._fields:
            found.add("cost_currency_id" if name == "standard_price" else "currency_id")
    if len(found) > 1:
        raise invalid("These measures have different currency fields. Ask for them separately.")
    if found and not scope.can_filter(*found):
        raise Refusal(
            "policy_denied", "These amounts cannot be totalled: their currency is hidden."
        )
    return found.pop() if found else None


def _currency_columns(scope: Scope, currency: str | None) -> list[str]:
    """The columns that decide the currency: itself, or those that it is computed from."""
    model = scope.model
    if currency is None or model._fields[currency].store:
        return [currency] if currency else []
    field = model._fields[currency].base_field  # A variant has its template's fields too.
    sources = {path.split(".")[0] for path in model.pool.field_depends[field]}
    sources = sources or {"company_id"} & set(model._fields)
    if not all(is_column(model._fields[name], lists=False) for name in sources):
        raise invalid("These amounts cannot be totalled: their currency is not stored.")
    return sorted(sources)


def _stored(value: Any) -> Any:
    return value.id if hasattr(value, "_ids") else value


def _describe_keys(
    scope: Scope, keys: list[str], groups: list[tuple[Any, ...]], *, with_currency: bool
) -> list[Json]:
    plain = [key for key in keys if ":" not in key]
    stored = [{"id": None, **dict(zip(keys, group, strict=False))} for group in groups]
    described = rendering.rows(scope, stored, plain)
    currencies = rendering.record_names(
        scope.call, "res.currency", {g[-1] for g in groups if g[-1]}
    )
    for row, source, group in zip(described, stored, groups, strict=True):
        del row["id"]
        row.update({key: period(source[key], key.split(":")[1]) for key in keys if ":" in key})
        if with_currency:
            row["currency"] = currencies.get(group[-1])
    return described


def period(start: date | None, unit: str) -> str | None:
    """A period by its first day: 2027-03-10, 2027-03-08/2027-03-14, 2027-03, 2027-Q1, 2027."""
    if not start:
        return None
    if unit == "week":
        return f"{start:%Y-%m-%d}/{start + timedelta(days=6):%Y-%m-%d}"
    if unit == "quarter":
        return f"{start.year}-Q{(start.month + 2) // 3}"
    return start.strftime({"day": "%Y-%m-%d", "month": "%Y-%m", "year": "%Y"}[unit])
