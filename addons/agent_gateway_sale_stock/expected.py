"""When the rest of an order comes, by Odoo's own forecast."""

from collections import defaultdict
from datetime import datetime

from odoo.addons.agent_gateway import api

MOVE, PICKING = "stock.move", "stock.picking"
FORECAST = "forecast_expected_date"
_OPEN = ("state", "not in", ["draft", "done", "cancel"])
_USED = ("sale_line_id", "date", "product_id", "product_qty", "picking_id", "state")


def is_shown(call: api.Call) -> bool:
    scope = call.open_scope(MOVE)
    return bool(scope and scope.shows(FORECAST) and all(map(scope.can_filter, _USED)))


def add_to(call: api.Call, lines: list[api.Json], warehouses: api.Records) -> None:
    """Each open line gets its day, and the receipt that covers it if stock does not."""
    scope, by_id = call.scope(MOVE), {line["id"]: line for line in lines}
    own = ("picking_type_id.warehouse_id", "in", [*warehouses.ids, False])
    not_a_return = ("location_usage", "!=", "customer")
    moves = defaultdict(list)
    for move in scope.search([("sale_line_id", "in", list(by_id)), _OPEN, not_a_return, own]):
        scope.note_shown(move.ids, ["date", FORECAST])
        moves[move.sale_line_id.id].append(_expected(call, scope, move))
    for line_id, found in moves.items():
        by_id[line_id]["expected"] = max(found, key=lambda one: one["date"] or "never")


def _expected(call: api.Call, scope: api.Scope, move: api.Records) -> api.Json:
    def day(moment: datetime) -> str:
        return str(api.moment(call, moment))[:10]

    if move.state == "assigned" or not move.product_id.is_storable:
        return {"date": max(day(move.date), str(call.today)), "receipt": None}
    if move.forecast_availability < move.product_qty:
        return {"date": None, "receipt": None, "reason": "Nothing that is planned covers it."}
    arrival = move[FORECAST]
    if not arrival:
        return {"date": max(day(move.date), str(call.today)), "receipt": None}
    coming = [_OPEN, ("product_id", "=", move.product_id.id), ("date", "=", arrival)]
    inward = ("location_dest_id", "child_of", move.location_id.warehouse_id.view_location_id.ids)
    receipt = scope.search([*coming, inward], limit=1).picking_id
    name = api.record_names(call, PICKING, receipt.ids).get(receipt.id)
    late = {"late": True} if day(arrival) < str(call.today) else {}
    return {"date": day(max(move.date, arrival)), "receipt": name, **late}
