"""A model as a tool reaches it: within bounds, and with its values masked."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ..core.canonical import Json
from ..core.domain import Domain
from ..core.errors import invalid
from ..orm.conditions import between
from ..orm.types import Records
from ..orm.values import day_bounds
from . import hand_over, rendering, search
from .bounds import Bounds


class Scope(Bounds):
    def matching(self, query: str | None, names: Sequence[str]) -> Domain:
        """A domain for records that hold each word of ``query`` in fields that the agent sees."""
        return search.matching(self, query, names)

    def as_readable(self) -> "Scope":
        """With the archived records, if the rule lets the agent ask for those."""
        return self.with_archived() if self.grant.archived else self

    def among(self, ids: Iterable[int]) -> Records:
        """Those of these records that are in scope."""
        wanted = sorted(set(ids))
        return self.search([("id", "in", wanted)]) if wanted else self.model.browse()

    def during(self, name: str, first: str | None, last: str | None) -> Domain:
        """A domain for the days from ``first`` to ``last``, in the agent's time zone."""
        if first and last and first > last:
            raise invalid("date_from lies after date_to.")
        domain: Domain = []
        for operator, day in ((">=", first), ("<=", last)):
            if day and self.model._fields[name].type == "date":
                domain.append((name, operator, day))
            elif day:
                domain += between(name, operator, *day_bounds(day, self.call.timezone))
        return domain

    def redacting(self, names: Iterable[str]) -> "Scope":
        """The same scope, with further fields hidden."""
        grant, masks = self.grant, dict.fromkeys(names, "redact")
        hidden, withheld = grant.hidden.union(masks), grant.withheld.union(masks)
        masks = {**grant.masks, **masks}
        return Scope(self.call, replace(grant, masks=masks, hidden=hidden, withheld=withheld))

    def masked(self, stored: list[Json], keys: Mapping[str, str]) -> list[Json]:
        """Plain values under this scope's masks and denials, by their keys in a reply."""
        names = [name for name in keys if stored and name in stored[0] and name in self.readable]
        return [rendering.renamed(row, keys) for row in rendering.rows(self, stored, names)]

    def read(self, records: Records, fields: Sequence[str] | None = None) -> list[Json]:
        """Rows for a reply, in the records' order, less what the policy hides."""
        names = self._kept(fields)
        stored = self.stored([("id", "in", records.ids)], self._fetched(names))
        found = {row["id"]: row for row in stored}
        return self._rows([found[i] for i in dict.fromkeys(records.ids) if i in found], names)

    def note_shown(self, ids: Iterable[int], names: Sequence[str]) -> None:
        """Tell the audit of records from whose fields a tool has worked out a part of its reply."""
        rendering.note(self, ids, names)

    def add_others(self, rows: list[Json], own: Iterable[str]) -> None:
        """For a tool that gets a record: add the fields that the rule lists besides its own."""
        if not (rows and (names := sorted(set(self.readable) - set(own)))):
            return
        by_id = {row["id"]: row for row in rows}
        stored = self.stored([("id", "in", list(by_id))], self._fetched(names))
        for other in rendering.rows(self, stored, names):
            row = by_id[other["id"]]
            if cut := other.pop("truncated", None):
                row.setdefault("truncated", []).extend(cut)
            row.update({name: value for name, value in other.items() if name not in row})

    def page(
        self,
        name: str,
        domain: Domain,
        *,
        fields: Sequence[str] | None = None,
        order: str = "id",
        limit: int | None = None,
        offset: int = 0,
    ) -> Json:
        """One page of rows under ``name``, with ``returned`` and ``has_more``."""
        names, size = self._kept(fields), self.call.page_size(limit)
        found = self.stored(
            domain, self._fetched(names), order=order, limit=size + 1, offset=offset
        )
        rows = self._rows(found[:size], names)
        self.state_view()
        if name == self.call.listed_key:
            ids = None if offset or len(found) > size else [row["id"] for row in found]
            hand_over.matches(self, domain, ids)
        return {name: rows, "returned": len(rows), "has_more": len(found) > size}

    def find(
        self,
        name: str,
        query: str | None,
        searched: Sequence[str],
        domain: Domain | None = None,
        *,
        fields: Sequence[str] | None = None,
        order: str = "id",
        limit: int | None = None,
        offset: int = 0,
    ) -> Json:
        """A page of a search. With no match it has ``did_you_mean`` and ``not_searched``."""
        wanted = [*(domain or ()), *self.matching(query, searched)]
        scopes = [self, self.with_archived()] if query and self.grant.archived else [self]
        for scope in scopes:
            page = scope.page(name, wanted, fields=fields, order=order, limit=limit, offset=offset)
            if page[name] or not query or (offset and scope.count(wanted, 1)):
                return page
        near = search.near(self, query or "", searched, domain or [])[: self.call.page_size(limit)]
        page["did_you_mean"] = self.read(self.model.browse(near), fields) if near else []
        self.call.touched(self.grant.model, near)
        masked = search.not_searched(self, query or "", searched)
        return {**page, "not_searched": masked} if masked else page

    def _kept(self, fields: Sequence[str] | None) -> list[str]:
        if fields is None:
            return self.readable
        return [name for name in dict.fromkeys(fields) if name in self.readable]

    def _fetched(self, names: list[str]) -> list[str]:
        flag = [self.archive_flag] if self.archive_flag and not self.grant.active else []
        currencies = rendering.currency_fields(self, names).values()
        return list(dict.fromkeys([*names, *currencies, *flag]))

    def _rows(self, stored: list[Json], names: list[str]) -> list[Json]:
        self.call.returned(self.grant.model, [row["id"] for row in stored])
        return rendering.rows(self, stored, names)


def rows_of(page: Json) -> list[Json]:
    """The rows of a search's page, or else its near matches."""
    return list(next(iter(page.values())) or page.get("did_you_mean", ()))


def rename_rows(page: Json, keys: Mapping[str, str]) -> list[Json]:
    """Put their fields under their keys in a reply, in place."""
    for row in rows_of(page):
        named = rendering.renamed(row, keys)
        row.clear()
        row.update(named)
    return rows_of(page)
