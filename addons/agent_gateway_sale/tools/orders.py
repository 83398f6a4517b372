"""Finding and reading orders."""

from odoo import models
from odoo.addons.agent_gateway.core import schema
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.declarations.tool import Level, tool
from odoo.addons.agent_gateway.scope.call import Call, record_url

from ..scope import filters, reads, replies
from ..scope.reads import LISTED_KEYS

ORDER_RESULT = {
    "type": "object",
    "description": f"id, {', '.join(reads.ORDER_KEYS.values())}, currency, url, and lines:"
    f" {', '.join(list(reads.LINE_KEYS.values())[1:])}",
}


class AgentTools(models.AbstractModel):
    _inherit = "agent.tools"

    @tool(
        "odoo_search_sale_order",
        level=Level.READ,
        reads=reads.ORDERS,
        groups=("agent_gateway.group_agent_read",),
        arguments=schema.arguments(
            optional={
                "customer": schema.text("Name, if the id is unknown."),
                "query": schema.text("Order number or customer's reference."),
                **filters.ARGUMENTS,
                **schema.PAGING,
            }
        ),
        result=schema.page(
            "orders", f"id, {', '.join(LISTED_KEYS.values())}, currency", **filters.RESULT
        ),
    )
    def _search_sale_order(
        self,
        call: Call,
        customer_id: int | None = None,
        customer: str | None = None,
        query: str | None = None,
        state: str = "any",
        date_from: str | None = None,
        date_to: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Json:
        """Find quotations and orders, newest first. A customer includes its contacts."""
        scope = reads.order_scope(call)
        if customer and not customer_id:
            customer_id = filters.customer_named(call, customer)
        wanted = filters.OrderFilter(call, state, customer_id, date_from, date_to)
        page = scope.page(
            "orders",
            [*wanted.domain(), *scope.matching(query, ("name", "client_order_ref"))],
            fields=tuple(LISTED_KEYS),
            order="date_order desc, id desc" if scope.shows("date_order") else "id desc",
            limit=limit,
            offset=offset,
        )
        rows = [replies.renamed(row, LISTED_KEYS) for row in page["orders"]]
        return {**page, "orders": rows, **wanted.stated()}

    @tool(
        "odoo_get_sale_order",
        level=Level.READ,
        reads=reads.ORDERS_AND_PRODUCTS,
        groups=("agent_gateway.group_agent_read",),
        arguments=schema.arguments({"order_id": schema.record_id()}),
        result=schema.result(
            order={
                **ORDER_RESULT,
                "description": f"{ORDER_RESULT['description']}, delivered, invoiced",
            }
        ),
    )
    def _get_sale_order(self, call: Call, order_id: int) -> Json:
        """One order with its lines, and how much of each is delivered and invoiced."""
        values = replies.stored_order(
            call,
            order_id,
            (*reads.ORDER_KEYS, *reads.ORDER_PROGRESS_KEYS, "currency_id"),
            (*reads.LINE_KEYS, *reads.LINE_PROGRESS_KEYS),
        )
        url = record_url(call.scope(reads.ORDER).model.browse(order_id))
        return {"order": {**replies.order(call, values), "url": url}}
