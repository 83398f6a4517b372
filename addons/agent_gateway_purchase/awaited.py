"""What is on order: the lines of confirmed purchases that are still to come."""

from datetime import datetime

from odoo.addons.agent_gateway import api

from .rfq import SPEC, UNIT

KEYS = {
    "product_qty": "quantity",
    "qty_received": "received",
    UNIT: "unit",
    "date_planned": "expected",
}
MOVE = "stock.move"
MAX_LINES = 500
_NEEDED = ("product_id", "product_qty", "qty_received", "state", "order_id")
# A return to the vendor, and a step inside the warehouse, belong to the line too.
_COMING = [
    ("state", "not in", ["draft", "done", "cancel"]),
    ("location_dest_usage", "!=", "supplier"),
    ("location_usage", "!=", "internal"),
]


def is_shown(call: api.Call) -> bool:
    lines = call.open_scope(SPEC.lines.model)
    return bool(
        lines and all(map(lines.can_filter, _NEEDED)) and not call.hides(SPEC.model, ["state"])
    )


def domain(call: api.Call) -> api.Domain:
    lines = call.needs(SPEC.lines.model, *_NEEDED)
    goods: api.Domain = []
    if moves := _moves(call):
        goods = [("move_ids", "in", moves.query(_COMING))]
    elif "receipt_status" in call.env[SPEC.model]._fields:
        goods = [("order_id.receipt_status", "in", ["pending", "partial"])]
    wanted = [
        ("state", "in", SPEC.states["on_order"]),
        *lines.less_than("qty_received", "product_qty"),
    ]
    if goods:  # Without an open receipt, the rest was waived or sent back.
        wanted += ["|", ("qty_received_method", "!=", "stock_moves"), *goods]
    if lines.can_filter("qty_invoiced"):  # Nobody books a service's receipt. Its bill closes it.
        wanted += [
            "|",
            ("product_type", "!=", "service"),
            *lines.less_than("qty_invoiced", "product_qty"),
        ]
    return wanted


def _moves(call: api.Call) -> api.Scope | None:
    """There are none without Inventory."""
    has_receipts = "move_ids" in call.env[SPEC.lines.model]._fields
    moves = call.open_scope(MOVE) if has_receipts else None
    used = ("purchase_line_id", "date", *(term[0] for term in _COMING))
    return moves if moves and not moves.grant.domain and all(map(moves.can_filter, used)) else None


def update_expected(call: api.Call, lines: list[api.Json]) -> None:
    """Odoo leaves a line's day as it was when its receipt is moved. The later of the two holds."""
    by_id = {line["id"]: line for line in lines if line.get("expected")}
    if not (
        by_id and (moves := _moves(call)) and call.scope(SPEC.lines.model).shows("date_planned")
    ):
        return
    coming = [*_COMING, ("purchase_line_id", "in", list(by_id))]
    for line_id, planned in moves.totals(coming, ["purchase_line_id"], ["date:min"]):
        days = by_id[line_id]["expected"], api.moment(call, planned)
        by_id[line_id]["expected"] = max(days, key=datetime.fromisoformat)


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
    rows = scope.masked(found, KEYS)
    update_expected(call, rows)
    for line, row in zip(found, rows, strict=True):
        awaited = by_id[line["order_id"]].setdefault("awaited", [])
        awaited.append({**row, "product": products[line["product_id"]]})
    call.rows_read += len(found)
    scope.state_view()
