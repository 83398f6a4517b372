"""Finding documents by party, state and period, and stating which were meant."""

from ...kernel.core.canonical import Json
from ...kernel.core.domain import Domain
from ...kernel.declarations.contacts import PARTNER
from ...kernel.scope import choosing, filters, parts
from ...kernel.scope.rendering import link, record_names
from ...kernel.scope.scope import Scope, rename_rows
from . import parties
from .kit import Kit


class Question:
    """Which documents a call is about. Both days are included, in the agent's time zone."""

    def __init__(self, kit: Kit, arguments: Json, default_state: str) -> None:
        self.kit, self.state = kit, arguments.get("state", default_state)
        self.party_id = parties.meant(kit.parties, arguments, kit.spec.party.key)
        self.date_from, self.date_to = arguments.get("date_from"), arguments.get("date_to")
        self.partner_ids = (
            parties.with_contacts(kit.parties, self.party_id) if self.party_id else []
        )

    def domain(self, scope: Scope, date_field: str) -> Domain:
        spec = self.kit.spec
        domain: Domain = [] if self.state == "any" else [("state", "in", spec.states[self.state])]
        if self.party_id:
            domain.append((spec.party.field, "in", self.partner_ids))
        return [*spec.domain, *domain, *scope.during(date_field, self.date_from, self.date_to)]

    def stated(self) -> Json:
        call, spec = self.kit.call, self.kit.spec
        period = {"from": self.date_from, "to": self.date_to, "timezone": call.timezone.zone}
        stated: Json = {"states": spec.states[self.state], "period": period}
        if self.party_id:
            names = record_names(call, PARTNER, [self.party_id])
            stated[spec.party.key] = link(call, PARTNER, self.party_id, names)
        return stated


def search(kit: Kit, arguments: Json) -> Json:
    spec, scope = kit.spec, kit.documents
    question, key = Question(kit, arguments, "any"), f"{spec.key}s"
    domain = [*question.domain(scope, spec.date), *kit.pack._filtered(kit.call, arguments)]
    filters.check_can_match(scope, domain)
    page = scope.find(
        key,
        arguments.get("query"),
        ("name", spec.reference),
        domain,
        fields=tuple(spec.listed),
        order=_order(kit),
        limit=arguments.get("limit"),
        offset=arguments.get("offset", 0),
    )
    rename_rows(page, spec.listed)
    return {**page, **question.stated()}


def numbered(kit: Kit, given: Json, arguments: tuple[str, str] | None = None) -> int:
    """The document that a call names by its id or by its whole number."""
    arguments = arguments or (kit.spec.own_id, "number")
    return choosing.the_one(
        kit.documents, given, arguments, noun=kit.spec.key, domain=kit.spec.domain
    )


def as_part(kit: Kit, domain: Domain) -> list[Json]:
    spec, key = kit.spec, f"{kit.spec.key}s"
    page = kit.documents.page(
        key, [*spec.domain, *domain], fields=tuple(spec.listed), order=_order(kit), limit=parts.SIZE
    )
    rename_rows(page, spec.listed)
    return parts.first(kit.call, key, page, spec.search.name if spec.search else "")


def _order(kit: Kit) -> str:
    return f"{kit.spec.date} desc, id desc" if kit.documents.shows(kit.spec.date) else "id desc"
