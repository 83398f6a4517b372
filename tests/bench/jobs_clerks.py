"""The clerks' jobs, in the form of `jobs_list`. They come after its jobs in each round."""

import base64
import csv

from bench.jobs_data import day
from bench.jobs_list import (
    HARBOUR,
    INVOICE,
    LANTERN,
    LINE,
    ORDER,
    PARTNER,
    PURCHASE,
    THEIRS,
    TRANSFER,
    WAITING,
    Job,
    each,
    named,
)

ACTIVITY, MEETING, RULE = "mail.activity", "calendar.event", "stock.warehouse.orderpoint"
CHASE = {"subject": "PO-BW-1", "text": "When does it ship?"}
CALL = {
    "name": "Call with Brass Works",
    "start": f"{day(1)} 09:00:00",
    "stop": f"{day(1)} 09:30:00",
}


def our_intake(agent):
    [file] = agent("odoo_read_messages", model=PARTNER, name=HARBOUR, limit=1)["attachments"]
    rows = csv.reader(agent("odoo_read_attachment", attachment_id=file["id"])["text"].splitlines())
    lines = [
        {"customer_code": code, "quantity": int(count), "expected_price": float(price)}
        for code, count, price in rows
    ]
    order = {"customer": HARBOUR, "client_order_ref": "PO-77", "attachment_ids": [file["id"]]}
    agent.write("odoo_create_sale_order_draft", **order, lines=lines)


def peer_intake(peer):
    customer = peer.id(PARTNER, HARBOUR)
    on = [["res_model", "=", PARTNER], ["res_id", "=", customer]]
    peer.find("mail.message", [["model", "=", PARTNER], on[1]], "body", "date", limit=1)
    [file] = peer.find("ir.attachment", on, "name", "datas")
    rows = list(csv.reader(base64.b64decode(file["datas"]).decode().splitlines()))
    earlier = [["order_partner_id", "child_of", customer], ["state", "=", "sale"]]
    known = peer.find(LINE, earlier, "agent_customer_code", "product_id")
    products = {row["agent_customer_code"]: row["product_id"][0] for row in known}
    new = [[0, 0, {"product_id": products[c], "product_uom_qty": int(n)}] for c, n, _ in rows]
    order = peer.create(ORDER, partner_id=customer, client_order_ref="PO-77", order_line=new)
    peer.find(LINE, [["order_id", "=", order]], "product_id", "price_unit")
    peer.run("ir.attachment", "copy", file["id"], default={"res_model": ORDER, "res_id": order})


def entered(books):
    order = books.newest(ORDER, "id")
    files = books.all("ir.attachment", [("res_model", "=", ORDER), ("res_id", "=", order)], "name")
    return (
        books.of(ORDER, order, "client_order_ref"),
        books.of(ORDER, order, "amount_untaxed"),
        files,
    )


def peer_whereabouts(peer):
    theirs = ["sale_id.client_order_ref", "=", "HL-4471"]
    transfers = peer.find(TRANSFER, [theirs], "name", "state", "date_done")
    open_ones = [["picking_id", "in", each(transfers, "id")], WAITING]
    peer.find("stock.move", open_ones, "product_id", "product_qty", "forecast_expected_date")
    return each(transfers)


def peer_reordering(peer):
    rules = peer.find(RULE, [["product_id.name", "=", "Lamp Wick"]], "product_id", "qty_to_order")
    ids = [rule["product_id"][0] for rule in rules]
    offered = [["product_tmpl_id.product_variant_ids", "in", ids]]
    peer.find("product.supplierinfo", offered, "partner_id", "price", "min_qty")
    asked = [["product_id", "in", ids], ["state", "in", ["draft", "sent"]]]
    peer.find("purchase.order.line", asked, "product_id", "product_qty")
    return [rule["qty_to_order"] for rule in rules]


def our_bill(agent):
    billed = [{"product": LANTERN, "quantity": 30, "price": 23}]
    reply = agent("odoo_check_bill", purchase="PO-BW-1", ref="B-1042", lines=billed)
    return [one["ordered"] for one in reply["differences"] if one["kind"] == "price"]


def peer_bill(peer):
    figures = ("product_id", "price_unit", "product_qty", "qty_received", "qty_invoiced")
    lines = peer.find("purchase.order.line", [["order_id.name", "=", "PO-BW-1"]], *figures)
    peer.find(INVOICE, [["partner_id", "child_of", "Brass Works"], ["ref", "ilike", "1042"]], "ref")
    return each(lines, "price_unit")


def our_chase(agent):
    [order] = agent("odoo_search_purchase_order", query="PO-BW-1")["orders"]
    agent.write("odoo_propose_message", messages=[{"model": PURCHASE, "id": order["id"], **CHASE}])


def peer_chase(peer):
    [order] = peer.find(PURCHASE, named("PO-BW-1"), "partner_id")
    to = {"partner_ids": order["partner_id"][:1], "message_type": "comment"}
    peer("chatter_post", model=PURCHASE, record_id=order["id"], body=CHASE["text"], **to)


def chased(books):
    on = [("model", "=", PURCHASE), ("res_id", "=", books.purchase)]
    [sent] = books.rows("mail.message", [*on, ("body", "like", CHASE["text"])], "partner_ids")
    return [books.of(PARTNER, one, "name") for one in sent["partner_ids"]]


def our_tick(agent):
    todos = agent("odoo_list_activities", due_by=day(0))["activities"]
    ids = [one["id"] for one in todos if one["summary"] == "Send samples"]
    agent.write("odoo_update_activity", activity_ids=ids, done=True)


def peer_tick(peer):
    mine = [["user_id.name", "=", "Sales Clerk"], ["summary", "=", "Send samples"]]
    peer.run(ACTIVITY, "action_feedback", *peer.all(ACTIVITY, mine, "id"))


CLERKS = [
    Job(
        "sales",
        "Enter the order that Harbour Lamps emailed.",
        our_intake,
        peer_intake,
        entered,
        ("PO-77", 250, ["po-77.csv"]),
    ),
    Job(
        "sales",
        "Where is their order HL-4471?",
        lambda a: each(a("odoo_get_sale_order", number="HL-4471")["transfers"]),
        peer_whereabouts,
        lambda o: o.all(TRANSFER, [("sale_id", "=", o.order)], "name"),
    ),
    Job(
        "sales",
        "Which orders of Harbour Lamps are ready to invoice?",
        lambda a: each(a("odoo_search_sale_order", customer=HARBOUR, to_invoice=True)["orders"]),
        lambda p: each(
            p.find(ORDER, [THEIRS, ["invoice_status", "=", "to invoice"]], "name", "amount_total")
        ),
        lambda o: [o.of(ORDER, o.order, "name")],
    ),
    Job(
        "sales",
        "I have sent the samples.",
        our_tick,
        peer_tick,
        lambda o: ["Send samples" in o.all(ACTIVITY, [("user_id", "=", o.user.id)], "summary")],
        [False],
    ),
    Job(
        "buyer",
        "What should we reorder from Northern Metals?",
        lambda a: [
            line["quantity"]
            for line in a("odoo_replenishment", vendor="Northern Metals")["vendors"][0]["lines"]
        ],
        peer_reordering,
        lambda o: [o.of(RULE, o.rule, "qty_to_order")],
    ),
    Job(
        "buyer",
        "Is bill B-1042 for PO-BW-1 right: 30 Storm Lanterns at 23?",
        our_bill,
        peer_bill,
        lambda o: o.all("purchase.order.line", [("order_id", "=", o.purchase)], "price_unit"),
    ),
    Job(
        "buyer",
        "Ask Brass Works when PO-BW-1 ships.",
        our_chase,
        peer_chase,
        chased,
        ["Brass Works"],
    ),
    Job(
        "employee",
        "Block tomorrow at nine for a call with Brass Works.",
        lambda a: a.write("erp_propose_create", model=MEETING, values=CALL),
        lambda p: p.create(MEETING, **CALL),
        lambda o: (o.newest(MEETING, "start"), o.newest(MEETING, "user_id")[1]),
        (CALL["start"], "Sales Clerk"),
    ),
]
