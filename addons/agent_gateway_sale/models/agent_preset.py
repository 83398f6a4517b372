"""The sales assistant, and the analyst's view of sales."""

from odoo import api, models
from odoo.addons.agent_gateway.declarations.preset import Preset

_READING = (
    "odoo_search_product",
    "odoo_search_sale_order",
    "odoo_get_sale_order",
    "odoo_sales_summary",
)


class Presets(models.AbstractModel):
    _inherit = "agent.preset"

    @api.model
    def _all(self) -> dict[str, Preset]:
        return {**super()._all(), "sales-assistant": self._sales_assistant()}

    def _analyst(self) -> Preset:
        preset: Preset = super()._analyst()
        preset.description = self.env._(
            "Searches and sums contacts, products and sales orders. Email and phone are masked."
            " It changes nothing."
        )
        preset.document["tools"] += _READING
        preset.document["models"]["sale.order"] = {
            "read": [
                *("name", "partner_id", "user_id", "state", "date_order"),
                *("amount_untaxed", "amount_total", "currency_id"),
            ]
        }
        return preset

    def _sales_assistant(self) -> Preset:
        return Preset(
            label=self.env._("Sales assistant"),
            description=self.env._(
                "Finds customers, products and orders, and drafts quotations at your prices."
                " A discount, or a new phone or job title for a contact, needs a person's approval."
            ),
            document={
                "mode": "read-write",
                "tools": [
                    *("odoo_search_partner", *_READING, "odoo_preview_sale_order"),
                    *("odoo_create_sale_order_draft", "odoo_add_order_line"),
                    *("erp_describe", "erp_propose_write", "erp_commit"),
                    *("erp_proposal_status", "erp_withdraw_proposal"),
                ],
                "models": {
                    "res.partner": {
                        "read": ["name", "city", "phone", "function"],
                        "write": ["phone", "function"],
                        "mask": {"phone": "last4"},
                    }
                },
            },
        )
