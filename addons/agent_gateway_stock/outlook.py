"""What is short in some warehouses, where it lies, and when more comes."""

from collections import defaultdict
from datetime import datetime

from odoo.addons.agent_gateway import api

from .transfers import LOCATION, MOVE, PICKING

PRODUCT, QUANT = "product.product", "stock.quant"
MAX_LOCATIONS = 10
MAX_RECEIPTS = 5000
_PENDING = ("state", "in", ["waiting", "confirmed", "assigned", "partially_available"])


def _inside(name: str, warehouses: api.Records) -> tuple[str, str, list[int]]:
    """A condition on their locations, found as Odoo finds them for its figures."""
    return name, "child_of", warehouses.view_location_id.ids


def short(call: api.Call, warehouses: api.Records) -> list[int]:
    """The products whose forecast is below zero. Only one that is going out, is below zero
    already, or is a kit of others, can be."""
    inside, products = _inside("location_id", warehouses), call.scope(PRODUCT)
    doubtful = {MOVE: [_PENDING, inside], QUANT: [("quantity", "<", 0), inside]}
    ids = [
        product_id
        for model, domain in doubtful.items()
        for (product_id,) in call.scope(model).totals(domain, ["product_id"], [])
    ]
    found = products.among(ids).with_context(warehouse_id=warehouses.ids)
    short = found.filtered(lambda product: product.virtual_available < 0)
    if short and "is_kits" in found._fields:
        kits = products.search([("is_kits", "=", True)]).with_env(found.env)
        short |= kits.filtered(lambda kit: kit.virtual_available < 0)
    return list(short.ids)


def locations(call: api.Call, ids: list[int], warehouses: api.Records) -> dict[int, api.Json]:
    if call.hides(QUANT, ("product_id", "location_id", "quantity")):
        return {}
    groups = call.scope(QUANT).totals(
        [("product_id", "in", ids), _inside("location_id", warehouses)],
        ["product_id", "location_id"],
        ["quantity:sum"],
        order="quantity:sum desc, id:min",
    )
    names = api.record_names(call, LOCATION, [location_id for _, location_id, _ in groups])
    found: dict[int, api.Json] = {product_id: {"locations": []} for product_id in ids}
    for product_id, location_id, quantity in (group for group in groups if round(group[2], 6)):
        if len(own := found[product_id]["locations"]) < MAX_LOCATIONS:
            own.append({"name": names.get(location_id), "quantity": round(quantity, 6)})
        else:
            found[product_id]["truncated"] = ["locations"]
    return found


def next_receipts(call: api.Call, ids: list[int], warehouses: api.Records) -> dict[int, api.Json]:
    scope = call.open_scope(MOVE)
    used = ("product_id", "product_qty", "date", "picking_id")
    unread = ("state", "location_id", "location_dest_id", "product_uom_qty", "date_deadline")
    if not scope or call.hides(MOVE, (*used, *unread)):
        return {}
    coming = [
        *(_PENDING, ("product_id", "in", ids)),
        *(_inside("location_dest_id", warehouses), "!", _inside("location_id", warehouses)),
    ]
    bought = [name for name in ["purchase_line_id"] if name in scope.model._fields]
    names = [*used, "date_deadline", *filter(scope.can_filter, bought)]
    moves = scope.stored(coming, names, order="date, id", limit=MAX_RECEIPTS)
    by_product = defaultdict(list)
    for move in moves:
        by_product[move["product_id"]].append(move)
    for product_id, own in by_product.items():
        first = min(map(_arrival, own))
        by_product[product_id] = [move for move in own if _arrival(move) == first]
    pickings = [own[0]["picking_id"] for own in by_product.values()]
    transfers = api.record_names(call, PICKING, filter(None, pickings))
    is_cut = len(moves) == MAX_RECEIPTS
    if is_cut:
        call.remarks.notes.append("Some next receipts are left out. Ask for fewer products.")
    found: dict[int, api.Json] = {} if is_cut else {key: {"next_receipt": None} for key in ids}
    for product_id, own in by_product.items():
        receipt = {
            "date": api.moment(call, _arrival(own[0])),
            "quantity": round(sum(move["product_qty"] for move in own), 6),
            "transfer": transfers.get(own[0]["picking_id"]),
        }
        found[product_id] = {"next_receipt": receipt}
        scope.note_shown((move["id"] for move in own), ["date", "product_qty"])
    return found


def _arrival(move: api.Json) -> datetime:
    """A new day on a purchase's line moves only its receipt's deadline. The later day holds."""
    promised = move.get("purchase_line_id") and move["date_deadline"]
    arrival: datetime = max(move["date"], promised or move["date"])
    return arrival
