"""What transfers and their moves mean."""

from odoo import models
from odoo.addons.agent_gateway import api


class Inventory(models.AbstractModel):
    _name = "agent.pack.stock"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Inventory"

    def _profiles(self) -> list[api.Profile]:
        return [
            api.Profile(model="stock.picking", open_states=("draft",)),
            api.Profile(model="stock.move", open_states=("draft",)),
            api.Profile(model="stock.move.line", parents=("move_id",)),
            *(
                api.Profile(model=model, closed=("qty_available",), supports=("stock.route",))
                for model in ("product.product", "product.template")
            ),
        ]
