"""What Odoo's reordering rules call for, by vendor, in the shape that a draft's lines take."""

from collections import defaultdict

from odoo.addons.agent_gateway import api

from . import offers
from .rfq import OFFER, PRODUCT, SPEC

RULE = "stock.warehouse.orderpoint"
FIELDS = ("product_id", "warehouse_id", "product_min_qty", "product_max_qty", "qty_to_order")
MAX_RULES = 5000


def by_vendor(call: api.Call, warehouses: api.Records) -> dict[int | None, list[api.Json]]:
    """Under None are the products that no vendor in scope offers."""
    products, scope = call.needs(PRODUCT, "uom_id", "seller_ids"), call.needs(RULE, *FIELDS)
    wanted = [
        ("warehouse_id", "in", warehouses.ids),
        ("product_id", "in", products.query(SPEC.products.domain)),
    ]
    rules = scope.search(wanted, limit=MAX_RULES + 1)
    if len(rules) > MAX_RULES:
        raise api.Refusal("too_large", f"There are over {MAX_RULES} rules. Give a warehouse.")
    scope.state_view()
    requested = _requested(call, rules.product_id, warehouses)
    due = rules.filtered(lambda rule: rule.qty_to_order > 0 or _rests_on_a_request(rule, requested))
    short = due.filtered(lambda rule: (rule.snoozed_until or call.today) <= call.today)
    short = short.filtered(_is_bought)
    if others := len(due - short):
        call.remarks.notes.append(
            f"{others} more rule(s) call for stock, and are left out: they are snoozed, or their"
            " product is made or moved and not bought."
        )
    valid = _valid_offers(call, short.product_id)
    found: defaultdict[int | None, list[api.Json]] = defaultdict(list)
    for product, own in short.grouped("product_id").items():
        chosen = own.supplier_id & valid
        line, offer = _line(call, product, own, valid & product.seller_ids, chosen[:1])
        line["already_requested"] = round(requested[product.id], 6)
        found[offer.partner_id.id or None].append(line)
        scope.note_shown(own.ids, ["product_id", "qty_to_order"])
        call.scope(OFFER).note_shown(offer.ids, ["min_qty", "partner_id", "price"])
    return found


def _is_bought(rule: api.Records) -> bool:
    """One with no route at all is listed too, since nothing else would supply it."""
    return "buy" in rule.rule_ids.mapped("action") or not rule.rule_ids


def _rests_on_a_request(rule: api.Records, requested: dict[int, float]) -> bool:
    """Odoo counts a request as if it were ordered, though nobody may have sent it."""
    asked = requested[rule.product_id.id]
    return bool(asked and rule.qty_forecast - asked < rule.product_min_qty)


def _requested(call: api.Call, products: api.Records, warehouses: api.Records) -> dict[int, float]:
    """What stands in requests for quotation, in each product's own unit."""
    lines = call.needs(SPEC.lines.model, "product_id", "product_qty", "state")
    wanted = [
        ("product_id", "in", products.ids),
        ("state", "in", SPEC.states["rfq"]),
        ("order_id.picking_type_id.warehouse_id", "in", warehouses.ids),
    ]
    return defaultdict(float, lines.totals(wanted, ["product_id"], ["product_uom_qty:sum"]))


def _valid_offers(call: api.Call, products: api.Records) -> api.Records:
    scope = call.needs(OFFER, *offers.FIELDS)
    own = [("product_tmpl_id", "in", products.product_tmpl_id.ids), *offers.valid(call)]
    return scope.search(own, order="sequence, min_qty, price, id")


def _line(
    call: api.Call,
    product: api.Records,
    rules: api.Records,
    valid: api.Records,
    chosen: api.Records,
) -> tuple[api.Json, api.Records]:
    """The vendor is the rule's own, or else the product's first."""
    needed = sum(rules.mapped("qty_to_order"))
    valid = valid.filtered(lambda offer: offer.product_id in (product, product.browse()))
    vendor = (chosen or valid[:1]).partner_id
    terms = {
        offer: offers.in_own_terms(call, offer, product)
        for offer in valid
        if offer.partner_id == vendor
    }
    least = min((one.least for one in terms.values()), default=0)
    quantity = max(needed, least) if needed else 0
    open_to_it = [offer for offer, one in terms.items() if one.least <= max(quantity, least)]
    offer = min(open_to_it, key=lambda one: terms[one].price, default=valid.browse())
    line = {
        "product_id": product.id,
        "quantity": round(quantity, 6),
        "unit": product.uom_id.name,
        "price": terms[offer].price if offer and offer.price else None,
    }
    if quantity > needed:
        line |= {"needed": round(needed, 6), "min_quantity": least}
    return line, offer
