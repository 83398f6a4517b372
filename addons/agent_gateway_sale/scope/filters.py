"""From a customer, a state and a period to a domain, and to the words that state them."""

from odoo.addons.agent_gateway.core import schema
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.core.domain import Domain
from odoo.addons.agent_gateway.core.errors import Refusal, invalid
from odoo.addons.agent_gateway.core.text import literal_pattern
from odoo.addons.agent_gateway.orm.types import Records
from odoo.addons.agent_gateway.orm.values import day_bounds
from odoo.addons.agent_gateway.scope.call import Call
from odoo.addons.agent_gateway.scope.rendering import record_names
from odoo.addons.agent_gateway.scope.scope import Scope

from .reads import CANDIDATE_FIELDS, PARTNER, with_archived

MAX_CANDIDATES = 10
MAX_MATCHES = 100
_ALL = ["draft", "sent", "sale", "cancel"]
STATES = {**{state: [state] for state in _ALL}, "quotation": ["draft", "sent"], "any": _ALL}
ARGUMENTS = {
    "customer_id": schema.record_id(),
    "state": schema.choice(*STATES),
    "date_from": schema.day(),
    "date_to": schema.day(),
}
RESULT = {"states": {"type": "array"}, "period": {"type": "object"}, "customer": {"type": "object"}}


class OrderFilter:
    """Which orders a question is about. Both days are included, in the agent's time zone."""

    def __init__(
        self,
        call: Call,
        state: str,
        customer_id: int | None = None,
        date_from: str | None = None,
        date_to: str | None = None,
    ) -> None:
        if date_from and date_to and date_from > date_to:
            raise invalid("date_from lies after date_to.")
        self.call, self.state, self.customer_id = call, state, customer_id
        self.date_from, self.date_to = date_from, date_to
        self.partner_ids = _with_contacts(call.scope(PARTNER), customer_id) if customer_id else []

    def domain(self, date_field: str = "date_order") -> Domain:
        domain: Domain = [] if self.state == "any" else [("state", "in", STATES[self.state])]
        if self.customer_id:
            domain.append(("partner_id", "in", self.partner_ids))
        if self.date_from:
            domain.append((date_field, ">=", day_bounds(self.date_from, self.call.timezone)[0]))
        if self.date_to:
            domain.append((date_field, "<", day_bounds(self.date_to, self.call.timezone)[1]))
        return domain

    def stated(self) -> Json:
        period = {"from": self.date_from, "to": self.date_to, "timezone": self.call.timezone.zone}
        stated: Json = {"states": STATES[self.state], "period": period}
        if self.customer_id:
            name = record_names(self.call, PARTNER, [self.customer_id]).get(self.customer_id)
            stated["customer"] = {"id": self.customer_id, "name": name}
        return stated


def _with_contacts(partners: Scope, customer_id: int) -> list[int]:
    partners.get(customer_id)
    if not partners.shows("parent_id"):
        return [customer_id]
    return list(with_archived(partners).search([("id", "child_of", customer_id)]).ids)


def customer_named(call: Call, name: str) -> int:
    """The one customer that a name means. A whole name beats a part of one."""
    partners = call.scope(PARTNER)
    domain = partners.matching(name, ("name", "ref"))
    whole = [
        term if isinstance(term, str) else (term[0], "=ilike", literal_pattern(name.strip()))
        for term in domain
    ]
    found = partners.search(whole, limit=MAX_MATCHES) or partners.search(domain, limit=MAX_MATCHES)
    if not found:
        message = "No customer of that name is available to this agent. Ask the user."
        raise Refusal("not_found", message)
    if len(found) < MAX_MATCHES:
        found = _without_their_contacts(partners, found)
    if len(found) > 1:
        raise Refusal(
            "ambiguous",
            "Several customers match. Ask the user which one, then pass its customer_id.",
            candidates=partners.read(found[:MAX_CANDIDATES], CANDIDATE_FIELDS),
            has_more=len(found) > MAX_CANDIDATES,
        )
    return int(found.id)


def _without_their_contacts(partners: Scope, found: Records) -> Records:
    if len(found) == 1 or not partners.shows("parent_id"):
        return found
    return found.filtered(lambda partner: partner.parent_id not in found)
