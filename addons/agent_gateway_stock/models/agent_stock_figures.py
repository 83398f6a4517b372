"""Stock figures for each permitted warehouse. A pack that shows any inherits this."""

from collections.abc import Mapping

from odoo import models
from odoo.addons.agent_gateway import api

PRODUCT, WAREHOUSE, QUANT, MOVE = "product.product", "stock.warehouse", "stock.quant", "stock.move"
_NOTHING = api.Reads(())
_READS = {
    WAREHOUSE: api.Reads(("code",)),
    **dict.fromkeys((QUANT, MOVE, "stock.location"), _NOTHING),
}
# With Manufacturing, Odoo looks for a kit's bill of materials to work out any figure.
_KITS = dict.fromkeys(("mrp.bom", "mrp.bom.line"), _NOTHING)
# Each figure's field on the product, and the fields that Odoo sums for it.
_FIGURES: dict[str, tuple[str, dict[str, tuple[str, ...]]]] = {
    "on_hand": ("qty_available", {QUANT: ("quantity",)}),
    "free": ("free_qty", {QUANT: ("quantity", "reserved_quantity")}),
    "forecast": ("virtual_available", {QUANT: ("quantity",), MOVE: ("product_qty",)}),
}


class StockFigures(models.AbstractModel):
    _name = "agent.stock.figures"
    _description = "Agent Stock Figures"

    def _stock_reads(self) -> Mapping[str, api.Reads]:
        return {**_READS, **_KITS}

    def _shows_stock(self, call: api.Call) -> bool:
        """Odoo computes the figures together, from all of these models."""
        products = call.open_scope(PRODUCT)
        return bool(
            products
            and products.can_filter("is_storable")
            and not any(call.withholds(model, ()) for model in _READS)
            and all(map(call.open_scope, (WAREHOUSE, QUANT)))
            and call.scope(WAREHOUSE).shows("code")
        )

    def _shows_forecast(self, call: api.Call) -> bool:
        return "forecast" in shown_figures(call)

    def _stocked(self) -> api.Domain:
        """The products that have stock figures. A kit has those of its parts."""
        storable = ("is_storable", "=", True)
        has_kits = "is_kits" in self.env[PRODUCT]._fields
        return ["|", storable, ("is_kits", "=", True)] if has_kits else [storable]

    def _with_stock(self, products: api.Records) -> api.Records:
        return products.filtered_domain(self._stocked())

    def _permitted_warehouses(self, call: api.Call) -> api.Records:
        scope, codes = call.scope(WAREHOUSE), call.policy.document.get("warehouses")
        order = "sequence, id" if scope.can_filter("sequence") else "id"
        found = scope.search([], order=order, fetch=("code", "view_location_id"))
        return found.filtered(lambda warehouse: codes is None or warehouse.code in codes)

    def _with_code(self, warehouses: api.Records, code: str) -> api.Records:
        found = warehouses.filtered(lambda place: place.code.casefold() == code.strip().casefold())
        if not found:
            known = ", ".join(warehouses.mapped("code")) or "none"
            message = f"No warehouse {api.quote(code)} is available to this agent."
            raise api.Refusal("not_found", f"{message} Available: {known}.")
        return found

    def _stock_figures(
        self, call: api.Call, products: api.Records, warehouses: api.Records
    ) -> dict[int, api.Json]:
        shown = shown_figures(call)
        return {
            product.id: {
                key: float(f"{product[field]:.15g}") if key in shown else api.REDACTED
                for key, (field, _) in _FIGURES.items()
            }
            for product in products.with_context(warehouse_id=warehouses.ids)
        }


def shown_figures(call: api.Call) -> list[str]:
    """A figure is hidden if its field is, or if the policy hides some of what it sums."""
    masks = call.scope(PRODUCT).grant.masks
    if any(field in masks for field, _ in _FIGURES.values()):
        return []  # With nothing reserved or expected, the three are the same.
    return [
        key
        for key, (field, sources) in _FIGURES.items()
        if not call.hides(PRODUCT, [field])
        and not any(
            call.hides(model, names) or call.written_domain(model)
            for model, names in sources.items()
        )
    ]
