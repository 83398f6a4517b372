"""From a name that an agent gives to the one contact that it means."""

from collections.abc import Iterator

from odoo.tools import escape_psql

from ..core.domain import Domain
from ..core.errors import Refusal, invalid
from ..declarations.document import Party
from ..orm.types import Records
from ..scope import filters, search
from ..scope.scope import Scope

MAX_CANDIDATES = 10
MAX_MATCHES = 100
CANDIDATE_FIELDS = ("name", "is_company", "parent_id", "ref", "city")
_SEARCHED = ("name", "ref", "email", "phone", "parent_id.name")


def with_contacts(partners: Scope, party_id: int) -> list[int]:
    """Archived ones too, whose documents remain."""
    partners = partners.with_archived()
    partners.get(party_id)
    if not partners.shows("parent_id"):
        return [party_id]
    return list(partners.search([("id", "in", filters.below(partners, [party_id]))]).ids)


def _attempts(partners: Scope, name: str) -> Iterator[tuple[Scope, Domain]]:
    """A whole name beats a part of one. Of an archived contact only the name is known."""
    archived = partners.with_archived()
    for scope, names in ((partners, ("name", "ref")), (archived, ("name",))):
        whole = [(n, "=ilike", escape_psql(name.strip())) for n in names if scope.shows(n)]
        yield from [(scope, ["|"] * (len(whole) - 1) + whole)] if whole else ()
    yield partners, partners.matching(name, _SEARCHED)
    if archived.shows("name"):
        yield archived, archived.matching(name, ("name",))


def named(partners: Scope, party: Party, name: str, given_id: int | None = None) -> int:
    """With an id as well, the name has to fit that contact."""
    key = party.key
    if given_id:
        partners.with_archived().get(given_id)
        own = [("id", "=", given_id)]
        if not any(scope.count([*domain, *own], 1) for scope, domain in _attempts(partners, name)):
            raise invalid(f"{key} and {key}_id do not name the same contact. Give only one.")
        return given_id
    for scope, domain in _attempts(partners, name):
        if found := scope.search(domain, limit=MAX_MATCHES):
            break
    else:
        near = partners.model.browse(search.near(partners, name, _SEARCHED, []))
        raise Refusal(
            "not_found",
            f"No {key} of that name is available to this agent. Ask the user.",
            **({"did_you_mean": partners.read(near, CANDIDATE_FIELDS)} if near else {}),
        )
    if len(found) < MAX_MATCHES:
        found = _without_their_contacts(scope, found)
    if len(found) > 1:
        raise Refusal(
            "ambiguous",
            f"Several {key}s match. Ask the user which one, then pass its {key}_id.",
            candidates=scope.read(
                found[:MAX_CANDIDATES], CANDIDATE_FIELDS if scope is partners else ["name"]
            ),
            has_more=len(found) > MAX_CANDIDATES,
        )
    return int(found.id)


def _without_their_contacts(partners: Scope, found: Records) -> Records:
    if len(found) == 1 or not partners.shows("parent_id"):
        return found
    return found.filtered(lambda partner: partner.parent_id not in found)
