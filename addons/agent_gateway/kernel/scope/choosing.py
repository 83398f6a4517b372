"""From a name or a code to the one record that it means. Every tool chooses through here.

A whole name or code counts first, then whole words and numbers that only one record has. Anything
nearer or vaguer is only offered. The reply states each choice.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from odoo.tools import escape_psql

from .. import compat
from ..core import names
from ..core.canonical import Json
from ..core.domain import Domain
from ..core.errors import Refusal, invalid, not_in_policy
from ..core.masks import ADDRESS
from ..core.names import Fit, Name
from ..core.text import quote
from ..declarations.contacts import PARTNER
from ..orm.types import Records
from . import colleagues, rendering, search
from .access import Access
from .bounds import naming_bounds
from .scope import Scope

MAX_CANDIDATES = 10
MAX_CHOICES = 500
# What tells two records of one name apart.
_TELLING = ("parent_id", "partner_id", "project_id", "city")

Rows = Callable[[Records], list[Json]]


@dataclass(frozen=True)
class _Match:
    id: int
    fit: Fit
    is_live: bool
    name: str | None
    """As the agent may see it."""
    parent_id: int | None


def the_one(
    scope: Scope,
    given: Json,
    arguments: tuple[str, str],
    *,
    noun: str,
    exact: Sequence[str] = ("name",),
    searched: Sequence[str] = (),
    domain: Sequence[object] = (),
    usable: Sequence[object] = (),
    archived: bool = False,
    aliases: Callable[[str], Collection[int]] | None = None,
    rows: Rows | None = None,
) -> int:
    """The id that ``given`` holds under the first of ``arguments``, or names under the second.

    ``exact`` has the field of the name, then those of its codes. Without ``searched``, only a
    whole value of one of them names a record. ``searched`` may add a related record's name, and
    an email or a phone, which count only whole. A record outside ``domain`` does not exist here.
    One outside ``usable`` is refused, and so is an archived one unless ``archived`` is set: the
    name never passes on to another record. ``aliases`` gives the records that others call so.
    """
    record_id, text = map(given.get, arguments)
    if not text:
        if not record_id:
            raise invalid(f"{' or '.join(arguments)} is required.")
        return int(record_id)
    choice = _Choice(scope, text, noun, exact, searched, rows or (lambda r: scope.read(r, exact)))
    within = [*domain, *([("id", "=", record_id)] if record_id else [])]
    found = choice.matches(within, usable, aliases(text) if aliases else ())
    if not found and record_id:
        choice.anywhere.get(record_id)
        raise invalid(f"{' and '.join(arguments)} do not name the same {noun}. Give only one.")
    if not found:
        message = f"No {noun} of that name is available to this agent. Ask the user."
        raise choice.offering(message, [*domain, *usable])
    match = choice.only(found, arguments[0], [*domain, *usable], archived)
    if (
        usable
        and not choice.is_plain
        and not choice.anywhere.count([("id", "=", match.id), *usable], 1)
    ):
        raise choice.offering(f"What has that name is no {noun}. Ask the user.", [*domain, *usable])
    scope.call.remarks.chose(scope.grant.model, match.id, match.name, text, match.fit is Fit.WHOLE)
    return match.id


@dataclass
class _Choice:
    scope: Scope
    text: str
    noun: str
    exact: Sequence[str]
    searched: Sequence[str]
    rows: Rows
    is_plain: bool = False
    """Whether the first query found it, which asks only for live and usable records."""

    @property
    def anywhere(self) -> Scope:
        """With the archived records, unless the policy hides which those are."""
        return self.scope.with_archived() if self.scope.archive_flag else self.scope

    def matches(
        self, within: Domain, usable: Sequence[object], aliases: Collection[int]
    ) -> list[_Match]:
        scope, text = self.scope, self.text
        live = [(scope.archive_flag, "=", True)] if scope.archive_flag else []
        shown = [name for name in self.exact if scope.shows(name)]
        terms = [(name, "=ilike", escape_psql(text.strip())) for name in shown]
        whole = ["|"] * (len(terms) - 1) + terms if terms else [("id", "=", 0)]
        if not aliases and (found := self._whole(scope, [*within, *usable, *live, *whole])):
            self.is_plain = True
            return found
        known = search.by_whole_value(scope, text, self.searched)
        if known and (found := self._whole(scope, [*within, *known])):
            return found
        found = self._by_words(within) if self.searched else []
        found = found or self._whole(self.anywhere, [*within, *whole])
        if aliases:
            found += self._whole(self.anywhere, [*within, ("id", "in", list(aliases))])
        return list({one.id: one for one in sorted(found, key=lambda one: one.fit)}.values())

    def _fetched(self, scope: Scope) -> list[str]:
        parent = ["parent_id"] if scope.grant.model == PARTNER else []
        flag = [scope.archive_flag] if scope.archive_flag else []
        return [*(name for name in (*self.exact, *parent) if scope.shows(name)), *flag]

    def _whole(self, scope: Scope, domain: Domain) -> list[_Match]:
        stored = scope.stored(domain, self._fetched(scope), limit=MAX_CHOICES)
        return [self._match(row, Fit.WHOLE) for row in stored]

    def _by_words(self, within: Domain) -> list[_Match]:
        scope, label = self.anywhere, self.exact[0]
        codes = [name for name in self.exact[1:] if scope.shows(name)]
        related = [name for name in self.searched if "." in name]
        holding = search.holding(scope, names.patterns(self.text), [*self.exact, *related])
        links = [name.partition(".")[0] for name in related]
        wanted = dict.fromkeys([*self._fetched(scope), *filter(scope.shows, links)])
        stored = scope.stored([*within, *holding], list(wanted), limit=MAX_CHOICES + 1)
        variants, owners = search.related_names(scope, stored, related)
        found, hides_addresses = [], not scope.shows_whole(label)
        for row in stored:
            is_live = row.get(scope.archive_flag or "", True)
            # Of an archived contact only the name is known.
            is_known = is_live or scope.grant.model != PARTNER or scope.grant.archived
            name = Name(
                ADDRESS.sub("", row.get(label) or "") if hides_addresses else row.get(label) or "",
                [row[code] for code in codes if row[code] and is_known],
                variants.get(row["id"], ""),
                owners.get(row["id"], "") if is_known else "",
            )
            if fit := names.fit(self.text, name, plurals=scope.grant.model != PARTNER):
                found.append(self._match(row, fit, name.variant))
        if len(stored) > MAX_CHOICES:  # Those that were not fetched may fit as well or better.
            raise self._several(found or [self._match(row, Fit.PART) for row in stored], "id")
        return found

    def _match(self, row: Json, fit: Fit, variant: str = "") -> _Match:
        label, name = self.exact[0], None
        if row.get(label):
            name = rendering.unnoted(self.scope, [row], [label])[0][label]
        named = f"{name} ({variant})" if name and variant else name
        is_live = row.get(self.scope.archive_flag or "", True)
        return _Match(row["id"], fit, is_live, named, row.get("parent_id"))

    def only(self, found: list[_Match], argument: str, offered: Domain, archived: bool) -> _Match:
        """A live record beats an archived one that fits as well, and a company its contacts."""
        top = max((one.fit, one.is_live) for one in found)
        best = [one for one in found if (one.fit, one.is_live) == top]
        ids = {one.id for one in best}
        best = [one for one in best if one.parent_id not in ids]
        if not best[0].is_live:
            rivals = [one for one in found if one.is_live]
            if self.scope.grant.active and not archived:
                which = quote(best[0].name) if best[0].name else f"That {self.noun}"
                message = f"{which} is {self.scope.archived_word}. Tell the user."
                raise self.offering(message, offered)
            best += rivals
        if len(best) > 1:
            raise self._several(best, argument)
        rendering.note(self.scope, [best[0].id], self.exact[:1])
        return best[0]

    def _several(self, found: list[_Match], argument: str) -> Refusal:
        shown, word = found[:MAX_CANDIDATES], self.scope.archived_word
        gone = [
            {"id": one.id, "name": one.name, "archived": True} for one in shown if not one.is_live
        ]
        self.scope.call.rows_read += len(gone)
        rendering.note(self.scope, [one.id for one in shown if not one.is_live], self.exact[:1])
        live = self.scope.model.browse(one.id for one in shown if one.is_live)
        return Refusal(
            "ambiguous",
            f"Several {self.noun}s match{f', live or {word}' if gone else ''}."
            f" Ask the user which one, then pass its {argument}.",
            candidates=[*gone, *(self.rows(live) if live else ())],
            has_more=len(found) > MAX_CANDIDATES,
        )

    def offering(self, message: str, domain: Domain) -> Refusal:
        """A refusal with what the search that forgives finds for the text."""
        scope, text = self.scope, self.text
        fields = [n for n in self.searched or self.exact if "." in n or scope.shows(n)]
        near = search.near(scope, text, fields, domain)
        if len(near) < search.MAX_NEAR and any(map(scope.shows, fields)):
            near += scope.search(
                [*domain, *scope.matching(text, fields)], limit=search.MAX_NEAR
            ).ids
        offered = scope.model.browse(list(dict.fromkeys(near))[: search.MAX_NEAR])
        return Refusal(
            "not_found", message, **({"did_you_mean": self.rows(offered)} if near else {})
        )


def is_called(typed: str, name: str, *codes: str) -> bool:
    """Whether a text is this whole name, one of these codes, or a code with the name."""
    return names.fit(typed, Name(name, codes)) >= Fit.ALL


def any_record(scope: Scope, given: Json, argument: str = "id") -> int:
    """A record of any model, by id or by ``name``."""
    label, text = scope.grant.label, given.get("name", "")
    if text and not (label and scope.shows(label)):
        raise not_in_policy(f"The names of {scope.grant.model} are hidden. Give {argument}.")
    fields = [label] if label else []
    shown = [*fields, *(name for name in _TELLING if name in scope.grant.read)]
    return the_one(
        scope,
        given,
        (argument, "name"),
        noun=f"{scope.grant.model} record",
        exact=fields,
        searched=fields,
        rows=lambda records: scope.read(records, shown),
    )


def from_table(
    call: Access, model: str, noun: str, typed: str, domain: Sequence[object] = ()
) -> int:
    """A record of a lookup table, such as a stage."""
    bounds = naming_bounds(call, model)
    if not (bounds and bounds.grant.label and bounds.shows(bounds.grant.label)):
        raise not_in_policy(f"The names of {model} are hidden from this agent.")
    ids = bounds.search(list(domain), limit=MAX_CHOICES).ids
    known = dict(sorted(rendering.record_names(call, model, ids).items()))
    return _from_list(call, model, noun, typed, known)


def unit(call: Access, product: Records, typed: str) -> int:
    """One of the units that a product's own converts to."""
    # sudo: units are reference data, whose names every agent is shown.
    units = compat.units_like(product.uom_id.sudo())
    return _from_list(call, "uom.uom", "unit", typed, {one.id: one.name for one in units})


def colleague(call: Access, typed: str, domain: Sequence[object] = ()) -> int:
    known = {user.id: user.name for user in colleagues.staff(call, domain)}
    return _from_list(call, "res.users", "colleague", typed, known)


def _from_list(
    call: Access, model: str, noun: str, typed: str, known: Mapping[int, str | None]
) -> int:
    chosen = names.choose(noun, typed, known, plurals=model != "res.users")
    is_whole = is_called(typed, known[chosen] or "")
    call.remarks.chose(model, chosen, known[chosen], typed, is_whole)
    return chosen
