"""What invoices and payments mean."""

from odoo import models
from odoo.addons.agent_gateway import api

# They are positive on a credit note and on a bill too. The `_signed` ones net out.
_UNSIGNED = ("amount_untaxed", "amount_tax", "amount_total", "amount_residual")


class Invoicing(models.AbstractModel):
    _name = "agent.pack.account"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Invoicing"

    def _profiles(self) -> list[api.Profile]:
        return [
            api.Profile(
                model="account.move",
                open_states=("draft",),
                apart=(api.Apart("move_type", _UNSIGNED),),
            ),
            api.Profile(
                model="account.move.line",
                parents=("move_id",),
                apart=(api.Apart("move_type", ("quantity", "price_subtotal", "price_total")),),
            ),
            api.Profile(
                model="account.payment",
                open_states=("draft",),
                apart=(api.Apart("payment_type", ("amount",)),),
            ),
            *api.lookup_tables("account.payment.term", "account.journal", "account.tax"),
            *api.lookup_tables("account.fiscal.position", "account.incoterms"),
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
