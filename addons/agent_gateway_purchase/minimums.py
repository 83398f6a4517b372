"""The warning that a line asks for less than its vendor sells."""

from collections.abc import Iterator

from odoo.addons.agent_gateway import api

from .rfq import OFFER, PRODUCT, SPEC, UNIT

CODE = "below_minimum"
_USED = ("partner_id", "product_id", "product_tmpl_id", "min_qty", "date_start", "date_end", UNIT)


def warnings(call: api.Call, order: api.Json) -> Iterator[api.Json]:
    """Odoo finds no offer for such a line, and prices it at the product's cost in silence."""
    offers, products = call.open_scope(OFFER), call.open_scope(PRODUCT)
    if not (offers and products) or call.withholds(OFFER, _USED):
        return
    if call.hides(SPEC.lines.model, ("product_id", "product_qty", UNIT)):
        return
    lines = order[SPEC.lines.field]
    named = products.among(line["product_id"] for line in lines if line["product_id"])
    vendor = call.scope(api.PARTNER).among([order["partner_id"]])
    valid = offers.among(named.seller_ids.ids).filtered(
        lambda offer: (
            offer.partner_id in vendor | vendor.parent_id
            and (offer.date_start or call.today) <= call.today <= (offer.date_end or call.today)
        )
    )
    by_id = {product.id: product for product in named}
    for number, line in enumerate(lines, 1):
        if not (product := by_id.get(line["product_id"])):
            continue
        unit = product.uom_id.browse(line[UNIT])
        least = [
            offer[UNIT]._compute_quantity(offer.min_qty, unit, round=False)
            for offer in valid & product.seller_ids
            if offer.product_id in (product, product.browse())
        ]
        if least and line["product_qty"] < round(min(least), 6):
            figure = (
                f" of {round(min(least), 6):.15g} {unit.name}" if offers.shows("min_qty") else ""
            )
            message = (
                f"Line {number} is below the vendor's minimum{figure}, so it has no vendor price."
            )
            yield {"code": CODE, "message": message, "line": number}
