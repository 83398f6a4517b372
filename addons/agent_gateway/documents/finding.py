"""Finding documents by party, state and period, and stating which were meant."""

from ..core.canonical import Json
from ..core.domain import Domain
from ..core.errors import invalid
from ..declarations.contacts import PARTNER
from ..orm.conditions import between
from ..orm.types import Records
from ..orm.values import day_bounds
from ..scope import choosing, filters, parts
from ..scope.rendering import link, record_names, renamed
from . import parties
from .kit import Kit


class Question:
    """Which documents a call is about. Both days are included, in the agent's time zone."""

    def __init__(self, kit: Kit, arguments: Json, default_state: str) -> None:
        self.kit, self.state = kit, arguments.get("state", default_state)
        self.party_id = parties.meant(kit.parties, arguments, kit.spec.party.key)
        self.date_from, self.date_to = arguments.get("date_from"), arguments.get("date_to")
        if self.date_from and self.date_to and self.date_from > self.date_to:
            raise invalid("date_from lies after date_to.")
        self.partner_ids = (
            parties.with_contacts(kit.parties, self.party_id) if self.party_id else []
        )

    def domain(self, date_field: str) -> Domain:
        spec, zone = self.kit.spec, self.kit.call.timezone
        domain: Domain = [] if self.state == "any" else [("state", "in", spec.states[self.state])]
        if self.party_id:
            domain.append((spec.party.field, "in", self.partner_ids))
        for operator, day in ((">=", self.date_from), ("<=", self.date_to)):
            domain += between(date_field, operator, *day_bounds(day, zone)) if day else []
        return domain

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
    domain = question.domain(spec.date)
    filters.check_can_match(scope, domain)
    page = scope.find(
        key,
        arguments.get("query"),
        ("name", spec.reference),
        domain,
        fields=tuple(spec.listed),
        order=f"{spec.date} desc, id desc" if scope.shows(spec.date) else "id desc",
        limit=arguments.get("limit"),
        offset=arguments.get("offset", 0),
    )
    listed = page.keys() & {key, "did_you_mean"}
    rows = {name: [renamed(row, spec.listed) for row in page[name]] for name in listed}
    return {**page, **rows, **question.stated()}


def numbered(kit: Kit, given: Json, arguments: tuple[str, str] | None = None) -> int:
    """The document that a call names by its id or by its whole number."""
    arguments = arguments or (kit.spec.own_id, "number")
    return choosing.the_one(kit.documents, given, arguments, noun=kit.spec.key)


def of_party(kit: Kit, partner: Records) -> list[Json]:
    """The latest few, as a part of a reply about their party."""
    spec = kit.spec
    page = search(kit, {spec.party_id: partner.id, "limit": parts.SIZE})
    rows = parts.first(kit.call, f"{spec.key}s", page, spec.search.name if spec.search else "")
    return [{key: v for key, v in row.items() if v is not None} for row in rows]
