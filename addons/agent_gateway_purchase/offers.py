"""Vendors' prices for one product, in the company's currency and the product's own unit."""

import math
from typing import NamedTuple

from odoo.addons.agent_gateway import api
from odoo.tools import escape_psql

from .rfq import OFFER, PRODUCT, UNIT

FIELDS = (
    *("partner_id", "product_id", "product_tmpl_id", "price", "discount", "currency_id"),
    *("min_qty", "date_start", "date_end", "delay", UNIT),
)
MAX_OFFERS = 1000


def called(call: api.Call, vendor_id: int | None, text: str) -> list[int]:
    """The products that a vendor's own code or name stands for, which its RFQs print."""
    scope, own = call.open_scope(OFFER), ("product_code", "product_name")
    linking = ("partner_id", "product_id", "product_tmpl_id")
    if not (vendor_id and scope and all(map(scope.can_filter, (*own, *linking)))):
        return []
    company = call.env[api.PARTNER].browse(vendor_id).commercial_partner_id
    # A description has the code in brackets, before the vendor's name for it or our own.
    code = text.strip()[1:].partition("]")[0] if text.strip().startswith("[") else text.strip()
    named = [
        ("partner_id", "in", [vendor_id, company.id]),
        *("|", ("product_code", "=ilike", escape_psql(code))),
        ("product_name", "=ilike", escape_psql(text.strip())),
    ]
    found, products = [], call.scope(PRODUCT).with_archived()
    for offer in scope.search(named, limit=MAX_OFFERS):
        variants = [("product_tmpl_id", "=", offer.product_tmpl_id.id)]
        variants += [("id", "=", offer.product_id.id)] if offer.product_id else []
        for product in products.search(variants):
            name = offer.product_name or (product.name if products.shows("name") else "")
            if api.choosing.is_called(text, name, offer.product_code or ""):
                found.append(product.id)
    return found


def compared(call: api.Call, product: api.Records, quantity: float) -> api.Json:
    """Each vendor's best offer for a quantity, and the better ones that need a larger one."""
    best: dict[int, api.Json] = {}
    rows = sorted(_rows(call, product), key=_cost)
    for row in (row for row in rows if row["min_quantity"] <= quantity):
        total = row["price"] and round(
            call.env.company.currency_id.round(row["price"] * quantity), 6
        )
        best.setdefault(row["vendor"]["id"], {**row, "total": total})
    larger = [
        row
        for row in rows
        if row["vendor"]["id"] not in best or _cost(row) < _cost(best[row["vendor"]["id"]])
    ]
    size = call.page_size(None)
    offers = list(best.values())[:size]
    call.rows_read += len(offers) + len(larger[:size])
    return {
        "offers": offers,
        "returned": len(offers),
        "has_more": max(len(best), len(larger)) > size,
        "for_larger_quantities": larger[:size],
    }


def _cost(row: api.Json) -> float:
    return math.inf if row["price"] is None else float(row["price"])


def valid(call: api.Call) -> api.Domain:
    """Today's offers of the vendors in scope."""
    return [
        ("partner_id", "in", call.scope(api.PARTNER).query()),
        *("|", ("date_start", "=", False), ("date_start", "<=", call.today)),
        *("|", ("date_end", "=", False), ("date_end", ">=", call.today)),
    ]


class Terms(NamedTuple):
    price: float
    least: float


def in_own_terms(call: api.Call, offer: api.Records, product: api.Records) -> Terms:
    company = call.env.company
    price = offer[UNIT]._compute_price(offer.price * (1 - offer.discount / 100), product.uom_id)
    price = offer.currency_id._convert(price, company.currency_id, company, call.today, False)
    least = offer[UNIT]._compute_quantity(offer.min_qty, product.uom_id, round=False)
    return Terms(round(price, 6), round(least, 6))


def _rows(call: api.Call, product: api.Records) -> list[api.Json]:
    scope, vendors, company = call.needs(OFFER, *FIELDS), call.scope(api.PARTNER), call.env.company
    call.needs(PRODUCT, "uom_id", "seller_ids")
    own = [
        ("product_tmpl_id", "=", product.product_tmpl_id.id),
        ("product_id", "in", [False, product.id]),
    ]
    found = scope.search([*own, *valid(call)], limit=MAX_OFFERS + 1)
    if len(found) > MAX_OFFERS:
        raise api.Refusal("too_large", f"This product has over {MAX_OFFERS} vendor prices.")
    scope.state_view()
    vendors.state_view()
    scope.note_shown(found.ids, FIELDS)
    api.hand_over.matches(scope, [("id", "in", found.ids)], found.ids)
    names, rows = api.record_names(call, api.PARTNER, found.partner_id.ids), []
    for offer in found:
        price, least = in_own_terms(call, offer, product)
        row = {
            "vendor": api.link(call, api.PARTNER, offer.partner_id.id, names),
            "price": price,
            "min_quantity": least,
            "lead_days": offer.delay,
        }
        if not offer.price:  # Odoo stores 0 where nobody has entered one.
            row |= {"price": None, "no_price": True}
        elif (offer.currency_id, offer[UNIT]) != (company.currency_id, product.uom_id):
            row["listed"] = f"{offer.price:.15g} {offer.currency_id.name} / {offer[UNIT].name}"
        rows.append(row)
    return rows
