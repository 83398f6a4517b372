"""From a name that an agent gives to the one contact that it means."""

from ...kernel.core.canonical import Json
from ...kernel.scope import choosing, filters
from ...kernel.scope.scope import Scope

CANDIDATE_FIELDS = ("name", "is_company", "parent_id", "ref", "city")
_SEARCHED = ("name", "ref", "email", "phone", "parent_id.name")


def with_contacts(partners: Scope, party_id: int) -> list[int]:
    """Archived ones too, whose documents remain."""
    partners = partners.with_archived()
    partners.get(party_id)
    if not partners.shows("parent_id"):
        return [party_id]
    return list(partners.search([("id", "in", filters.below(partners, [party_id]))]).ids)


def family(partners: Scope, party_id: int) -> list[int]:
    """A contact's company with all of its contacts, as far as the agent sees that they belong."""
    party = partners.with_archived().get(party_id)
    company = party.commercial_partner_id if partners.shows("parent_id") else party
    return with_contacts(partners, (partners.among(company.ids) or party).id)


def meant(partners: Scope, given: Json, key: str, argument: str | None = None) -> int | None:
    """The contact that ``given`` has under ``KEY_id``, or names under ``argument`` or ``KEY``.

    It may be archived, since its documents remain. A write then refuses it as that.
    """
    arguments = (f"{key}_id", argument or key)
    if not any(map(given.get, arguments)):
        return None
    return choosing.the_one(
        partners,
        given,
        arguments,
        noun=key,
        exact=("name", "ref"),
        searched=_SEARCHED,
        archived=True,
        rows=lambda found: partners.read(found, CANDIDATE_FIELDS),
    )
