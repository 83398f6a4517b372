"""A quotation that comes from a deal, as the deal's own button makes it."""

from odoo.addons.agent_gateway import api
from odoo.fields import Command

from .quotation import SPEC

LEAD, FIELD = "crm.lead", "opportunity_id"
_TAKEN_OVER = ("campaign_id", "medium_id", "source_id", "team_id", "user_id")


def the_deal(call: api.Call, lead_id: int) -> api.Records:
    if FIELD not in call.env[SPEC.model]._fields:
        raise api.invalid("This database has no CRM, so there is no lead_id.")
    if not call.scope(SPEC.model).shows(FIELD):
        raise api.not_in_policy(f"lead_id needs {FIELD} in the rule for {SPEC.model}.")
    deal = call.scope(LEAD).get(lead_id)
    if deal.type != "opportunity":
        message = "This lead is no opportunity yet. A person converts it first."
        raise api.Refusal("invalid_state", message, url=api.record_url(deal))
    return deal


def resolved(call: api.Call, given: api.Json) -> api.Json:
    """A new quotation is for the deal's customer, unless another is named."""
    deal = the_deal(call, given["lead_id"])
    others = {key: value for key, value in given.items() if key != "lead_id"}
    naming = ("customer", "customer_id", "order_id", "number", "copy_from", "copy_from_number")
    if (
        others.keys().isdisjoint(naming)
        and call.scope(LEAD).shows("partner_id")
        and deal.partner_id
    ):
        others["customer_id"] = deal.partner_id.id
    return {**others, FIELD: deal.id}


def header_values(call: api.Call, lead_id: int) -> api.Json:
    deal = the_deal(call, lead_id)
    # A deal that came by mail can be named after an address, which may be masked.
    is_shown = call.scope(LEAD).shows("name") and "@" not in deal.name
    named = {"origin": deal.name} if is_shown else {}
    taken_over = {name: deal[name].id for name in _TAKEN_OVER if deal[name]}
    return {**taken_over, **named, "tag_ids": [Command.set(deal.tag_ids.ids)], FIELD: deal.id}


def link(call: api.Call, order: api.Records, lead_id: int) -> None:
    deal = the_deal(call, lead_id)
    customer = deal.partner_id.commercial_partner_id
    if customer and customer != order.partner_id.commercial_partner_id:
        raise api.invalid("This deal is with another customer.")
    if order[FIELD] != deal:
        api.form.write_header(call, order, {FIELD: deal.id})
