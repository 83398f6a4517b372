"""What the sales tools read, and the further masks that follow from a policy's own."""

from collections.abc import Iterable
from dataclasses import replace

from odoo.addons.agent_gateway.policy import grants
from odoo.addons.agent_gateway.policy.grants import Reads
from odoo.addons.agent_gateway.scope.call import Call
from odoo.addons.agent_gateway.scope.scope import Scope
from odoo.addons.agent_gateway.tools.partners import PARTNER_MASKS

from ..compat import LINE_UNIT, warning_switch

ORDER, LINE = "sale.order", "sale.order.line"
PARTNER, PRODUCT, VARIANT = "res.partner", "product.product", "product.template.attribute.value"
VARIANT_FIELD = "product_template_variant_value_ids"

# Each maps a field to its key in a reply.
AMOUNTS = {name: name for name in ("amount_untaxed", "amount_tax", "amount_total")}
LISTED_KEYS = {
    "name": "name",
    "state": "state",
    "date_order": "date_order",
    "partner_id": "customer",
    "client_order_ref": "client_order_ref",
    "user_id": "salesperson",
    "amount_untaxed": "amount_untaxed",
    "amount_total": "amount_total",
}
ORDER_KEYS = {**LISTED_KEYS, **AMOUNTS, "validity_date": "valid_until"}
ORDER_PROGRESS_KEYS = {"invoice_status": "invoice_status", "delivery_status": "delivery_status"}
PRICES = {name: name for name in ("price_unit", "price_subtotal", "price_total")}
LINE_KEYS = {
    "display_type": "display_type",
    "product_id": "product",
    "name": "description",
    "product_uom_qty": "quantity",
    LINE_UNIT: "unit",
    "discount": "discount",
    **PRICES,
}
LINE_PROGRESS_KEYS = {"qty_delivered": "delivered", "qty_invoiced": "invoiced"}
PRODUCT_KEYS = {
    "name": "name",
    "default_code": "default_code",
    "barcode": "barcode",
    "type": "type",
    "uom_id": "unit",
    "lst_price": "list_price",
    VARIANT_FIELD: "variant",
}
CANDIDATE_FIELDS = ("name", "is_company", "parent_id", "ref", "city")
WARNING_FIELDS = {
    model: (name, *warning_switch(name))
    for model, name in ((PARTNER, "sale_warn_msg"), (PRODUCT, "sale_line_warn_msg"))
}

PRODUCTS = {
    PRODUCT: Reads((*PRODUCT_KEYS, "currency_id", *WARNING_FIELDS[PRODUCT])),
    VARIANT: Reads(("name",)),
}
ORDERS = {
    ORDER: Reads((*ORDER_KEYS, *ORDER_PROGRESS_KEYS)),
    LINE: Reads((*LINE_KEYS, *LINE_PROGRESS_KEYS)),
    PARTNER: Reads((*CANDIDATE_FIELDS, *WARNING_FIELDS[PARTNER]), PARTNER_MASKS),
}
ORDERS_AND_PRODUCTS = {**ORDERS, **PRODUCTS}

QUOTING_TOOLS = ("odoo_preview_sale_order", "odoo_create_sale_order_draft", "odoo_add_order_line")
_FIGURES = {ORDER: tuple(AMOUNTS), LINE: (*PRICES, "product_uom_qty", "discount")}
LIST_PRICES = ("list_price", "lst_price")


def hides(call: Call, model: str, names: Iterable[str]) -> bool:
    """Whether one of these fields is masked, denied, or closed to the agent or its operator."""
    if model not in call.policy.fixed_views:
        return False
    return not all(map(call.scope(model).can_filter, names))


def hides_money(call: Call) -> bool:
    """An order's figures follow from each other, so hiding one of them hides every amount.

    An agent that can price an order would also learn a list price from it.
    """
    quotes = any(name in call.policy.tools for name in QUOTING_TOOLS)
    figures = {**_FIGURES, PRODUCT: LIST_PRICES} if quotes else _FIGURES
    return any(hides(call, model, names) for model, names in figures.items())


def redacting(scope: Scope, names: Iterable[str]) -> Scope:
    view, masks = scope.view, dict.fromkeys(names, "redact")
    hidden = view.hidden.union(masks)
    return Scope(scope.call, replace(view, masks={**view.masks, **masks}, hidden=hidden))


def order_scope(call: Call) -> Scope:
    scope = call.scope(ORDER)
    return redacting(scope, AMOUNTS) if hides_money(call) else scope


def line_scope(call: Call) -> Scope:
    scope = call.scope(LINE)
    return redacting(scope, PRICES) if hides_money(call) else scope


def open_scope(call: Call, model: str) -> Scope | None:
    """The scope of a model that a reply can do without."""
    if model in call.policy.fixed_views and (scope := call.scope(model)).is_open():
        return scope
    return None


def rule_domain(call: Call, model: str) -> list[object]:
    written: list[object] = call.policy.document["models"].get(model, {}).get("domain", [])
    return written


def with_archived(scope: Scope) -> Scope:
    """The same scope, archived records included: orders outlive their contacts and products."""
    call = scope.call
    written = rule_domain(call, scope.view.model)
    domain = grants.rule_domain(scope.model, written, call.policy.document["timezone"])
    wider = Scope(call, replace(scope.view, domain=domain))
    wider.model = wider.model.with_context(active_test=False)
    return wider
