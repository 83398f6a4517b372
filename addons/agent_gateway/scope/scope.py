"""A model as a tool reaches it: within bounds, and with its values masked."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from odoo.tools import escape_psql

from ..core.canonical import Json
from ..core.domain import Domain
from ..core.errors import Refusal
from ..orm.types import Records
from ..policy.grants import rule_domain
from . import rendering
from .bounds import Bounds


class Scope(Bounds):
    def matching(self, query: str | None, names: Sequence[str]) -> Domain:
        """A domain for records that hold ``query`` in one of the fields that the agent sees."""
        if not query:
            return []
        searched = [name for name in names if self.shows(name)]
        if not searched:
            message = f"{self.grant.model} cannot be searched by text: those fields are masked."
            raise Refusal("policy_denied", message)
        pattern = escape_psql(query.strip())
        return ["|"] * (len(searched) - 1) + [(name, "ilike", pattern) for name in searched]

    def among(self, ids: Iterable[int]) -> Records:
        """Those of these records that are in scope."""
        wanted = sorted(set(ids))
        return self.search([("id", "in", wanted)]) if wanted else self.model.browse()

    def redacting(self, names: Iterable[str]) -> "Scope":
        """The same scope, with further fields hidden."""
        grant, masks = self.grant, dict.fromkeys(names, "redact")
        hidden = grant.hidden.union(masks)
        return Scope(self.call, replace(grant, masks={**grant.masks, **masks}, hidden=hidden))

    def with_archived(self) -> "Scope":
        """The same scope, archived records included: documents outlive what they name."""
        written, zone = self.call.written_domain(self.grant.model), self.call.timezone.zone
        wider = Scope(self.call, replace(self.grant, domain=rule_domain(self.model, written, zone)))
        wider.model = wider.model.with_context(active_test=False)
        return wider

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
        return {name: rows, "returned": len(rows), "has_more": len(found) > size}

    def _kept(self, fields: Sequence[str] | None) -> list[str]:
        if fields is None:
            return self.readable
        return [name for name in dict.fromkeys(fields) if name in self.readable]

    def _fetched(self, names: list[str]) -> list[str]:
        return list(dict.fromkeys([*names, *rendering.currency_fields(self, names).values()]))

    def _rows(self, stored: list[Json], names: list[str]) -> list[Json]:
        self.call.returned(self.grant.model, [row["id"] for row in stored])
        return rendering.rows(self, stored, names)
