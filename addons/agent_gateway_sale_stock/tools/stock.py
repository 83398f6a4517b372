"""Stock figures for each permitted warehouse, in products and in a quotation's warnings."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from odoo import models
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.core.errors import Refusal
from odoo.addons.agent_gateway.core.masks import REDACTED
from odoo.addons.agent_gateway.core.text import quote
from odoo.addons.agent_gateway.declarations.tool import Tool
from odoo.addons.agent_gateway.orm.types import Records
from odoo.addons.agent_gateway.policy.grants import Reads
from odoo.addons.agent_gateway.scope.call import Call
from odoo.addons.agent_gateway_sale.compat import LINE_UNIT
from odoo.addons.agent_gateway_sale.scope import reads
from odoo.addons.agent_gateway_sale.scope.reads import LINE, ORDER, PRODUCT
from odoo.tools import ormcache

WAREHOUSE, QUANT, MOVE = "stock.warehouse", "stock.quant", "stock.move"
_READS = {WAREHOUSE: Reads(("code",)), **dict.fromkeys((QUANT, MOVE, "stock.location"), Reads(()))}
# With Manufacturing, Odoo looks for a kit's bill of materials to work out any figure.
_KITS = dict.fromkeys(("mrp.bom", "mrp.bom.line"), Reads(()))
# Each figure's field on the product, and the fields that Odoo sums for it.
_FIGURES: dict[str, tuple[str, dict[str, tuple[str, ...]]]] = {
    "on_hand": ("qty_available", {QUANT: ("quantity",)}),
    "free": ("free_qty", {QUANT: ("quantity", "reserved_quantity")}),
    "forecast": ("virtual_available", {QUANT: ("quantity",), MOVE: ("product_qty",)}),
}


class AgentTools(models.AbstractModel):
    _inherit = "agent.tools"

    @ormcache("classes")
    def _declared(self, classes: int) -> dict[str, Tool]:
        tools = dict(super()._declared(classes))
        for name in ("odoo_search_product", *reads.QUOTING_TOOLS):
            tools[name] = replace(tools[name], reads={**tools[name].reads, **_READS, **_KITS})
        return tools

    def _stock_of(self, call: Call, ids: list[int], warehouse: str | None) -> dict[int, list[Json]]:
        if not warehouse and not _shows_stock(call):
            return {}
        warehouses = permitted_warehouses(call) if _shows_stock(call) else call.env[WAREHOUSE]
        if warehouse:
            warehouses = _with_code(warehouses, warehouse)
        products = call.env[PRODUCT].browse(ids).filtered("is_storable")
        figures = {place.code: _figures(call, products, place) for place in warehouses}
        return {
            product.id: [
                {"warehouse": code, **found[product.id]} for code, found in figures.items()
            ]
            for product in products
        }

    def _order_warnings(self, call: Call, order: Json) -> list[Json]:
        return [*super()._order_warnings(call, order), *_shortages(call, order)]


def permitted_warehouses(call: Call) -> Records:
    scope, codes = call.scope(WAREHOUSE), call.policy.document.get("warehouses")
    order = "sequence, id" if scope.can_filter("sequence") else "id"
    found = scope.search([], order=order, fetch=("code", "view_location_id"))
    return found.filtered(lambda warehouse: codes is None or warehouse.code in codes)


def _shows_stock(call: Call) -> bool:
    """Odoo computes the figures together, from all of these models."""
    products = reads.open_scope(call, PRODUCT)
    return bool(
        products
        and products.can_filter("is_storable")
        and all(model in call.policy.fixed_views for model in _READS)
        and all(reads.open_scope(call, model) for model in (WAREHOUSE, QUANT))
        and call.scope(WAREHOUSE).shows("code")
    )


def _with_code(warehouses: Records, code: str) -> Records:
    found = warehouses.filtered(lambda place: place.code.casefold() == code.strip().casefold())
    if not found:
        known = ", ".join(warehouses.mapped("code")) or "none"
        message = f"No warehouse {quote(code)} is available to this agent. Available: {known}."
        raise Refusal("not_found", message)
    return found


def _shown_figures(call: Call) -> list[str]:
    """A figure is hidden if its field is, or if the policy hides some of what it sums."""
    masks = call.scope(PRODUCT).view.masks
    if any(field in masks for field, _ in _FIGURES.values()):
        return []  # With nothing reserved or expected, the three are the same.
    return [
        key
        for key, (field, sources) in _FIGURES.items()
        if not reads.hides(call, PRODUCT, [field])
        and not any(
            reads.hides(call, model, names) or reads.rule_domain(call, model)
            for model, names in sources.items()
        )
    ]


def _figures(call: Call, products: Records, warehouse: Records) -> dict[int, Json]:
    shown = _shown_figures(call)
    return {
        product.id: {
            key: float(f"{product[field]:.15g}") if key in shown else REDACTED
            for key, (field, _) in _FIGURES.items()
        }
        for product in products.with_context(warehouse_id=warehouse.id)
    }


def _shortages(call: Call, order: Json) -> Iterator[Json]:
    """Products of which the order needs more than its warehouse has free, or will have."""
    if not _shows_stock(call) or reads.hides(call, ORDER, ["warehouse_id"]):
        return
    if order["state"] != "draft" or reads.hides(call, LINE, ("product_id", "product_uom_qty")):
        return
    wanted = _wanted(call, order["order_line"])
    if not wanted:
        return
    products = call.env[PRODUCT].browse(wanted)
    for warehouse in permitted_warehouses(call).filtered(lambda w: w.id == order["warehouse_id"]):
        for product_id, figures in _figures(call, products, warehouse).items():
            known = [figures[key] for key in ("free", "forecast") if figures[key] != REDACTED]
            if known and round(wanted[product_id], 6) > min(known):
                message = (
                    f"Short stock of product {product_id}: {wanted[product_id]:.15g} wanted,"
                    f" and {warehouse.code} can promise {max(min(known), 0):.15g}."
                )
                place = {"product_id": product_id, "warehouse": warehouse.code}
                yield {"code": "short_stock", "message": message, **place, **figures}


def _wanted(call: Call, lines: list[Json]) -> dict[int, float]:
    """The quantity of each stocked product in scope, in that product's own unit."""
    ids = [line["product_id"] for line in lines if line["product_id"]]
    stocked = call.scope(PRODUCT).among(ids).filtered("is_storable")
    units = {product.id: product.uom_id for product in stocked}
    wanted: defaultdict[int, float] = defaultdict(float)
    for line in lines:
        if unit := units.get(line["product_id"]):
            sold_in = unit.browse(line[LINE_UNIT])
            quantity = sold_in._compute_quantity(line["product_uom_qty"], unit, round=False)
            wanted[line["product_id"]] += quantity
    return wanted
