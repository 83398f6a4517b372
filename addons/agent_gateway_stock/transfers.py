"""Deliveries, receipts and internal transfers, with their moves."""

from datetime import timedelta

from odoo.addons.agent_gateway import api

PICKING, MOVE, LOCATION = "stock.picking", "stock.move", "stock.location"
KEYS = {
    **{name: name for name in ("name", "state", "origin", "scheduled_date", "date_done")},
    "picking_type_code": "direction",
    "partner_id": "partner",
    "date_deadline": "deadline",
    "carrier_id": "carrier",
    "carrier_tracking_ref": "tracking",
}
MOVE_KEYS = {"product_uom_qty": "demand", "quantity": "quantity", "product_uom": "unit"}
SEARCHED = ("name", "origin", "carrier_tracking_ref")
WAITING = ["waiting", "confirmed", "assigned"]
STATES = {"open": ["draft", *WAITING], "done": ["done"], "cancel": ["cancel"]}
MAX_MOVES = 20
_DATES = ("scheduled_date", "date_deadline")


def late(call: api.Call) -> api.Domain:
    """As Odoo's filter Late: planned or promised before today, or planned after its deadline."""
    scope = call.needs(PICKING, *_DATES, "state")
    yesterday = str(call.today - timedelta(days=1))
    past = (term for name in _DATES for term in scope.during(name, None, yesterday))
    return [("state", "in", WAITING), "|", "|", ("has_deadline_issue", "=", True), *past]


def going(call: api.Call, direction: str) -> api.Domain:
    """A delivery is whatever has yet to reach a customer, or has: also a vendor's dropship, and
    the first of two steps, before which Odoo has not made the second."""
    if direction != "outgoing":
        return [("picking_type_code", "=", direction)]
    own = [("picking_type_code", "in", ["outgoing", "dropship"])]
    moves = call.open_scope(MOVE)
    if not (moves and moves.can_filter("location_final_id") and call.open_scope(LOCATION)):
        call.remarks.notes.append("Open picks are left out, since their destination is hidden.")
        return own
    customers = call.scope(LOCATION).with_archived().query([("usage", "=", "customer")])
    unpicked = moves.query(
        [("location_final_id", "in", customers), ("state", "not in", ["done", "cancel"])]
    )
    return ["|", *own, "&", ("picking_type_code", "=", "internal"), ("move_ids", "in", unpicked)]


def matching_partners(call: api.Call, query: str, domain: api.Domain) -> api.Domain:
    """Those of the contacts that a query names, if it matches no transfer's own text."""
    scope, partners = call.scope(PICKING), call.open_scope(api.PARTNER)
    if not (partners and partners.shows("name") and scope.shows("partner_id")):
        return []
    if scope.count([*domain, *scope.matching(query, SEARCHED)], 1):
        return []
    partners = partners.with_archived()
    named = partners.matching(query, ["name"])
    if partners.shows("parent_id"):
        named = ["|", *named, ("parent_id", "in", partners.query(named))]
    found = [("partner_id", "in", partners.query(named))]
    return found if scope.count([*domain, *found], 1) else []


def describe(call: api.Call, page: api.Json) -> list[api.Json]:
    """Gives a page's rows their keys and their lateness, and drops what is empty."""
    scope, rows = call.scope(PICKING), api.rename_rows(page, KEYS)
    overdue = []
    if rows and not call.hides(PICKING, (*_DATES, "state", "has_deadline_issue")):
        overdue = scope.search([("id", "in", [row["id"] for row in rows]), *late(call)]).ids
    for row in rows:
        if row.get("state") in STATES["open"]:  # A copied or reopened one can keep its date.
            row["date_done"] = None
        for key in [key for key, value in row.items() if value is None]:
            del row[key]
        row |= {"late": True} if row["id"] in overdue else {}
    return rows


def add_moves(call: api.Call, pack: api.Records, rows: list[api.Json], first: int | None) -> None:
    """A move of the product ``first`` is never among those that are cut."""
    scope, by_id = call.open_scope(MOVE), {row["id"]: row for row in rows}
    if not (rows and scope and scope.can_filter("picking_id") and scope.shows("product_id")):
        return
    wanted = [("picking_id", "in", list(by_id))]
    groups = scope.totals(wanted, ["picking_id"], ["id:array_agg"])
    ids = [move_id for _, own in groups for move_id in sorted(own)[:MAX_MOVES]]
    chosen = ["|", ("id", "in", ids), ("product_id", "=", first or 0)]
    found = scope.stored([*wanted, *chosen], ["picking_id", "product_id", *MOVE_KEYS])
    products = pack._product_links(call, {move["product_id"] for move in found})
    for move, row in zip(found, scope.masked(found, MOVE_KEYS), strict=True):
        del row["id"]
        moves = by_id[move["picking_id"]].setdefault("moves", [])
        moves.append({"product": products[move["product_id"]], **row})
    for picking_id in (picking_id for picking_id, own in groups if len(own) > MAX_MOVES):
        by_id[picking_id].setdefault("truncated", []).append("moves")
    call.rows_read += len(found)
    scope.state_view()
