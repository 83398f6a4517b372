"""The values of a list that deserve a second look. Only what its reader may see is compared."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from ..kernel import compat
from ..kernel.approval import selection
from ..kernel.core import phones
from ..kernel.executor.plan import Entry
from ..kernel.executor.sections import Caution, Section, name_of, url_of
from ..kernel.orm.types import NUMBER_TYPES, Env, Field, Records
from ..kernel.policy import meaning

MOST = 0.75
"""The share of rows that makes something the usual."""
FEWEST = 4
"""Fewer rows than this have no usual."""
FAR = 10
"""A figure this many times the median, or that part of it, is unlike the rest."""

_T = TypeVar("_T", bound=Hashable)
Found = Iterator[tuple[int, Caution]]


def of(env: Env, diff: Sequence[Entry], sections: Sequence[Section]) -> dict[int, list[Caution]]:
    """By row."""
    columns: defaultdict[tuple[str, str], dict[int, Any]] = defaultdict(dict)
    for number, (entry, section) in enumerate(zip(diff, sections, strict=True), 1):
        for row in (row for row in section.rows if not row.hidden and row.name):
            columns[entry["model"], row.name][number] = entry["changes"][row.name]["to"]
    found: defaultdict[int, list[Caution]] = defaultdict(list)
    for (model, name), values in columns.items():
        column = _Column(env[model], name, values, {n: diff[n - 1]["id"] for n in values})
        for number, caution in column.oddities():
            found[number].append(caution)
    kinds = {n: (e["model"], bool(e["id"]), *sorted(e["changes"])) for n, e in enumerate(diff, 1)}
    for number in _unusual(kinds):
        found[number].append(Caution(env._("It changes something else than the other rows.")))
    return found


def _usual(values: Mapping[int, _T]) -> list[_T]:
    """What most rows have, if they agree."""
    counts = Counter(values.values()).most_common(1) if len(values) >= FEWEST else []
    return [value for value, count in counts if count >= MOST * len(values)]


def _unusual(values: Mapping[int, Hashable]) -> list[int]:
    usual = _usual(values)
    return [row for row, value in values.items() if usual and value not in usual]


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number)


class _Column:
    """The new values of one field, by row."""

    def __init__(
        self, model: Records, name: str, values: dict[int, Any], ids: dict[int, int | None]
    ) -> None:
        self.env, self.model, self.values, self.ids = model.env, model, values, ids
        self.field: Field = model._fields[name]
        self.given = {row: value for row, value in values.items() if value}
        self.is_phone = self.field.type == "char" and phones.is_phone_field(name)
        self.identifies = self.is_phone or name in meaning.profile(model).identity

    def oddities(self) -> Found:
        env, label = self.env, self.field._description_string(self.env)
        unlike = Caution(env._("%s is unlike that of the other rows.", label))
        odd = {*_unusual({row: str(value) for row, value in self.values.items()})}
        if self.field.type in NUMBER_TYPES:
            odd.update(self._far_off())
        elif _usual({row: bool(value) for row, value in self.values.items()}) == [True]:
            odd.update(self.values.keys() - self.given.keys())
        if self.is_phone:
            abroad = self._from_another_country()
            yield from ((row, Caution(env._("A number from another country."))) for row in abroad)
            odd.update(self._of_another_length())
            odd.difference_update(abroad)
        if self.field.type == "char":
            yield from self._shared(label)
            yield from self._held_elsewhere(label)
        yield from ((row, unlike) for row in odd)

    def _far_off(self) -> list[int]:
        sizes = {row: abs(value or 0) for row, value in self.values.items()}
        median = statistics.median(sizes.values()) if len(sizes) >= FEWEST else 0
        return [row for row, n in sizes.items() if median and not median / FAR < n < median * FAR]

    def _shared(self, label: str) -> Found:
        """One value for several records, where each would be expected to have its own."""
        holders: defaultdict[str, list[int]] = defaultdict(list)
        for row, value in self.given.items():
            key = _digits(value)[-9:] if self.is_phone else " ".join(value.casefold().split())
            holders[key].append(row)
        mostly_distinct = len(self.given) >= FEWEST and len(holders) >= MOST * len(self.given)
        for rows in holders.values() if self.identifies or mostly_distinct else ():
            for row in rows if len(rows) > 1 else ():
                others = selection.listed([other for other in rows[:6] if other != row][:5])
                text = self.env._(
                    "The same %(field)s as in row %(rows)s.", field=label, rows=others
                )
                yield row, Caution(text)

    def _held_elsewhere(self, label: str) -> Found:
        """A new record's duplicates are found with more care, by ``duplicates.py``."""
        name, written = self.field.name, {n: v for n, v in self.given.items() if self.ids[n]}
        if not (written and self.identifies and self.field.store):
            return
        own = [self.ids[row] for row in written]
        others = [(name, "in", list(written.values())), ("id", "not in", own)]
        holders = self.model.search_fetch(others, [name], limit=10 * len(own)).grouped(name)
        for row, value in written.items():
            if other := holders.get(value, self.model)[:1]:
                names = {"field": label, "record": name_of(other)}
                text = self.env._("%(record)s has this %(field)s already.", **names)
                yield row, Caution(text, url_of(other))

    def _from_another_country(self) -> list[int]:
        """Another than the record's own, or than that of most rows where it has none."""
        codes = {row: code for row, n in self.given.items() if (code := phones.country_code(n))}
        usual, homes = _usual({row: codes.get(row) for row in self.given}), self._home_codes()
        if usual == [None]:  # Most are national numbers.
            usual = [str(self.env.company.country_id.phone_code)]
        expected = {row: [homes[row]] if row in homes else usual for row in codes}
        return [
            row
            for row, code in codes.items()
            # Odoo gives some countries an area code too, as in 1876.
            if expected[row] and not any(str(home).startswith(code) for home in expected[row])
        ]

    def _home_codes(self) -> dict[int, str]:
        field = self.model._fields.get("country_id")
        if not (field and field.comodel_name == "res.country"):
            return {}
        ids = [record_id for record_id in self.ids.values() if record_id]
        records = self.model.browse(ids if compat.may_access_field(self.model, field) else [])
        codes = {record.id: record.country_id.phone_code for record in records}
        return {row: str(codes[i]) for row, i in self.ids.items() if codes.get(i)}

    def _of_another_length(self) -> list[int]:
        """Among the numbers of one country, as when a digit is lost."""
        lengths: defaultdict[str | None, dict[int, int]] = defaultdict(dict)
        for row, number in self.given.items():
            lengths[phones.country_code(number)][row] = len(_digits(number))
        return [row for same in lengths.values() for row in _unusual(same)]
