"""Policies of format 1, in which a tool showed its fields whatever the rules said.

The table is what each tool showed then. It never grows: a field that a tool has gained since must
not reach an agent that was not given it.
"""

from collections.abc import Iterator
from dataclasses import replace

from ..core.canonical import Json
from ..core.sentences import Joined, _lt
from ..core.text import quote, suggest
from ..declarations.tool import Tool
from ..orm.types import Env
from . import needs
from .reader import Problem

_NAMED = "name is_company parent_id ref city"
_FOUND = f"{_NAMED} function country_id email phone vat"
_ADDRESS = "street street2 zip city state_id country_id"
_PRODUCT = "name default_code product_template_variant_value_ids"
_CHOSEN_PRODUCT = f"{_PRODUCT} barcode uom_id"
_LISTED = "name state partner_id amount_untaxed amount_total"
_LINE = "display_type product_id name discount price_unit price_subtotal price_total"
_UNIT = "product_uom product_uom_id"  # Odoo 18 has one of the names, and Odoo 19 the other.

_SALES = f"{_LISTED} date_order client_order_ref user_id"
_SALE = {
    "sale.order": f"{_SALES} amount_tax commitment_date validity_date partner_shipping_id"
    " partner_invoice_id invoice_status delivery_status",
    "sale.order.line": f"{_LINE} product_uom_qty {_UNIT} qty_delivered qty_invoiced",
    "product.product": _PRODUCT,
}
_SALE_DRAFT = {
    **_SALE,
    "res.partner": f"{_NAMED} sale_warn_msg sale_warn",
    "product.product": f"{_CHOSEN_PRODUCT} description_sale sale_line_warn_msg sale_line_warn",
    "stock.warehouse": "code",
}
_PURCHASES = f"{_LISTED} date_order partner_ref user_id"
_PURCHASE = {
    "purchase.order": f"{_PURCHASES} amount_tax date_planned invoice_status receipt_status",
    "purchase.order.line": f"{_LINE} product_qty {_UNIT} date_planned qty_received qty_invoiced",
    "res.partner": _NAMED,
    "product.product": _PRODUCT,
}
_PURCHASE_DRAFT = {
    **_PURCHASE,
    "res.partner": f"{_NAMED} purchase_warn_msg purchase_warn",
    "product.product": f"{_CHOSEN_PRODUCT} description_purchase purchase_line_warn_msg"
    " purchase_line_warn",
}
_INVOICES = (
    f"{_LISTED} invoice_date ref invoice_user_id move_type invoice_date_due payment_state"
    " amount_residual"
)
_LEADS = {
    "crm.lead": "name type expected_revenue probability contact_name partner_id partner_name"
    " user_id stage_id lost_reason_id email_from phone date_deadline date_closed",
    "res.partner": _NAMED,
}

SHOWN: dict[str, dict[str, str]] = {
    "odoo_search_partner": {"res.partner": _FOUND},
    "odoo_get_partner": {"res.partner": f"{_FOUND} {_ADDRESS} type website user_id category_id"},
    "odoo_search_product": {
        "product.product": f"{_CHOSEN_PRODUCT} type lst_price currency_id",
        "stock.warehouse": "code",
    },
    "odoo_search_sale_order": {"sale.order": _SALES, "res.partner": _NAMED},
    "odoo_get_sale_order": {**_SALE, "res.partner": f"{_NAMED} {_ADDRESS}"},
    "odoo_sales_summary": {
        "sale.order": "state date_order partner_id user_id amount_untaxed amount_total",
        "sale.order.line": f"product_id product_uom_qty {_UNIT} price_subtotal price_total",
        "res.partner": _NAMED,
        "product.product": f"{_PRODUCT} uom_id",
    },
    "odoo_preview_sale_order": _SALE_DRAFT,
    "odoo_create_sale_order_draft": _SALE_DRAFT,
    "odoo_add_order_line": _SALE_DRAFT,
    "odoo_update_sale_order_draft": _SALE_DRAFT,
    "odoo_search_purchase_order": {
        "purchase.order": _PURCHASES,
        "purchase.order.line": f"product_id product_qty qty_received {_UNIT} date_planned",
        "res.partner": _NAMED,
        "product.product": _CHOSEN_PRODUCT,
    },
    "odoo_get_purchase_order": _PURCHASE,
    "odoo_create_rfq_draft": _PURCHASE_DRAFT,
    "odoo_update_rfq_draft": _PURCHASE_DRAFT,
    "odoo_vendor_prices": {
        "product.supplierinfo": "partner_id product_id product_tmpl_id price discount currency_id"
        f" min_qty date_start date_end delay {_UNIT}",
        "res.partner": "name",
        "product.product": _CHOSEN_PRODUCT,
    },
    "odoo_search_invoice": {"account.move": _INVOICES, "res.partner": _NAMED},
    "odoo_get_invoice": {
        "account.move": f"{_INVOICES} amount_tax invoice_origin invoice_payment_term_id",
        "account.move.line": f"{_LINE} quantity product_uom_id",
        "res.partner": _NAMED,
        "product.product": _PRODUCT,
    },
    "odoo_receivables": {"res.partner": _NAMED},
    "odoo_search_transfer": {
        "stock.picking": "name state origin scheduled_date date_done picking_type_code partner_id"
        " date_deadline carrier_id carrier_tracking_ref",
        "stock.move": "product_id product_uom_qty quantity product_uom",
        "res.partner": "name parent_id",
        "product.product": _CHOSEN_PRODUCT,
    },
    "odoo_stock_outlook": {
        "product.product": _CHOSEN_PRODUCT,
        "stock.picking": "name",
        "stock.warehouse": "code",
    },
    "odoo_search_lead": _LEADS,
    "odoo_create_lead": _LEADS,
    "odoo_pipeline": {
        "crm.lead": "type expected_revenue probability user_id stage_id lost_reason_id date_closed"
    },
}


def problems(document: Json) -> Iterator[Problem]:
    """What only this format refuses."""
    for model, rule in document.get("models", {}).items():
        readable = rule.get("read", ())
        for name in (name for name in rule.get("mask", {}) if name not in readable):
            message = _lt("%(name)s is masked but not readable.", name=quote(name))
            place = ("models", model, "mask", name.lower())
            yield Problem(place, Joined(message, suggest(name, readable)))


def upgraded(env: Env, document: Json) -> Json:
    """The same policy in format 2: the fields that its tools showed become rules."""
    tools = [_as_it_was(env, tool) for tool in needs.granted_tools(env, document)]
    completed = needs.with_rules(env, document, tools)
    for model, rule in document.get("models", {}).items():
        # A rule that only narrowed the tools gave the erp_* tools nothing to read.
        if not rule.get("read") and completed["models"][model].get("read"):
            completed["models"][model].setdefault("search", False)
    return completed


def _as_it_was(env: Env, tool: Tool) -> Tool:
    """Another addon's tool goes by its declaration."""
    if not (then := SHOWN.get(tool.name)):
        return tool
    reads = {
        model: replace(tool.reads[model], fields=tuple(dict.fromkeys(names.split())))
        for model, names in then.items()
        if model in tool.reads
    }
    named = {m: own for m, own in tool.reads.items() if m not in needs.ruled_by(env, tool)}
    return replace(tool, reads={**named, **reads})


def notices(before: Json, after: Json) -> list[str]:
    return [
        _lt(
            "Its tools showed these fields of %(model)s, so its rule now lists them: %(names)s.",
            model=model,
            names=", ".join(names) or _lt("none"),
        )
        for model, names in needs.added(before.get("models", {}), after["models"]).items()
    ]
