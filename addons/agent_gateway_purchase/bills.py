"""A vendor's bill beside what was ordered and received. It only compares."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from odoo.addons.agent_gateway import api
from odoo.tools import float_compare

from .rfq import SPEC, UNIT

MOVE, ITEM = "account.move", "account.move.line"
ORDERED = (
    "product_id",
    "product_qty",
    UNIT,
    "price_unit",
    "discount",
    "qty_received",
    "qty_invoiced",
)
BILLED = ("product_id", "quantity", "product_uom_id", "price_unit", "discount")
HEADER = ("name", "ref", "partner_id", "state", "move_type", "invoice_date", "amount_untaxed")
BILLS = [("move_type", "in", ["in_invoice", "in_receipt"])]
MAX_OTHERS = 2000


@dataclass
class Line:
    """Of the bill. Its figures are in the unit and currency of its order's lines, if it has any."""

    number: int
    product_id: int | None
    quantity: float
    price: float
    ordered: api.Records


@dataclass
class Bill:
    vendor: api.Records
    ref: str
    lines: list[Line]
    stored: api.Records

    @property
    def untaxed(self) -> float:
        typed = sum(line.quantity * line.price for line in self.lines)
        return float(self.stored.amount_untaxed if self.stored else typed)


def _net(line: api.Records) -> float:
    return float(line.price_unit * (1 - line.discount / 100))


def stored(call: api.Call, bill: api.Records) -> Bill:
    items, ordered = call.needs(ITEM, *BILLED), call.needs(SPEC.lines.model, *ORDERED)
    found = items.search([("move_id", "=", bill.id), ("display_type", "=", "product")])
    if len(found) < len(bill.invoice_line_ids.filtered(lambda one: one.display_type == "product")):
        raise api.not_in_policy("Some of this bill's lines are hidden, so it cannot be checked.")
    in_scope, lines = ordered.among(found.purchase_line_id.ids), []
    if len(in_scope) < len(found.purchase_line_id):
        raise api.not_in_policy("This bill's purchase is hidden, so it cannot be checked.")
    items.note_shown(found.ids, BILLED)
    ordered.note_shown(in_scope.ids, ORDERED)
    for number, item in enumerate(found.sorted(lambda one: (one.sequence, one.id)), 1):
        line, quantity, price = item.purchase_line_id, item.quantity, _net(item)
        if line and item.product_uom_id:
            quantity = item.product_uom_id._compute_quantity(quantity, line[UNIT], round=False)
            price = item.product_uom_id._compute_price(price, line[UNIT])
            day = bill.invoice_date or call.today
            price = bill.currency_id._convert(price, line.currency_id, bill.company_id, day, False)
        lines.append(Line(number, item.product_id.id or None, quantity, price, line))
    return Bill(bill.partner_id, bill.ref or "", lines, bill)


def typed(call: api.Call, order: api.Records, ref: str, given: list[api.Json]) -> Bill:
    """``given`` has a ``product_id`` in each line, or None for what is no product of ours."""
    scope = call.needs(SPEC.lines.model, *ORDERED)
    ordered = scope.search([("order_id", "=", order.id)])
    scope.note_shown(ordered.ids, ORDERED)
    by_product = ordered.filtered("product_id").grouped(lambda line: line.product_id.id)
    lines = []
    for number, one in enumerate(given, 1):
        own = by_product.get(one["product_id"], ordered.browse())
        # A product can be ordered twice, in two units or at two prices.
        alike = own.filtered(lambda line, price=one["price"]: not _differ(line, price, _net(line)))
        own = (alike or own).filtered(lambda line, own=alike or own: line[UNIT] == own[0][UNIT])
        lines.append(Line(number, one["product_id"], one["quantity"], one["price"], own))
    return Bill(order.partner_id, ref, lines, call.env[MOVE])


def _differ(records: api.Records, one: float, other: float) -> bool:
    digits = records.env["decimal.precision"].precision_get("Product Price")
    return bool(float_compare(one, other, precision_digits=digits))


def differences(bill: Bill) -> Iterator[api.Json]:
    here: defaultdict[api.Records, float] = defaultdict(float)
    for line in bill.lines:
        here[line.ordered] += line.quantity
    last = {line.ordered: line.number for line in bill.lines}
    for line in bill.lines:
        which = {"line": line.number, "product_id": line.product_id}
        if not line.ordered:
            yield {**which, "kind": "not_ordered", "quantity": line.quantity, "price": line.price}
            continue
        if _differ(line.ordered, line.price, agreed := _net(line.ordered[0])):
            prices = {"billed": round(line.price, 6), "ordered": round(agreed, 6)}
            yield {**which, "kind": "price", **prices}
        if last[line.ordered] == line.number:
            yield from (
                {**which, **one} for one in _too_many(bill, line.ordered, here[line.ordered])
            )


def _too_many(bill: Bill, lines: api.Records, billed: float) -> Iterator[api.Json]:
    ordered, received, before = (
        sum(lines.mapped(name)) for name in ("product_qty", "qty_received", "qty_invoiced")
    )
    if bill.stored and bill.stored.state != "cancel":
        before -= billed  # Odoo counts this bill already, even as a draft.
    figures = {"billed": billed, "billed_before": before, "ordered": ordered, "received": received}
    figures = {key: round(value, 6) for key, value in figures.items()}
    is_received = (
        lines[0].product_id.type != "service" or lines[0].product_id.purchase_method == "receive"
    )
    if round(billed + before - ordered, 6) > 0:
        yield {"kind": "more_than_ordered", **figures}
    elif is_received and round(billed + before - received, 6) > 0:
        yield {"kind": "more_than_received", **figures}


def _plain(ref: str | None) -> str:
    """As people retype a number: without its case, its separators and its leading zeros."""
    return "".join(
        part.lstrip("0") for part in re.findall(r"\d+|[^\W\d_]+", (ref or "").casefold())
    )


def duplicates(call: api.Call, bill: Bill) -> list[api.Json]:
    """The vendor's other bills with this reference, or with this amount and day."""
    scope, partners = call.needs(MOVE, *HEADER), call.scope(api.PARTNER)
    if not partners.with_archived().among(bill.vendor.ids):
        raise api.not_in_policy("This bill's vendor is missing or hidden, so it cannot be checked.")
    others = [
        *(*BILLS, ("state", "!=", "cancel"), ("id", "not in", bill.stored.ids)),
        ("partner_id", "in", api.parties.family(partners, bill.vendor.id)),
    ]
    rows = scope.stored(others, HEADER, order="id desc", limit=MAX_OTHERS + 1)
    if len(rows) > MAX_OTHERS:
        call.remarks.notes.append(f"Only the vendor's latest {MAX_OTHERS} bills were compared.")
    scope.state_view()
    why = {}
    for row in rows:
        same_day = bill.stored.invoice_date and row["invoice_date"] == bill.stored.invoice_date
        if _plain(bill.ref) and _plain(row["ref"]) == _plain(bill.ref):
            why[row["id"]] = "same_reference"
        elif same_day and not _differ(bill.vendor, row["amount_untaxed"], bill.untaxed):
            why[row["id"]] = "same_amount_and_day"
    found = scope.read(scope.model.browse(list(why)[: call.page_size(None)]), HEADER)
    return [
        {**row, "why": why[row["id"]], "url": api.record_url(scope.model.browse(row["id"]))}
        for row in found
    ]
