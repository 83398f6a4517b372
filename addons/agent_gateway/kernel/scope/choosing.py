"""From a name or a number to the one record that it means. A near match is only offered."""

from collections.abc import Callable, Sequence

from odoo.tools import escape_psql

from ..core.canonical import Json
from ..core.choosing import choose
from ..core.domain import Domain
from ..core.errors import Refusal, invalid, not_in_policy
from ..orm.types import Records
from . import rendering, search
from .access import Access
from .bounds import naming_bounds
from .scope import Scope

MAX_CANDIDATES = 10
MAX_CHOICES = 500
# What tells two records of one name apart.
_TELLING = ("parent_id", "partner_id", "project_id", "city")


def whole(scope: Scope, text: str, names: Sequence[str]) -> Domain:
    terms = [(name, "=ilike", escape_psql(text.strip())) for name in names if scope.shows(name)]
    return ["|"] * (len(terms) - 1) + terms if terms else [("id", "=", 0)]


def none_found(noun: str, near: list[Json]) -> Refusal:
    message = f"No {noun} of that name is available to this agent. Ask the user."
    return Refusal("not_found", message, **({"did_you_mean": near} if near else {}))


def several(
    noun: str, argument: str, found: Records, rows: Callable[[Records], list[Json]]
) -> Refusal:
    return Refusal(
        "ambiguous",
        f"Several {noun}s match. Ask the user which one, then pass its {argument}.",
        candidates=rows(found[:MAX_CANDIDATES]),
        has_more=len(found) > MAX_CANDIDATES,
    )


def the_one(
    scope: Scope,
    given: Json,
    arguments: tuple[str, str],
    *,
    noun: str,
    exact: Sequence[str] = ("name",),
    searched: Sequence[str] = (),
    domain: Sequence[object] = (),
    rows: Callable[[Records], list[Json]] | None = None,
) -> int:
    """The id that ``given`` holds under the first of ``arguments``, or names under the second.

    Without ``searched``, only a whole value of an ``exact`` field names a record.
    """
    record_id, text = map(given.get, arguments)
    if not text:
        if not record_id:
            raise invalid(f"{' or '.join(arguments)} is required.")
        return int(record_id)
    rows = rows or (lambda records: scope.read(records, exact))
    within = [*domain, *([("id", "=", record_id)] if record_id else [])]
    found = scope.search([*within, *whole(scope, text, exact)], limit=MAX_CANDIDATES + 1)
    if searched and not found:
        found = scope.search([*within, *scope.matching(text, searched)], limit=MAX_CANDIDATES + 1)
    if len(found) > 1:
        raise several(noun, arguments[0], found, rows)
    if not found and record_id:
        raise invalid(f"{' and '.join(arguments)} do not name the same {noun}. Give only one.")
    if not found:
        near = scope.model.browse(search.near(scope, text, searched or exact, list(domain)))
        raise none_found(noun, rows(near) if near else [])
    return int(found.id)


def any_record(scope: Scope, given: Json, argument: str = "id") -> int:
    """A record of any model, by id or by ``name``. A number must be given whole."""
    label, text = scope.grant.label, given.get("name", "")
    if text and not (label and scope.shows(label)):
        raise not_in_policy(f"The names of {scope.grant.model} are hidden. Give {argument}.")
    names = [label] if label else []
    shown = [*names, *(name for name in _TELLING if name in scope.grant.read)]
    return the_one(
        scope,
        given,
        (argument, "name"),
        noun=f"{scope.grant.model} record",
        exact=names,
        searched=() if any(map(str.isdigit, text)) else names,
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
    return choose(noun, typed, dict(sorted(rendering.record_names(call, model, ids).items())))
