"""What is short in some warehouses, where it lies, and when more comes."""

from odoo.addons.agent_gateway import api

from .transfers import MOVE, PICKING

PRODUCT, QUANT, LOCATION = "product.product", "stock.quant", "stock.location"
MAX_LOCATIONS = 10
_PENDING = ("state", "in", ["waiting", "confirmed", "assigned", "partially_available"])


def _inside(warehouses: api.Records) -> object:
    """Their locations, found as Odoo finds them for its figures."""
    places = warehouses.env[LOCATION].with_context(active_test=False)
    return places._search([("id", "child_of", warehouses.view_location_id.ids)])


def short(call: api.Call, warehouses: api.Records) -> list[int]:
    """The products whose forecast is below zero. Only one that is going out, or is below zero
    already, can be."""
    going = [_PENDING, ("location_id", "in", _inside(warehouses))]
    owed = [("quantity", "<", 0), ("location_id", "in", _inside(warehouses))]
    # Like Odoo's own figures, these are the agent's user's, whatever the operator's record rules.
    groups = (
        call.env[model]._read_group(domain, [], ["product_id:array_agg"])[0][0] or []
        for model, domain in ((MOVE, going), (QUANT, owed))
    )
    products = call.scope(PRODUCT).among(product for group in groups for product in group)
    products = products.with_context(warehouse_id=warehouses.ids)
    return [product.id for product in products if product.virtual_available < 0]


def locations(call: api.Call, ids: list[int], warehouses: api.Records) -> dict[int, api.Json]:
    scope = call.scope(QUANT)
    if call.hides(QUANT, ("product_id", "location_id", "quantity")):
        return {}
    held = [("product_id", "in", ids), ("location_id", "in", _inside(warehouses))]
    groups = scope.model._read_group(
        scope.domain(held),
        ["product_id", "location_id"],
        ["quantity:sum"],
        order="quantity:sum desc, id:min",
    )
    names = api.record_names(call, LOCATION, [location.id for _, location, _ in groups])
    found: dict[int, api.Json] = {product_id: {"locations": []} for product_id in ids}
    for product, location, quantity in (group for group in groups if round(group[2], 6)):
        if len(own := found[product.id]["locations"]) < MAX_LOCATIONS:
            own.append({"name": names.get(location.id), "quantity": round(quantity, 6)})
        else:
            found[product.id]["truncated"] = ["locations"]
    return found


def next_receipts(call: api.Call, ids: list[int], warehouses: api.Records) -> dict[int, api.Json]:
    scope = call.open_scope(MOVE)
    used = ("product_id", "product_qty", "date", "state", "location_id", "location_dest_id")
    if not scope or call.hides(MOVE, (*used, "picking_id", "product_uom_qty")):
        return {}
    coming = [
        *(_PENDING, ("product_id", "in", ids)),
        ("location_dest_id", "in", _inside(warehouses)),
        ("location_id", "not in", _inside(warehouses)),
    ]
    first = dict(scope.model._read_group(scope.domain(coming), ["product_id"], ["date:min"]))
    moves = scope.search([*coming, ("date", "in", list(first.values()))]) if first else scope.model
    moves = moves.filtered(lambda move: move.date == first[move.product_id])
    names = api.record_names(call, PICKING, moves.picking_id.ids)
    found: dict[int, api.Json] = {product_id: {"next_receipt": None} for product_id in ids}
    for product, own in moves.grouped("product_id").items():
        found[product.id]["next_receipt"] = {
            "date": api.moment(call, first[product]),
            "quantity": round(sum(own.mapped("product_qty")), 6),
            "transfer": names.get(own[0].picking_id.id),
        }
    return found
