"""Finding documents by party, state and period, and stating which were meant."""

from odoo.tools import escape_psql

from ...kernel.core.canonical import Json
from ...kernel.core.domain import Domain
from ...kernel.core.errors import Refusal
from ...kernel.declarations.contacts import PARTNER
from ...kernel.scope import choosing, filters, parts
from ...kernel.scope.rendering import link, record_names, renamed
from ...kernel.scope.scope import Scope, rename_rows
from . import parties
from .kit import Kit


class Question:
    """Which documents a call is about. Both days are included, in the agent's time zone."""

    def __init__(self, kit: Kit, arguments: Json, default_state: str) -> None:
        self.kit, self.state = kit, arguments.get("state", default_state)
        self.party_id = parties.meant(kit.parties, arguments, kit.spec.party.key)
        self.date_from, self.date_to = arguments.get("date_from"), arguments.get("date_to")
        self.due_by, self.to_invoice = arguments.get("due_by"), arguments.get("to_invoice")
        is_of_product = arguments.keys() & {"product_id", "product"}
        self.product_id = kit.pack._the_product(kit.call, arguments) if is_of_product else None
        self.partner_ids = (
            parties.with_contacts(kit.parties, self.party_id) if self.party_id else []
        )

    def domain(self, scope: Scope, date_field: str) -> Domain:
        spec = self.kit.spec
        domain: Domain = [] if self.state == "any" else [("state", "in", spec.states[self.state])]
        if self.party_id:
            domain.append((spec.party.field, "in", self.partner_ids))
        return [*spec.domain, *domain, *scope.during(date_field, self.date_from, self.date_to)]

    def of_documents(self) -> Domain:
        """With what only the documents themselves can be asked, and not their analysis."""
        spec, scope = self.kit.spec, self.kit.documents
        domain = self.domain(scope, spec.date)
        if self.product_id:
            lines = self.kit.lines.query([("product_id", "=", self.product_id)])
            domain.append((spec.lines.field, "in", lines))
        if self.to_invoice is not None:
            domain.append(("invoice_status", "=" if self.to_invoice else "!=", "to invoice"))
        return [
            *domain,
            *(self.kit.pack._due_by(self.kit.call, self.due_by) if self.due_by else ()),
        ]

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
    domain = [*question.of_documents(), *kit.pack._filtered(kit.call, arguments)]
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
    if question.to_invoice:
        kit.call.remarks.notes.append("No agent can invoice. Give the user list_url to do it.")
    return {**page, **question.stated()}


def numbered(kit: Kit, given: Json, arguments: tuple[str, str] | None = None) -> int:
    """The document that a call names by its id or by its whole number."""
    arguments = arguments or (kit.spec.own_id, "number")
    return choosing.the_one(
        kit.documents, given, arguments, noun=kit.spec.key, domain=kit.spec.domain
    )


def meant(kit: Kit, given: Json) -> int:
    """The same, or else the one that has the party's own reference."""
    spec, scope = kit.spec, kit.documents
    try:
        return numbered(kit, given)
    except Refusal as refusal:
        theirs = [(spec.reference, "=ilike", escape_psql(given.get("number", "").strip()))]
        if not (refusal.code == "not_found" and "number" in given and scope.shows(spec.reference)):
            raise
        if not scope.count([*spec.domain, *theirs], 1):
            raise
    # An order that was cancelled and entered again has the same reference twice.
    live = [*spec.domain, ("state", "!=", "cancel")] if scope.shows("state") else spec.domain
    return choosing.the_one(
        scope,
        given,
        (spec.own_id, "number"),
        noun=spec.key,
        exact=("name", spec.reference),
        domain=live if scope.count([*live, *theirs], 1) else spec.domain,
        rows=lambda found: [renamed(row, spec.listed) for row in scope.read(found, [*spec.listed])],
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
