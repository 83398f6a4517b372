"""Requests for quotation and purchase orders, as the document kit knows them."""

from odoo.addons.agent_gateway import api

PRODUCT, OFFER = "product.product", "product.supplierinfo"
UNIT = "product_uom_id" if api.ODOO_19 else "product_uom"
TAXES = "tax_ids" if api.ODOO_19 else "taxes_id"
A_PRODUCT = {"product_id": api.schema.record_id(), "product": api.schema.text()}
_OPEN = ["draft", "sent", "to approve"]
_CONFIRMED = ["purchase"] if api.ODOO_19 else ["purchase", "done"]

SPEC = api.Document(
    model="purchase.order",
    noun="request for quotation",
    party=api.Party("partner_id", "vendor", caution="purchase_warn"),
    owner=api.Party("user_id", "buyer"),
    party_chooses_owner=True,
    reference="partner_ref",
    lines=api.Lines(
        model="purchase.order.line",
        quantity="product_qty",
        unit=UNIT,
        progress={"date_planned": "expected", "qty_received": "received", "qty_invoiced": "billed"},
    ),
    products=api.Products(
        domain=[("purchase_ok", "=", True)],
        adjective="purchasable",
        text="description_purchase",
        caution="purchase_line_warn",
    ),
    # Without an offer, the form takes the product's cost.
    price_sources={OFFER: ("price", "discount"), PRODUCT: ("standard_price",)},
    states={
        "draft": _OPEN[:1],
        "rfq": _OPEN,
        "on_order": _CONFIRMED,
        "purchase": _CONFIRMED,
        "cancel": ["cancel"],
        "any": [*_OPEN, *_CONFIRMED, "cancel"],
    },
    due="date_planned",
    to_invoice=True,
    options={"date_planned": "delivery_date"},
    report="purchase.report_purchaseorder",
    part="purchases",
    progress={name: name for name in ("invoice_status", "receipt_status")},
    terms=("fiscal_position_id", "payment_term_id"),
    pricing=("currency_id", "fiscal_position_id", "date_order"),
    signature="agent_name",
    limits=api.Limits("purchase", ("max_amount", "max_quantity", "propose_prices")),
    search=api.Named(
        "odoo_search_purchase_order",
        "Find RFQs and purchases, with the lines still awaited. on_order: still to come.",
    ),
    get=api.Named("odoo_get_purchase_order", "One purchase or RFQ: lines, receipts, bills."),
    draft=api.Named(
        "odoo_create_rfq_draft",
        "Draft an unsent RFQ at the vendor's prices. Default unit: the purchase unit. Beyond a"
        " limit you get a proposal.",
    ),
    update=api.Named(
        "odoo_update_rfq_draft",
        "Revise an RFQ. It may become a proposal.",
    ),
)
