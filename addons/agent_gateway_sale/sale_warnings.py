"""The sale warnings of a quotation's customer and products. Nothing hidden gives one."""

from collections.abc import Iterator

from odoo.addons.agent_gateway import api

from .quotation import PRODUCT, SPEC, WARNING_FIELDS


def of_customer(call: api.Call, order: api.Json) -> Iterator[api.Json]:
    partners = call.open_scope(api.PARTNER)
    if not partners or not call.scope(SPEC.model).shows("partner_id"):
        return
    customers = partners.among([order["partner_id"]])
    if partners.shows("parent_id"):
        customers |= partners.among(customers.parent_id.ids)
    for message in _messages(partners, customers).values():
        yield {"code": "customer_warning", "message": message}


def of_products(call: api.Call, order: api.Json) -> Iterator[api.Json]:
    products = call.open_scope(PRODUCT)
    if products and not call.hides(SPEC.lines.model, ["product_id"]):
        ids = [line["product_id"] for line in order["order_line"] if line["product_id"]]
        for product_id, message in _messages(products, products.among(ids)).items():
            yield {"code": "product_warning", "message": message, "product_id": product_id}


def _messages(scope: api.Scope, records: api.Records) -> dict[int, str]:
    """Those that are switched on."""
    message, *switch = names = WARNING_FIELDS[scope.model._name]
    if not all(map(scope.shows, names)):
        return {}
    return {
        record.id: api.cut(record[message], api.MAX_TEXT)
        for record in records
        if record[message] and all(record[name] in ("warning", "block") for name in switch)
    }
