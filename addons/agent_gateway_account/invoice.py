"""Invoices, bills and credit notes, as the document kit knows them."""

from odoo.addons.agent_gateway import api

MOVE, ITEM, PARTIAL = "account.move", "account.move.line", "account.partial.reconcile"
TYPES = {
    "receivable": ["out_invoice", "out_refund", "out_receipt"],
    "payable": ["in_invoice", "in_refund", "in_receipt"],
}
_STATES = ["draft", "posted", "cancel"]

SPEC = api.Document(
    model=MOVE,
    noun="invoice",
    key="invoice",
    party=api.Party("partner_id", "customer"),
    owner=api.Party("invoice_user_id", "salesperson"),
    reference="ref",
    date="invoice_date",
    domain=[("move_type", "in", [*TYPES["receivable"], *TYPES["payable"]])],
    lines=api.Lines(
        model=ITEM,
        field="invoice_line_ids",
        parent="move_id",
        quantity="quantity",
        unit="product_uom_id",
        domain=[
            ("display_type", "in", ["product", "line_section", "line_subsection", "line_note"])
        ],
    ),
    products=api.Products(domain=[], adjective="invoiced", text="description_sale"),
    states={
        **{state: [state] for state in _STATES},
        **{payment: ["posted"] for payment in ("unpaid", "overdue", "paid")},
        "any": _STATES,
    },
    filters={"kind": api.schema.choice(*TYPES)},
    due="invoice_date_due",
    columns={
        name: name for name in ("move_type", "invoice_date_due", "payment_state", "amount_residual")
    },
    amounts=(*api.AMOUNTS, "amount_residual"),
    details={"invoice_origin": "origin", "invoice_payment_term_id": "payment_term"},
    report="account.report_invoice_with_payments",
    search=api.Named(
        "odoo_search_invoice",
        "Find invoices, bills (payable) and credit notes. For net sums use odoo_receivables.",
    ),
    get=api.Named(
        "odoo_get_invoice", "One invoice or bill: lines, payments, instalments and what is open."
    ),
)
