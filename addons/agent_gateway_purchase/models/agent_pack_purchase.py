"""What requests for quotation and purchase orders mean."""

from odoo import models
from odoo.addons.agent_gateway import api


class Purchases(models.AbstractModel):
    _name = "agent.pack.purchase"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Purchases"

    def _profiles(self) -> list[api.Profile]:
        return [
            api.Profile(
                model="purchase.order",
                open_states=("draft", "sent"),
                closed=("date_approve",),
                harmless=("partner_ref", "date_planned"),
                to_lines=("order_line.date_planned",),
            ),
            api.Profile(
                model="purchase.order.line",
                parents=("order_id",),
                harmless=("date_planned",),
                prices=("price_unit", "discount", "taxes_id", "tax_ids"),
                closed=("qty_received", "qty_received_manual", "qty_received_method"),
                apart=(api.Apart("product_id.uom_id", ("product_uom_qty",)),),
            ),
        ]
