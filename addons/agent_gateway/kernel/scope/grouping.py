"""Counts and totals by group. What must be kept apart always lands in different groups."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from ..core import domain as grammar
from ..core.arguments import to_date, to_number
from ..core.canonical import Json
from ..core.domain import Condition, Domain
from ..core.errors import Refusal, invalid
from ..core.text import quote
from ..orm import values
from ..orm.types import NUMBER_TYPES, TIME_TYPES
from . import apart, figures, filters, hand_over, rendering
from .figures import COUNT, PARTS, Group
from .scope import Scope

PERIODS = ("day", "week", "month", "quarter", "year")
MAX_GROUPS = 100_000
# Nearer to the calendar's ends, a week or a time zone would carry a day beyond them.
_FIRST_DAY, _LAST_DAY = "0001-01-09", "9999-12-30"


class Totals:
    """One request. Its names are checked and spelt as in a reply."""

    def __init__(self, scope: Scope, group_by: Sequence[str], measures: Sequence[str]) -> None:
        self.scope = scope
        self.separators: list[apart.Separator] = []
        self.keys = list(dict.fromkeys(_group_key(scope, spec) for spec in group_by))
        self.measures = [_measure(scope, spec) for spec in measures if spec.strip() != COUNT]

    def _figure(self, spec: str) -> str:
        """A measure that sorts or filters is shown too."""
        if spec.strip().lower() in (COUNT, "__count"):
            return COUNT
        self.measures.append(_measure(self.scope, spec))
        return self.measures[-1]

    def _sort_term(self, spec: str) -> str:
        named = [key for key in self.keys if spec in (key, key.split(":")[0])]
        return named[0] if named else self._figure(spec)

    def _condition(self, node: grammar.Node) -> grammar.Node:
        if not isinstance(node, Condition):
            return replace(node, operands=tuple(map(self._condition, node.operands)))
        call, spec = self.scope.call, self._figure(node.field)
        field = self.scope.model._fields.get(spec.split(":")[0]) if spec != COUNT else None
        if not (field and field.type in TIME_TYPES):
            return Condition(spec, node.operator, to_number(node.value, spec))
        if not node.value:
            raise invalid(f"having on {spec} needs a value.")
        kind = date if field.type == "date" else datetime
        if kind is datetime and values.is_day(node.value):
            return _on_a_day(
                spec, node.operator, *values.day_bounds(to_date(node.value, spec), call.timezone)
            )
        stored = values.coerce(call.env, field, node.value, call.timezone)
        return Condition(spec, node.operator, kind.fromisoformat(stored))

    def page(
        self, domain: Domain, having: Any, order: str | None, limit: int | None, offset: int
    ) -> Json:
        call = self.scope.call
        wanted = [self._condition(node) for node in figures.conditions(having)]
        terms = {self._sort_term(spec): way for spec, way in filters.sort_terms(order).items()}
        self.measures = list(dict.fromkeys(self.measures))
        self.separators = apart.separators(self.scope, [m.split(":")[0] for m in self.measures])
        groups = self._groups(domain)
        if any(one.field == COUNT for one in grammar.conditions(wanted)):
            self._count_together(groups)
        groups = [group for group in groups if all(map(group.meets, wanted))]
        shown = figures.in_order(groups, terms)[offset : offset + call.page_size(limit)]
        reply = {
            "groups": self._described(shown, self.keys),
            "returned": len(shown),
            "has_more": len(groups) > offset + len(shown),
            "total": len(groups),
        }
        overall = self._overall(groups)
        if self.measures and len(overall) < len(groups):
            reply["overall"] = self._described(overall[: call.page_size(None)], [])
        if len(overall) > 1 and (wanted or terms.keys() & set(self.measures)):
            kept = ", ".join(separator.key for separator in self.separators)
            call.remarks.notes.append(
                f"Groups differ in {kept}. Nothing was converted to compare them."
            )
        hand_over.total(self.scope, domain, self.keys, [m.split(":")[0] for m in self.measures])
        call.rows_read += len(shown)
        call.touched(self.scope.grant.model, [])
        self.scope.state_view()
        return reply

    def _count_together(self, groups: list[Group]) -> None:
        """A customer with one order in each of two currencies has two orders."""
        keys = [tuple(group[key] for key in self.keys) for group in groups]
        counts: Counter[tuple[Any, ...]] = Counter()
        for key, group in zip(keys, groups, strict=True):
            counts[key] += group.count
        for key, group in zip(keys, groups, strict=True):
            group.count_together = counts[key]
        if len(counts) < len(groups):
            kept = " and ".join(separator.key for separator in self.separators)
            note = (
                f"having compares the count of a group whatever its {kept}. Each row has its own."
            )
            self.scope.call.remarks.notes.append(note)

    def _groups(self, domain: Domain) -> list[Group]:
        """The database groups by the columns that decide a separator, and those are merged here."""
        splits = {name for one in self.separators for name in one.columns}.difference(self.keys)
        parts = list(dict.fromkeys(_parts(self.measures)))
        rows = self._read(domain, sorted(splits), ["__count", "id:min", *parts])
        if len(rows) > MAX_GROUPS:
            raise Refusal("too_large", f"That is over {MAX_GROUPS} groups. Narrow the domain.")
        first = len(self.keys) + len(splits)
        # sudo: only for the currency, unit or type of records in scope, which `apart` has checked.
        samples = self.scope.model.sudo().browse([row[first + 1] for row in rows if row[first]])
        kept = {
            r.id: {one.key: _separated(r, one) for one in self.separators}
            for r in samples
            if self.separators
        }
        nothing = dict.fromkeys(separator.key for separator in self.separators)
        merged: dict[tuple[Any, ...], Group] = {}
        for row in rows:
            keys = {key: self._key(key, value) for key, value in zip(self.keys, row, strict=False)}
            keys |= kept.get(row[first + 1], nothing)
            group = merged.setdefault(tuple(keys.values()), Group(keys))
            group.add(row[first], dict(zip(parts, row[first + 2 :], strict=True)))
        return list(merged.values())

    def _read(self, domain: Domain, splits: list[str], aggregates: list[str]) -> list[Any]:
        scope, limit = self.scope, MAX_GROUPS + 1
        try:
            return scope.totals(domain, [*self.keys, *splits], aggregates, limit=limit)
        except (ValueError, OverflowError):
            if not (dated := [key.split(":")[0] for key in self.keys if ":" in key]):
                raise
        terms = [term for n in dated for term in ((n, "<", _FIRST_DAY), (n, ">", _LAST_DAY))]
        ends = [*["|"] * (len(terms) - 1), *terms]
        days = [f"{key.split(':')[0]}:day" if ":" in key else key for key in self.keys]
        inner = [*domain, ("id", "not in", scope.query(ends))]
        in_utc = Scope(scope.call, scope.grant)
        in_utc.model = scope.model.with_context(tz="UTC")
        return [
            *scope.totals(inner, [*self.keys, *splits], aggregates, limit=limit),
            *in_utc.totals([*domain, *ends], [*days, *splits], aggregates, limit=limit),
        ]

    def _key(self, key: str, value: Any) -> Any:
        if ":" in key:
            return period(value, key.split(":")[1])
        return None if value is False and self.scope.model._fields[key].type != "boolean" else value

    def _overall(self, groups: Iterable[Group]) -> list[Group]:
        merged: dict[tuple[Any, ...], Group] = {}
        for group in groups:
            keys = {separator.key: group[separator.key] for separator in self.separators}
            merged.setdefault(tuple(keys.values()), Group(keys)).add(group.count, group.parts)
        return list(merged.values())

    def _described(self, groups: list[Group], keys: list[str]) -> list[Json]:
        scope, call = self.scope, self.scope.call
        named = {one.key: one.last.comodel_name for one in self.separators if one.last.relational}
        others = [separator.key for separator in self.separators if separator.key not in named]
        plain = list(dict.fromkeys(key for key in (*keys, *others) if ":" not in key))
        rows = rendering.rows(scope, [{"id": None, **group.keys} for group in groups], plain)
        names = {
            key: rendering.record_names(call, model, filter(None, (group[key] for group in groups)))
            for key, model in named.items()
        }
        for row, group in zip(rows, groups, strict=True):
            del row["id"]
            row |= {key: group[key] for key in keys if ":" in key}
            row |= {key: names[key].get(group[key]) for key in named}
            row |= {spec: self._shown(group[spec]) for spec in (COUNT, *self.measures)}
        return rows

    def _shown(self, figure: Any) -> Any:
        if isinstance(figure, datetime):
            return rendering.moment(self.scope.call, figure)
        return figure.isoformat() if isinstance(figure, date) else figure


def _on_a_day(spec: str, operator: str, start: str, end: str) -> grammar.Node:
    before, after = (Condition(spec, "<", datetime.fromisoformat(one)) for one in (start, end))
    since, past = (replace(one, operator=">=") for one in (before, after))
    spans: dict[str, grammar.Node] = {
        "=": grammar.Junction("&", (since, after)),
        "!=": grammar.Junction("|", (before, past)),
    }
    return {**spans, "<": before, "<=": after, ">": past, ">=": since}[operator]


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


def _measure(scope: Scope, spec: str) -> str:
    name, _, function = spec.strip().partition(":")
    kind = filters.column(scope, name, "be measured").type
    offered = ("min", "max") if kind in TIME_TYPES else PARTS if kind in NUMBER_TYPES else ()
    if name == "id" or function.lower() not in offered:
        raise invalid(
            f"{quote(spec)}: a measure is a numeric field, a colon and one of {', '.join(PARTS)},"
            " or a date with min or max. Every group has its count already."
        )
    return f"{name}:{function.lower()}"


def _parts(measures: Iterable[str]) -> Iterable[str]:
    pairs = (spec.split(":") for spec in measures)
    return (f"{name}:{part}" for name, function in pairs for part in PARTS[function])


def _stored(value: Any) -> Any:
    return value.id if hasattr(value, "_ids") else value


def _separated(record: Any, separator: apart.Separator) -> Any:
    for name in separator.path.split("."):
        record = record[name]
    return _stored(record) or None


def period(start: date | None, unit: str) -> str | None:
    """A period by its first day: 2027-03-10, 2027-03-08/2027-03-14, 2027-03, 2027-Q1, 2027."""
    if not start:
        return None
    day = date(start.year, start.month, start.day)
    if unit == "week":
        return f"{day}/{day + min(timedelta(days=6), date.max - day)}"
    if unit == "quarter":
        return f"{day.year:04}-Q{(day.month + 2) // 3}"
    return day.isoformat()[: {"day": 10, "month": 7, "year": 4}[unit]]
