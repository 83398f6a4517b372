"""What a salesperson would want to be told about a quotation. Nothing hidden gives a warning."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta

from odoo import fields, models
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.core.text import cut
from odoo.addons.agent_gateway.orm.types import Records
from odoo.addons.agent_gateway.scope.call import Call
from odoo.addons.agent_gateway.scope.rendering import MAX_TEXT
from odoo.addons.agent_gateway.scope.scope import Scope

from ..scope import reads
from ..scope.reads import LINE, ORDER, PARTNER, PRODUCT, WARNING_FIELDS

RECENT = timedelta(days=3)
MAX_COMPARED = 10
_CONTENT = ("product_id", "product_uom_qty")


class AgentTools(models.AbstractModel):
    _inherit = "agent.tools"

    def _order_warnings(self, call: Call, order: Json) -> list[Json]:
        """``order`` holds plain values, whose masks each warning must heed for itself."""
        return [*_customer(call, order), *_products(call, order), *_duplicate(call, order)]


def _customer(call: Call, order: Json) -> Iterator[Json]:
    partners = reads.open_scope(call, PARTNER)
    if not partners or not call.scope(ORDER).shows("partner_id"):
        return
    customers = partners.among([order["partner_id"]])
    if partners.shows("parent_id") and customers.parent_id:
        customers |= partners.among(customers.parent_id.ids)
    for message in _messages(partners, customers).values():
        yield {"code": "customer_warning", "message": message}


def _products(call: Call, order: Json) -> Iterator[Json]:
    products = reads.open_scope(call, PRODUCT)
    if products and not reads.hides(call, LINE, ["product_id"]):
        ids = [line["product_id"] for line in order["order_line"] if line["product_id"]]
        for product_id, message in _messages(products, products.among(ids)).items():
            yield {"code": "product_warning", "message": message, "product_id": product_id}


def _messages(scope: Scope, records: Records) -> dict[int, str]:
    """The sale warnings that are switched on."""
    message, *switch = names = WARNING_FIELDS[scope.view.model]
    if not all(map(scope.shows, names)):
        return {}
    return {
        record.id: cut(record[message], MAX_TEXT)
        for record in records
        if record[message] and all(record[name] in ("warning", "block") for name in switch)
    }


def _duplicate(call: Call, order: Json) -> Iterator[Json]:
    """The latest earlier quotation of this customer with the same reference or the same lines."""
    orders, lines = call.scope(ORDER), reads.open_scope(call, LINE)
    if not all(map(orders.can_filter, ("name", "partner_id", "state", "create_date"))):
        return
    earlier = orders.search(
        [
            ("partner_id", "=", order["partner_id"]),
            ("state", "in", ("draft", "sent")),
            ("create_date", ">=", fields.Datetime.now() - RECENT),
            *([("id", "<", order["id"])] if order["id"] else []),
        ],
        order="id desc",
        limit=MAX_COMPARED,
        fetch=("name", "client_order_ref"),
    )
    contents = {}
    if earlier and lines and all(map(lines.shows, _CONTENT)):
        found = lines.search([("order_id", "in", earlier.ids)], fetch=("order_id", *_CONTENT))
        for other, own in found.grouped("order_id").items():
            contents[other] = _content((line.product_id.id, line.product_uom_qty) for line in own)
    content = _content(
        (line["product_id"], line["product_uom_qty"]) for line in order["order_line"]
    )
    reference = orders.shows("client_order_ref") and order["client_order_ref"]
    for other in earlier:
        same_reference = reference and other.client_order_ref == reference
        if same_reference or (content and contents.get(other) == content):
            alike = "customer's reference" if same_reference else "products and quantities"
            message = f"Likely duplicate: the recent quotation {other.name} has the same {alike}."
            yield {"code": "likely_duplicate", "message": message, "order_id": other.id}
            return


def _content(lines: Iterable[tuple[int | None, float]]) -> Counter[tuple[int, float]]:
    return Counter((product, round(quantity, 6)) for product, quantity in lines if product)
