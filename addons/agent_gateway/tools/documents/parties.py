"""From a name that an agent gives to the one contact that it means."""

from collections.abc import Iterator

from ...kernel.core.canonical import Json
from ...kernel.core.domain import Domain
from ...kernel.core.errors import invalid
from ...kernel.orm.types import Records
from ...kernel.scope import choosing, filters, search
from ...kernel.scope.scope import Scope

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
    yield partners, choosing.whole(partners, name, ("name", "ref"))
    yield archived, choosing.whole(archived, name, ("name",))
    yield partners, partners.matching(name, _SEARCHED)
    if archived.shows("name"):
        yield archived, archived.matching(name, ("name",))


def meant(partners: Scope, given: Json, key: str, argument: str | None = None) -> int | None:
    """The contact that ``given`` has under ``KEY_id``, or names under ``argument`` or ``KEY``."""
    given_id, name = given.get(f"{key}_id"), given.get(argument or key)
    if given_id and name:
        partners.with_archived().get(given_id)
        own = [("id", "=", given_id)]
        if not any(scope.count([*domain, *own], 1) for scope, domain in _attempts(partners, name)):
            both = f"{argument or key} and {key}_id"
            raise invalid(f"{both} do not name the same contact. Give only one.")
    if given_id or not name:
        return given_id
    for scope, domain in _attempts(partners, name):
        if found := scope.search(domain, limit=MAX_MATCHES):
            return _only(scope, found, key, CANDIDATE_FIELDS if scope is partners else ("name",))
    near = partners.model.browse(search.near(partners, name, _SEARCHED, []))
    raise choosing.none_found(key, partners.read(near, CANDIDATE_FIELDS) if near else [])


def _only(partners: Scope, found: Records, key: str, shown: tuple[str, ...]) -> int:
    """A company beats its own contacts."""
    if 1 < len(found) < MAX_MATCHES and partners.shows("parent_id"):
        matches = found
        found = matches.filtered(lambda partner: partner.parent_id not in matches)
    if len(found) > 1:
        raise choosing.several(key, f"{key}_id", found, lambda some: partners.read(some, shown))
    return int(found.id)
