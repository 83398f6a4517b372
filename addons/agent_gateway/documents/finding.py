"""Finding documents by party, state and period, and stating which were meant."""

from odoo.tools import escape_psql

from ..core.canonical import Json
from ..core.domain import Domain
from ..core.errors import Refusal, invalid
from ..declarations.contacts import PARTNER
from ..orm.types import Records
from ..orm.values import day_bounds
from ..scope.rendering import record_names, renamed
from ..scope.scope import Scope
from .kit import Kit

MAX_CANDIDATES = 10
MAX_MATCHES = 100
CANDIDATE_FIELDS = ("name", "is_company", "parent_id", "ref", "city")


class Question:
    """Which documents a call is about. Both days are included, in the agent's time zone."""

    def __init__(self, kit: Kit, arguments: Json, default_state: str) -> None:
        self.kit, self.state = kit, arguments.get("state", default_state)
        self.party_id = arguments.get(kit.spec.party_id)
        if not self.party_id and (name := arguments.get(kit.spec.party.key)):
            self.party_id = _party_named(kit, name)
        self.date_from, self.date_to = arguments.get("date_from"), arguments.get("date_to")
        if self.date_from and self.date_to and self.date_from > self.date_to:
            raise invalid("date_from lies after date_to.")
        self.partner_ids = _with_contacts(kit.parties, self.party_id) if self.party_id else []

    def domain(self, date_field: str) -> Domain:
        spec, zone = self.kit.spec, self.kit.call.timezone
        domain: Domain = [] if self.state == "any" else [("state", "in", spec.states[self.state])]
        if self.party_id:
            domain.append((spec.party.field, "in", self.partner_ids))
        if self.date_from:
            domain.append((date_field, ">=", day_bounds(self.date_from, zone)[0]))
        if self.date_to:
            domain.append((date_field, "<", day_bounds(self.date_to, zone)[1]))
        return domain

    def stated(self) -> Json:
        call, spec = self.kit.call, self.kit.spec
        period = {"from": self.date_from, "to": self.date_to, "timezone": call.timezone.zone}
        stated: Json = {"states": spec.states[self.state], "period": period}
        if self.party_id:
            name = record_names(call, PARTNER, [self.party_id]).get(self.party_id)
            stated[spec.party.key] = {"id": self.party_id, "name": name}
        return stated


def search(kit: Kit, arguments: Json) -> Json:
    spec, scope = kit.spec, kit.documents
    question, key = Question(kit, arguments, "any"), f"{spec.key}s"
    matching = scope.matching(arguments.get("query"), ("name", spec.reference))
    page = scope.page(
        key,
        [*question.domain(spec.date), *matching],
        fields=tuple(spec.listed),
        order=f"{spec.date} desc, id desc" if scope.shows(spec.date) else "id desc",
        limit=arguments.get("limit"),
        offset=arguments.get("offset", 0),
    )
    return {**page, key: [renamed(row, spec.listed) for row in page[key]], **question.stated()}


def _with_contacts(partners: Scope, party_id: int) -> list[int]:
    partners.get(party_id)
    if not partners.shows("parent_id"):
        return [party_id]
    return list(partners.with_archived().search([("id", "child_of", party_id)]).ids)


def _party_named(kit: Kit, name: str) -> int:
    """The one party that a name means. A whole name beats a part of one."""
    partners, key = kit.parties, kit.spec.party.key
    domain = partners.matching(name, ("name", "ref"))
    whole = [
        term if isinstance(term, str) else (term[0], "=ilike", escape_psql(name.strip()))
        for term in domain
    ]
    found = partners.search(whole, limit=MAX_MATCHES) or partners.search(domain, limit=MAX_MATCHES)
    if not found:
        raise Refusal(
            "not_found", f"No {key} of that name is available to this agent. Ask the user."
        )
    if len(found) < MAX_MATCHES:
        found = _without_their_contacts(partners, found)
    if len(found) > 1:
        raise Refusal(
            "ambiguous",
            f"Several {key}s match. Ask the user which one, then pass its {kit.spec.party_id}.",
            candidates=partners.read(found[:MAX_CANDIDATES], CANDIDATE_FIELDS),
            has_more=len(found) > MAX_CANDIDATES,
        )
    return int(found.id)


def _without_their_contacts(partners: Scope, found: Records) -> Records:
    if len(found) == 1 or not partners.shows("parent_id"):
        return found
    return found.filtered(lambda partner: partner.parent_id not in found)
