"""How one invoice is being paid: its instalments, and what has been set against them."""

from odoo.addons.agent_gateway import api

from .invoice import ITEM, MOVE, PARTIAL

AMOUNTS = (
    *("amount_residual", "amount_residual_currency", "amount_currency"),
    *("balance", "debit", "credit"),
)
MAX_ROWS = 100
_SIDES = (("debit", "credit"), ("credit", "debit"))


def of(call: api.Call, invoice: api.Records) -> api.Json:
    """In the invoice's own currency and sign."""
    items = call.needs(ITEM, *AMOUNTS, "date_maturity", "date", "move_id")
    call.needs(MOVE, "invoice_date_due", "payment_state", "move_type")
    due = [("move_id", "=", invoice.id), ("display_type", "=", "payment_term")]
    terms = items.search(due, order="date_maturity, id", limit=MAX_ROWS)
    sign, rounded = -invoice.direction_sign, invoice.currency_id.round
    instalments = [
        {
            "due": str(term.date_maturity),
            "amount": round(rounded(sign * term.amount_currency), 6),
            "open": round(rounded(sign * term.amount_residual_currency), 6),
        }
        for term in terms
    ]
    items.state_view()
    return {"instalments": instalments, "payments": _payments(call, terms)}


def _payments(call: api.Call, terms: api.Records) -> list[api.Json]:
    """A payment whose own entry is out of scope keeps its amount, as the open amount shows that."""
    partials = call.needs(PARTIAL, "amount", "debit_amount_currency", "credit_amount_currency")
    matched = [
        (partial[f"{own}_amount_currency"], partial[f"{other}_move_id"].id)
        for own, other in _SIDES
        for partial in partials.search([(f"{own}_move_id", "in", terms.ids)], limit=MAX_ROWS)
    ]
    moves = call.scope(MOVE)
    seen = [("id", "in", [item for _, item in matched]), ("move_id", "in", moves.query())]
    others = {item.id: item for item in call.scope(ITEM).search(seen)}
    names = api.record_names(call, MOVE, [item.move_id.id for item in others.values()])
    rows = []
    for amount, item in ((amount, others.get(item)) for amount, item in matched if amount):
        row = {"amount": round(amount, 6)}
        if item:
            is_credit = item.move_id.move_type.endswith("refund")
            kind = (
                "credit_note"
                if is_credit
                else "invoice"
                if item.move_id.is_invoice()
                else "payment"
            )
            row |= {"date": str(item.date), "kind": kind, "name": names.get(item.move_id.id)}
        rows.append(row)
    if len(matched) >= MAX_ROWS:
        call.remarks.notes.append(f"Only the first {MAX_ROWS} payments are shown.")
    return sorted(rows, key=lambda row: row.get("date", ""))
