"""Quotations and orders, as the document kit knows them."""

from odoo.addons.agent_gateway import api

from . import compat

_STATES = ["draft", "sent", "sale", "cancel"]

SPEC = api.Document(
    model="sale.order",
    noun="quotation",
    party=api.Party("partner_id", "customer", caution="sale_warn"),
    owner=api.Party("user_id", "salesperson"),
    reference="client_order_ref",
    lines=api.Lines(
        model="sale.order.line",
        quantity="product_uom_qty",
        unit=compat.LINE_UNIT,
        progress={
            "qty_delivered": "delivered",
            "qty_invoiced": "invoiced",
            "agent_customer_code": "customer_code",
        },
        party_code="agent_customer_code",
    ),
    products=api.Products(
        domain=[("sale_ok", "=", True)],
        adjective="saleable",
        text="description_sale",
        prices=("list_price", "lst_price"),
        caution="sale_line_warn",
    ),
    states={**{state: [state] for state in _STATES}, "quotation": _STATES[:2], "any": _STATES},
    options={
        "commitment_date": "delivery_date",
        "validity_date": "valid_until",
        "partner_shipping_id": "delivery_address_id",
    },
    arguments={"lead_id": api.schema.record_id(), "carrier": api.schema.text()},
    links=("opportunity_id", "carrier_id"),
    due="commitment_date",
    to_invoice=True,
    addresses={"partner_invoice_id": "invoice_address", "partner_shipping_id": "delivery_address"},
    report="sale.report_saleorder",
    part="orders",
    progress={name: name for name in ("invoice_status", "delivery_status")},
    terms=(
        *("partner_invoice_id", "partner_shipping_id"),
        *("pricelist_id", "fiscal_position_id", "payment_term_id"),
    ),
    pricing=("pricelist_id", "currency_id", "fiscal_position_id", "date_order"),
    signature="agent_name",
    limits=api.Limits("", ("max_discount", "max_amount", "max_quantity", "propose_prices")),
    draft_groups=("agent_gateway.group_agent_draft",),
    search=api.Named(
        "odoo_search_sale_order",
        "Find quotations and orders, newest first.",
    ),
    get=api.Named(
        "odoo_get_sale_order",
        "One order, by number or customer's reference: lines and dates, deliveries, invoices.",
    ),
    preview=api.Named("odoo_preview_sale_order", "Price a quotation. Stores nothing."),
    draft=api.Named(
        "odoo_create_sale_order_draft",
        "Draft a quotation at Odoo's prices. A known customer_code needs no product."
        " With price, or over a limit, it is a proposal.",
    ),
    add_line=api.Named(
        "odoo_add_order_line",
        "Add one line to your own draft quotation.",
    ),
    update=api.Named(
        "odoo_update_sale_order_draft",
        "Revise a quotation. It may become a proposal.",
    ),
    totals=api.Totals(
        tool=api.Named(
            "odoo_sales_summary",
            "Sales totals in the company's currency. Default state: sale.",
        ),
        report="sale.report",
        date="date",
        untaxed="price_subtotal",
        total="price_total",
        quantity="product_uom_qty",
        document="order_reference",
        state="sale",
    ),
)
