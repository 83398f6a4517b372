"""The records that resemble new ones. One pass over the model serves a whole list of them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rapidfuzz import fuzz, process

from ..core import phones, words
from . import lookups, search
from .bounds import Bounds

SAME = 86
"""Two names are one from this score on, out of 100."""
MAX_FOUND = 3
_ROWS_AT_ONCE = 20_000
_LAST_DIGITS = 6
_LEADING_DIGITS = re.compile(r"\+?([0-9]*)")
_BETWEEN_ADDRESSES = str.maketrans("<>,;", "    ")


def find(
    scope: Bounds, label: str, wanted: Mapping[str, Sequence[str]]
) -> dict[tuple[str, str], list[int]]:
    """The ids, by field and wanted value. The field ``label`` need only be nearly the same.

    The caller has made sure that the agent may see or look up each of these fields.
    """
    scores: defaultdict[str, dict[int, float]] = defaultdict(dict)
    holders: dict[str, dict[str, list[int]]] = {
        name: {key: [] for text in texts for key in _keys(name, text)}
        for name, texts in wanted.items()
        if name != label
    }
    for ids, columns in _batches(scope, label, list(wanted)):
        if label in wanted:
            for text, place, score in _near(wanted[label], columns[label]):
                scores[text][ids[place]] = max(score, scores[text].get(ids[place], 0))
        for name, by_key in holders.items():
            for record_id, text in zip(ids, columns[name], strict=True):
                for key in _keys(name, text) if text else ():
                    if key in by_key:
                        by_key[key].append(record_id)
    found = {
        (label, text): sorted(own, key=lambda one: (-own[one], one))[:MAX_FOUND]
        for text, own in scores.items()
    }
    for name, by_key in holders.items():
        for text in wanted[name]:
            found[name, text] = _equal(scope, name, text, by_key)
    return found


def _batches(
    scope: Bounds, label: str, names: list[str]
) -> Iterator[tuple[Sequence[int], dict[str, Sequence[Any]]]]:
    """Ids and columns of all records in scope, a part at a time, so that memory stays flat."""
    last = 0
    while names:
        query = scope.query([("id", ">", last)])
        own = scope.column("id", query)
        query.order, query.limit = own, _ROWS_AT_ONCE
        read = (
            search.without_addresses(scope, n, query) if n == label else scope.column(n, query)
            for n in names
        )
        # Raw query: Odoo's own, with its access rules. No value of it reaches a reply.
        if not (rows := scope.model.env.execute_query(query.select(own, *read))):
            return
        ids, *columns = zip(*rows, strict=True)
        yield ids, dict(zip(names, columns, strict=True))
        if len(rows) < _ROWS_AT_ONCE:
            return
        last = ids[-1]


def _near(wanted: Sequence[str], held: Sequence[str | None]) -> Iterator[tuple[str, int, float]]:
    """Each wanted name with the place and score of those like it, in any order of their words."""
    asked, known = (
        [words.fold((name or "")[:200]).split() for name in names] for names in (wanted, held)
    )
    for order in (list, sorted):
        choices = ["".join(order(parts)) for parts in known]
        for text, parts in zip(wanted, asked, strict=True):
            best = process.extract(
                "".join(order(parts)),
                choices,
                scorer=fuzz.ratio,
                processor=None,
                score_cutoff=SAME,
                limit=MAX_FOUND,
            )
            yield from ((text, place, score) for _, score, place in best if parts)


def _keys(name: str, text: str) -> list[str]:
    """Any two values that ``lookups.equals`` takes for one have a key in common."""
    if phones.is_phone_field(name):
        digits = _LEADING_DIGITS.findall(phones.bare(text))[0]
        return [digits[-_LAST_DIGITS:].lstrip("0")]
    return text.lower().translate(_BETWEEN_ADDRESSES).split() if "@" in text else [words.fold(text)]


def _equal(scope: Bounds, name: str, text: str, holders: Mapping[str, list[int]]) -> list[int]:
    if not (ids := [one for key in _keys(name, text) for one in holders[key]]):
        return []
    query = scope.everything()
    query.add_where(lookups.equals(scope, name, text, query))
    return list(scope.search([("id", "in", ids), ("id", "in", query)], limit=MAX_FOUND).ids)
