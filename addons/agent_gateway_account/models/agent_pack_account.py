"""What invoices and payments mean."""

from odoo import models
from odoo.addons.agent_gateway import api


class Invoicing(models.AbstractModel):
    _name = "agent.pack.account"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Invoicing"

    def _profiles(self) -> list[api.Profile]:
        return [
            api.Profile(model="account.move", open_states=("draft",)),
            api.Profile(model="account.move.line", parents=("move_id",)),
            api.Profile(model="account.payment", open_states=("draft",)),
            api.Profile(
                model=api.PARTNER,
                catalogue_prices=("property_account_position_id",),
                closed=("autopost_bills",),  # It has the vendor's next bills posted unseen.
            ),
            *(
                api.Profile(model=model, catalogue_prices=("taxes_id", "supplier_taxes_id"))
                for model in ("product.product", "product.template")
            ),
        ]
