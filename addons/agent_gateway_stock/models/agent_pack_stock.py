"""What transfers and their moves mean."""

from odoo import models
from odoo.addons.agent_gateway import api


class Inventory(models.AbstractModel):
    _name = "agent.pack.stock"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Inventory"

    def _profiles(self) -> list[api.Profile]:
        return [
            api.Profile(
                model="stock.picking",
                open_states=("draft",),
                harmless=("carrier_tracking_ref",),
                follows=("date_deadline", "scheduled_date"),
            ),
            api.Profile(model="stock.move", follows=("date_deadline", "date", "reservation_date")),
            api.Profile(
                model="stock.move", open_states=("draft",), apart=_in_stock_units("product_qty")
            ),
            api.Profile(
                model="stock.move.line",
                parents=("move_id",),
                apart=_in_stock_units("quantity_product_uom"),
            ),
            api.Profile(
                model="stock.quant", apart=_in_stock_units("quantity", "reserved_quantity")
            ),
            *api.lookup_tables("stock.location", named_by="complete_name"),
            *api.lookup_tables("stock.warehouse", "stock.picking.type", "stock.route"),
            *api.lookup_tables("delivery.carrier"),
            *(
                api.Profile(model=model, closed=("qty_available",), supports=("stock.route",))
                for model in ("product.product", "product.template")
            ),
        ]


def _in_stock_units(*fields: str) -> tuple[api.Apart]:
    return (api.Apart("product_id.uom_id", fields),)
