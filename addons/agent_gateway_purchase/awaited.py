"""What is on order: the lines of confirmed purchases that are not fully received."""

from odoo.addons.agent_gateway import api
from odoo.tools import SQL

from .rfq import SPEC, UNIT

KEYS = {
    "product_qty": "quantity",
    "qty_received": "received",
    UNIT: "unit",
    "date_planned": "expected",
}
MAX_LINES = 500
_NEEDED = ("product_id", "product_qty", "qty_received", "state", "order_id")


def is_shown(call: api.Call) -> bool:
    lines = call.open_scope(SPEC.lines.model)
    return bool(
        lines and all(map(lines.can_filter, _NEEDED)) and not call.hides(SPEC.model, ["state"])
    )


def domain(call: api.Call) -> api.Domain:
    lines = call.needs(SPEC.lines.model, *_NEEDED)
    query = lines.everything()
    # Raw query: a domain cannot compare two fields. It only narrows a search.
    query.add_where(
        SQL("%s < %s", *(lines.column(n, query) for n in ("qty_received", "product_qty")))
    )
    return [("state", "in", SPEC.states["on_order"]), ("id", "in", query)]


def add_to(call: api.Call, pack: api.Records, orders: list[api.Json], within: api.Domain) -> None:
    scope, by_id = call.scope(SPEC.lines.model), {order["id"]: order for order in orders}
    wanted = [("order_id", "in", list(by_id)), *within, *domain(call)]
    found = scope.stored(wanted, ["order_id", "product_id", *KEYS], limit=MAX_LINES + 1)
    if len(found) > MAX_LINES:
        call.remarks.notes.append(
            f"Only {MAX_LINES} awaited lines are shown. Ask for fewer orders."
        )
    found = found[:MAX_LINES]
    products = pack._product_links(call, {line["product_id"] for line in found})
    for line, row in zip(found, scope.masked(found, KEYS), strict=True):
        awaited = by_id[line["order_id"]].setdefault("awaited", [])
        awaited.append({**row, "product": products[line["product_id"]]})
    call.rows_read += len(found)
    scope.state_view()
