"""A long list of changes made readable: like ones together, and the unusual ones first."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from ..kernel.core.text import cut
from ..kernel.executor.sections import Section
from ..kernel.orm.types import Env

SHORT = 8
"""Up to this many sections are shown as they come."""
FEW = 3
"""Up to this many like sections are unusual."""


@dataclass(frozen=True)
class Bundle:
    title: str
    sections: list[Section]
    is_open: bool


def of(env: Env, sections: list[Section]) -> list[Bundle]:
    if len(sections) <= SHORT:
        return []
    alike: defaultdict[Hashable, list[Section]] = defaultdict(list)
    for one in sections:
        rows = frozenset((row.label, _is_emptied(one, n)) for n, row in enumerate(one.rows))
        alike[one.kind, one.is_new, rows, _is_flagged(one)].append(one)
    found = [_bundle(env, some) for group in alike.values() for some in _by_usual_values(group)]
    return sorted(found, key=lambda one: (not _is_flagged(one.sections[0]), len(one.sections)))


def _is_flagged(section: Section) -> bool:
    return any(row.warning for row in section.rows)


def _is_emptied(section: Section, place: int) -> bool:
    return bool(section.rows[place].old and not section.rows[place].new)


def _by_usual_values(group: list[Section]) -> list[list[Section]]:
    """Where nearly all get the same value in a field, those that get another stand apart."""
    counts = Counter((row.label, row.new) for one in group for row in one.rows)
    usual = {value for value, count in counts.items() if count >= 0.75 * len(group)}
    split: dict[bool, list[Section]] = {True: [], False: []}
    for one in group:
        split[usual <= {(row.label, row.new) for row in one.rows}].append(one)
    return [some for some in split.values() if some]


def _bundle(env: Env, sections: list[Section]) -> Bundle:
    first, parts = sections[0], []
    for row in first.rows:
        values = {own.new for one in sections for own in one.rows if own.label == row.label}
        value = cut(row.new or env._("empty"), 40)
        parts.append(f"{row.label} → {value}" if len(values) == 1 and not row.hidden else row.label)
    names = {"kind": first.kind, "count": len(sections), "fields": ", ".join(parts)}
    title = (
        env._("%(kind)s, %(count)s new: %(fields)s", **names)
        if first.is_new
        else env._("%(kind)s, %(count)s changed: %(fields)s", **names)
    )
    return Bundle(title, sections, is_open=len(sections) <= FEW or _is_flagged(first))
