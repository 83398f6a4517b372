"""The role that reads the books: profit and loss, margins, credit limits and the value of stock."""

from odoo.addons.agent_gateway import api

from .invoice import ITEM

_READ = {
    api.PARTNER: ("name", "credit", "credit_limit"),
    "account.account": ("name", "code", "account_type"),
    ITEM: ("date", "account_id", "partner_id", "product_id", "parent_state", "balance"),
    "account.invoice.report": (
        *("invoice_date", "state", "move_type", "partner_id", "product_id", "invoice_user_id"),
        *("price_subtotal", "price_margin"),
    ),
    "product.product": ("name", "standard_price", "total_value"),
    "stock.valuation.layer": ("create_date", "product_id", "quantity", "uom_id", "value"),
}


def preset(env: api.Env, tools: list[str]) -> api.Preset:
    rules = {
        model: {"read": [name for name in names if name in env[model]._fields]}
        for model, names in _READ.items()
        if model in env
    }
    rules[api.PARTNER]["lookup"] = ["email", "phone"]
    general = ["odoo_search_partner", "erp_describe", "erp_search_read", "erp_aggregate"]
    return api.Preset(
        label=env._("Finance"),
        description=env._(
            "Reads profit and loss, margins, credit limits and the value of stock, as far as the"
            " person for whom it acts may. It changes nothing."
        ),
        document={"mode": "read-only", "tools": [*general, *tools], "models": rules},
    )
