"""The requests, each with our calls, the peer's shortest right route, and Odoo's own answer.

A route starts from the names in the request alone. The requests and both routes are model-written.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from bench.jobs_data import day

NOTHING = (None, False, 0, "", [], {}, set())
HARBOUR, CONTACT, LANTERN, HOOK = "Harbour Lamps", "Front Office", "Storm Lantern", "Ceiling Hook"
PARTNER, PRODUCT, ORDER, LINE = "res.partner", "product.product", "sale.order", "sale.order.line"
INVOICE, PURCHASE, TRANSFER = "account.move", "purchase.order", "stock.picking"
LEAD, TASK = "crm.lead", "project.task"
THEIRS = ["partner_id", "child_of", HARBOUR]
SOLD = ["state", "=", "sale"]
RECENT = ["date_order", ">=", day(-30)]
UNPAID = [["state", "=", "posted"], ["amount_residual", ">", 0]]
WAITING = ["state", "not in", ["draft", "done", "cancel"]]
OPEN_DEALS = [["type", "=", "opportunity"], ["stage_id.is_won", "=", False]]
OPEN_TASKS = [["project_id.name", "=", "Showroom"], ["state", "not in", ["1_done", "1_canceled"]]]


class Job(NamedTuple):
    role: str
    ask: str
    ours: Callable
    peer: Callable
    odoo: Callable
    wanted: Any = None
    """For a change, what Odoo must hold afterwards. Otherwise a route returns its answer."""


def named(name):
    return [["name", "=", name]]


def each(rows, key="name"):
    return sorted(row[key] for row in rows)


def total(values):
    return round(sum(values), 2)


def lines(*wanted):
    return [{"product": name, "quantity": quantity} for name, quantity in wanted]


def sums(rows, key, measure):
    found = Counter()
    for row in rows:
        found[row[key][1]] += row[measure]
    return found


def figure(group, field):
    """The peer passes on Odoo's own keys, which differ between 18 and 19."""
    return group.get(f"{field}:sum", group.get(field))


def peer_draft(peer, model, party, quantity, *wanted):
    found = peer.find(PRODUCT, [["name", "in", [name for name, _ in wanted]]], "name")
    ids = {row["name"]: row["id"] for row in found}
    new = [[0, 0, {"product_id": ids[name], quantity: count}] for name, count in wanted]
    made = peer.create(model, partner_id=peer.id(PARTNER, party), order_line=new)
    return peer.all(model, [["id", "=", made]], "amount_total")[0]


def our_customer(agent):
    reply = agent("odoo_get_partner", name=HARBOUR)
    return reply["partner"]["city"], each(reply["orders"])


def peer_order(peer):
    items = peer.find(
        LINE,
        [["order_id.name", "=", "SO-HL-1"]],
        "product_id",
        "product_uom_qty",
        "price_subtotal",
        "qty_delivered",
    )
    [order] = peer.find(ORDER, named("SO-HL-1"), "state", "amount_total", "partner_id")
    return order["amount_total"], each(items, "price_subtotal")


def our_order(agent):
    order = agent("odoo_get_sale_order", number="SO-HL-1")["order"]
    return order["amount_total"], each(order["lines"], "price_subtotal")


def peer_line(peer, product):
    [line] = peer.find(
        LINE, [["order_id.name", "=", "SO-HL-2"], ["product_id.name", "=", product]], "order_id"
    )
    return line["id"], line["order_id"][0]


def our_removal(agent):
    order = agent("odoo_get_sale_order", number="SO-HL-2")["order"]
    ids = [line["id"] for line in order["lines"] if HOOK in line["product"]["name"]]
    agent.write("odoo_update_sale_order_draft", order_id=order["id"], remove=ids)


def peer_removal(peer):
    line, order = peer_line(peer, HOOK)
    peer.write(ORDER, [order], order_line=[[2, line]])


def peer_reminder(peer):
    """Over XML-RPC, `activity_schedule` ends in an error, since its result cannot be encoded."""
    on = {"default_res_model": PARTNER, "default_res_id": peer.id(PARTNER, HARBOUR)}
    colleague = peer.id("res.users", "Service Desk")
    peer.create("mail.activity", on, summary="Call back", date_deadline=day(3), user_id=colleague)


def last_note(books, model, record):
    on = [("model", "=", model), ("res_id", "=", record), ("message_type", "=", "comment")]
    return books.all("mail.message", on, "preview", limit=1)[0]


SALES = [
    Job(
        "sales",
        "What is going on with Harbour Lamps?",
        our_customer,
        lambda p: (
            p.find(PARTNER, named(HARBOUR), "city", "street", "email", "child_ids")[0]["city"],
            each(p.find(ORDER, [THEIRS], "name", "state", "date_order", "amount_total", limit=5)),
        ),
        lambda o: (
            o.of(PARTNER, o.customer, "city"),
            sorted(o.all(ORDER, [("partner_id", "in", [o.customer, o.contact])], "name")),
        ),
    ),
    Job(
        "sales",
        "Who is office@harbour.example?",
        lambda a: each(a("odoo_search_partner", email="office@harbour.example")["partners"]),
        lambda p: each(
            p.find(PARTNER, [["email", "=ilike", "office@harbour.example"]], "name", "parent_id")
        ),
        lambda o: [o.of(PARTNER, o.contact, "name")],
    ),
    Job(
        "sales",
        "Which quotations are open for Harbour Lamps?",
        lambda a: each(a("odoo_search_sale_order", customer=HARBOUR, state="quotation")["orders"]),
        lambda p: each(
            p.find(
                ORDER,
                [THEIRS, ["state", "in", ["draft", "sent"]]],
                "name",
                "date_order",
                "amount_total",
                "currency_id",
            )
        ),
        lambda o: [o.of(ORDER, o.draft, "name")],
    ),
    Job(
        "sales",
        "What is on SO-HL-1, and what does it come to?",
        our_order,
        peer_order,
        lambda o: (
            o.of(ORDER, o.order, "amount_total"),
            sorted(o.all(LINE, [("order_id", "=", o.order)], "price_subtotal")),
        ),
    ),
    Job(
        "sales",
        "What was said on SO-HL-1?",
        lambda a: a("odoo_read_messages", model=ORDER, name="SO-HL-1", limit=3)["messages"][0][
            "text"
        ],
        lambda p: p.find(
            "mail.message",
            [
                ["model", "=", ORDER],
                ["res_id", "=", p.id(ORDER, "SO-HL-1")],
                ["message_type", "=", "comment"],
            ],
            "preview",
            "author_id",
            "date",
            limit=3,
        )[0]["preview"],
        lambda o: last_note(o, ORDER, o.order),
    ),
    Job(
        "sales",
        "How much did we sell in the last 30 days?",
        lambda a: a("odoo_sales_summary", date_from=day(-30))["total"]["amount_untaxed"],
        lambda p: total(
            figure(g, "price_subtotal")
            for g in p.totals(
                "sale.report",
                [SOLD, ["date", ">=", day(-30)]],
                ["company_id"],
                "price_subtotal:sum",
            )
        ),
        lambda o: total(o.all(ORDER, [SOLD, RECENT], "amount_untaxed")),
    ),
    Job(
        "sales",
        "Who are our three best customers?",
        lambda a: [
            g["amount_untaxed"]
            for g in a("odoo_sales_summary", group_by=["customer"], limit=3)["groups"]
        ],
        lambda p: [
            round(figure(g, "price_subtotal"), 2)
            for g in p.totals(
                "sale.report",
                [SOLD],
                ["commercial_partner_id"],
                "price_subtotal:sum",
                order="price_subtotal:sum desc",
                limit=3,
            )
        ],
        lambda o: [
            round(n, 2)
            for _, n in sums(
                o.rows("sale.report", [SOLD], "commercial_partner_id", "price_subtotal"),
                "commercial_partner_id",
                "price_subtotal",
            ).most_common(3)
        ],
    ),
    Job(
        "sales",
        "Do we have Storm Lanterns, and at what price?",
        lambda a: [
            (r["list_price"], sum(w["free"] for w in r["stock"]))
            for r in a("odoo_search_product", query=LANTERN)["products"]
        ],
        lambda p: [
            (r["list_price"], r["free_qty"])
            for r in p.find(PRODUCT, named(LANTERN), "list_price", "free_qty")
        ],
        lambda o: [(o.of(PRODUCT, o.lantern, "list_price"), o.of(PRODUCT, o.lantern, "free_qty"))],
    ),
    Job(
        "sales",
        "What is on my list for today?",
        lambda a: each(a("odoo_list_activities", due_by=day(0))["activities"], "summary"),
        lambda p: each(
            p.find(
                "mail.activity",
                [["user_id.name", "=", "Sales Clerk"], ["date_deadline", "<=", day(0)]],
                "summary",
                "res_name",
                "date_deadline",
            ),
            "summary",
        ),
        lambda o: o.all(
            "mail.activity",
            [("user_id", "=", o.user.id), ("date_deadline", "<=", day(0))],
            "summary",
        ),
    ),
    Job(
        "sales",
        "Quote Harbour Lamps 5 Storm Lanterns and 10 Ceiling Hooks. What is the total?",
        lambda a: a.write(
            "odoo_create_sale_order_draft", customer=HARBOUR, lines=lines((LANTERN, 5), (HOOK, 10))
        )["order"]["amount_total"],
        lambda p: peer_draft(p, ORDER, HARBOUR, "product_uom_qty", (LANTERN, 5), (HOOK, 10)),
        lambda o: o.newest(ORDER, "amount_total"),
    ),
    Job(
        "sales",
        "They want the same as SO-HL-1 again.",
        lambda a: a.write("odoo_create_sale_order_draft", copy_from_number="SO-HL-1")["order"][
            "name"
        ],
        lambda p: p.all(
            ORDER, [["id", "in", p.run(ORDER, "copy", p.id(ORDER, "SO-HL-1"))]], "name"
        )[0],
        lambda o: o.newest(ORDER, "name"),
    ),
    Job(
        "sales",
        "Make it 6 lanterns on SO-HL-2.",
        lambda a: a.write(
            "odoo_update_sale_order_draft",
            number="SO-HL-2",
            change=[{"product": "lantern", "quantity": 6}],
        ),
        lambda p: p.write(LINE, [peer_line(p, LANTERN)[0]], product_uom_qty=6),
        lambda o: o.all(LINE, [("order_id", "=", o.draft)], "product_uom_qty"),
        [6, 2],
    ),
    Job(
        "sales",
        "Take the hooks off SO-HL-2.",
        our_removal,
        peer_removal,
        lambda o: o.all(LINE, [("order_id", "=", o.draft)], "product_uom_qty"),
        [6],
    ),
    Job(
        "sales",
        "Their reference for SO-HL-1 is HL-4471.",
        lambda a: a.write(
            "erp_propose_write", model=ORDER, name="SO-HL-1", values={"client_order_ref": "HL-4471"}
        ),
        lambda p: p.write(ORDER, [p.id(ORDER, "SO-HL-1")], client_order_ref="HL-4471"),
        lambda o: o.of(ORDER, o.order, "client_order_ref"),
        "HL-4471",
    ),
    Job(
        "sales",
        "Note on Brass Works that they close in August.",
        lambda a: a.write(
            "odoo_log_note", model=PARTNER, name="Brass Works", text="Closed in August."
        ),
        lambda p: p(
            "chatter_post",
            model=PARTNER,
            record_id=p.id(PARTNER, "Brass Works"),
            body="Closed in August.",
            subtype_xmlid="mail.mt_note",
        ),
        lambda o: last_note(o, PARTNER, o.vendor)[-17:],
        "Closed in August.",
    ),
    Job(
        "sales",
        "Have the Service Desk call Harbour Lamps back in three days.",
        lambda a: a.write(
            "odoo_schedule_activity",
            model=PARTNER,
            name=HARBOUR,
            summary="Call back",
            due=day(3),
            user="Service Desk",
        ),
        peer_reminder,
        lambda o: (
            o.newest("mail.activity", "user_id")[1],
            o.newest("mail.activity", "date_deadline"),
        ),
        ("Service Desk", day(3)),
    ),
]


def owed(books, kind, *more):
    items = [("account_id.account_type", "=", kind), ("parent_state", "=", "posted"), *more]
    return books.admin(
        "account.move.line",
        "search_read",
        [*items, ("company_id", "=", 1)],
        ["partner_id", "amount_residual"],
    )


def peer_owed(peer, kind, *more, **options):
    items = [
        ["account_id.account_type", "=", kind],
        ["parent_state", "=", "posted"],
        ["reconciled", "=", False],
        *more,
    ]
    groups = peer.totals(
        "account.move.line", items, ["partner_id"], "amount_residual:sum", **options
    )
    return [round(figure(group, "amount_residual"), 2) for group in groups]


RECEIVABLE, PAYABLE = "asset_receivable", "liability_payable"
RECEIVABLES = [
    Job(
        "receivables",
        "What does Harbour Lamps owe us?",
        lambda a: a("odoo_receivables", customer=HARBOUR)["total"]["due"],
        lambda p: p.all(PARTNER, named(HARBOUR), "credit")[0],
        lambda o: o.of(PARTNER, o.customer, "credit"),
    ),
    Job(
        "receivables",
        "Which three customers owe us most?",
        lambda a: [row["due"] for row in a("odoo_receivables", limit=3)["customers"]],
        lambda p: peer_owed(p, RECEIVABLE, order="amount_residual:sum desc", limit=3),
        lambda o: [
            round(n, 2)
            for _, n in sums(
                owed(o, RECEIVABLE, ("partner_id", "!=", False)), "partner_id", "amount_residual"
            ).most_common(3)
        ],
    ),
    Job(
        "receivables",
        "Which invoices of Harbour Lamps are overdue?",
        lambda a: each(a("odoo_search_invoice", customer=HARBOUR, state="overdue")["invoices"]),
        lambda p: each(
            p.find(
                INVOICE,
                [THEIRS, *UNPAID, ["invoice_date_due", "<", day(0)]],
                "name",
                "invoice_date_due",
                "amount_residual",
                "currency_id",
            )
        ),
        lambda o: o.all(
            INVOICE, [("partner_id", "=", o.contact), ("invoice_date_due", "<", day(0))], "name"
        ),
    ),
    Job(
        "receivables",
        "Has INV/HL/2 been paid?",
        lambda a: each(a("odoo_search_invoice", query="INV/HL/2")["invoices"], "payment_state"),
        lambda p: each(
            p.find(INVOICE, named("INV/HL/2"), "payment_state", "amount_residual"), "payment_state"
        ),
        lambda o: o.all(INVOICE, named("INV/HL/2"), "payment_state"),
    ),
    Job(
        "receivables",
        "How much do we owe our vendors?",
        lambda a: a("odoo_receivables", kind="payable", limit=1)["total"]["due"],
        lambda p: -total(peer_owed(p, PAYABLE)),
        lambda o: -total(row["amount_residual"] for row in owed(o, PAYABLE)),
    ),
]

WAREHOUSE = [
    Job(
        "warehouse",
        "Has SO-HL-1 shipped?",
        lambda a: each(a("odoo_search_transfer", query="SO-HL-1")["transfers"], "state"),
        lambda p: each(
            p.find(TRANSFER, [["origin", "=", "SO-HL-1"]], "name", "state", "scheduled_date"),
            "state",
        ),
        lambda o: o.all(TRANSFER, [("sale_id", "=", o.order)], "state"),
    ),
    Job(
        "warehouse",
        "When do more Storm Lanterns arrive, and how many are here?",
        lambda a: [
            (r["on_hand"], r["next_receipt"]["quantity"])
            for r in a("odoo_stock_outlook", query=LANTERN)["products"]
        ],
        lambda p: [
            (
                p.all(PRODUCT, named(LANTERN), "qty_available")[0],
                p.find(
                    "stock.move",
                    [["product_id.name", "=", LANTERN], ["picking_code", "=", "incoming"], WAITING],
                    "date",
                    "product_qty",
                    order="date",
                    limit=1,
                )[0]["product_qty"],
            )
        ],
        lambda o: [
            (o.of(PRODUCT, o.lantern, "qty_available"), o.of(PRODUCT, o.lantern, "incoming_qty"))
        ],
    ),
    Job(
        "warehouse",
        "What are we short of?",
        lambda a: each(a("odoo_stock_outlook", short_only=True)["products"], "id"),
        lambda p: each(
            p.find(
                PRODUCT,
                [["is_storable", "=", True], ["virtual_available", "<", 0]],
                "display_name",
                "qty_available",
                "virtual_available",
            ),
            "id",
        ),
        lambda o: each(
            [
                r
                for r in o.rows(PRODUCT, [("is_storable", "=", True)], "virtual_available")
                if r["virtual_available"] < 0
            ],
            "id",
        ),
    ),
    Job(
        "warehouse",
        "Which deliveries wait for Ceiling Hooks?",
        lambda a: each(
            a("odoo_search_transfer", product=HOOK, direction="outgoing", state="open")["transfers"]
        ),
        lambda p: each(
            p.find(
                TRANSFER,
                [
                    ["move_ids.product_id.name", "=", HOOK],
                    ["picking_type_code", "=", "outgoing"],
                    WAITING,
                ],
                "name",
                "partner_id",
                "scheduled_date",
            )
        ),
        lambda o: o.all(TRANSFER, [("sale_id", "=", o.order)], "name"),
    ),
]

BUYER = [
    Job(
        "buyer",
        "Who is cheapest for 20 Storm Lanterns?",
        lambda a: a("odoo_vendor_prices", product=LANTERN, quantity=20)["offers"][0]["vendor"][
            "name"
        ],
        lambda p: p.find(
            "product.supplierinfo",
            [["product_tmpl_id.name", "=", LANTERN], ["min_qty", "<=", 20]],
            "partner_id",
            "price",
            "discount",
            "currency_id",
            "delay",
            "date_end",
            order="price",
        )[0]["partner_id"][1],
        lambda o: o.of(PARTNER, o.vendor, "name"),
    ),
    Job(
        "buyer",
        "What is still on order from Brass Works?",
        lambda a: [
            line["quantity"]
            for order in a("odoo_search_purchase_order", vendor="Brass Works", state="on_order")[
                "orders"
            ]
            for line in order["awaited"]
        ],
        lambda p: [
            r["product_qty"] - r["qty_received"]
            for r in p.find(
                "purchase.order.line",
                [["partner_id", "child_of", "Brass Works"], ["state", "=", "purchase"]],
                "order_id",
                "product_id",
                "product_qty",
                "qty_received",
                "date_planned",
            )
        ],
        lambda o: o.all("purchase.order.line", [("order_id", "=", o.purchase)], "product_qty"),
    ),
    Job(
        "buyer",
        "Ask Brass Works for 20 Storm Lanterns. What will it cost?",
        lambda a: a.write(
            "odoo_create_rfq_draft", vendor="Brass Works", lines=lines((LANTERN, 20))
        )["order"]["amount_total"],
        lambda p: peer_draft(p, PURCHASE, "Brass Works", "product_qty", (LANTERN, 20)),
        lambda o: o.newest(PURCHASE, "amount_total"),
    ),
    Job(
        "buyer",
        "Note on PO-BW-1 that they confirmed by phone.",
        lambda a: a.write(
            "odoo_log_note", model=PURCHASE, name="PO-BW-1", text="Confirmed by phone."
        ),
        lambda p: p(
            "chatter_post",
            model=PURCHASE,
            record_id=p.id(PURCHASE, "PO-BW-1"),
            body="Confirmed by phone.",
            subtype_xmlid="mail.mt_note",
        ),
        lambda o: last_note(o, PURCHASE, o.purchase)[-19:],
        "Confirmed by phone.",
    ),
]

CRM = [
    Job(
        "crm",
        "What is in the pipeline?",
        lambda a: a("odoo_pipeline")["total"]["expected_revenue"],
        lambda p: total(
            figure(g, "expected_revenue")
            for g in p.totals(LEAD, OPEN_DEALS, ["stage_id"], "expected_revenue:sum")
        ),
        lambda o: total(o.all(LEAD, OPEN_DEALS, "expected_revenue")),
    ),
    Job(
        "crm",
        "Which deals of mine are open?",
        lambda a: each(a("odoo_search_lead", mine=True)["leads"]),
        lambda p: each(
            p.find(
                LEAD,
                [*OPEN_DEALS, ["user_id.name", "=", "Sales Clerk"]],
                "name",
                "partner_id",
                "stage_id",
                "expected_revenue",
            )
        ),
        lambda o: sorted(o.of(LEAD, deal, "name") for deal in (o.pier, o.kiosk)),
    ),
    Job(
        "crm",
        "New lead: Harbour Lamps asks about garden lights, about 2,000.",
        lambda a: a.write(
            "odoo_create_lead", name="Garden lights", customer=HARBOUR, expected_revenue=2000
        ),
        lambda p: p.create(
            LEAD, name="Garden lights", partner_id=p.id(PARTNER, HARBOUR), expected_revenue=2000
        ),
        lambda o: (o.newest(LEAD, "partner_id")[1], o.newest(LEAD, "expected_revenue")),
        (HARBOUR, 2000),
    ),
    Job(
        "crm",
        "Move Pier lighting to Proposition.",
        lambda a: a.write(
            "erp_propose_action",
            model=LEAD,
            name="Pier lighting",
            action="move",
            arguments={"stage": "Proposition"},
        ),
        lambda p: p.write(
            LEAD, [p.id(LEAD, "Pier lighting")], stage_id=p.id("crm.stage", "Proposition")
        ),
        lambda o: o.of(LEAD, o.pier, "stage_id"),
        "Proposition",
    ),
    Job(
        "crm",
        "We lost Kiosk lamps: too expensive.",
        lambda a: a.write(
            "erp_propose_action",
            model=LEAD,
            name="Kiosk lamps",
            action="lost",
            arguments={"reason": "too expensive"},
        ),
        lambda p: p.run(
            LEAD,
            "action_set_lost",
            p.id(LEAD, "Kiosk lamps"),
            lost_reason_id=p.id("crm.lost.reason", "Too expensive"),
        ),
        lambda o: (o.of(LEAD, o.kiosk, "active"), o.of(LEAD, o.kiosk, "lost_reason_id")),
        (False, "Too expensive"),
    ),
]


def our_task(agent):
    [project] = agent(
        "erp_search_read", model="project.project", domain=named("Showroom"), fields=["name"]
    )["records"]
    agent.write(
        "erp_propose_create",
        model=TASK,
        values={"name": "Order signs", "project_id": project["id"]},
    )


PROJECTS = [
    Job(
        "projects",
        "What is left to do for the Showroom?",
        lambda a: each(
            a(
                "erp_search_read",
                model=TASK,
                domain=OPEN_TASKS,
                fields=["name", "stage_id", "date_deadline"],
            )["records"]
        ),
        lambda p: each(p.find(TASK, OPEN_TASKS, "name", "stage_id", "date_deadline")),
        lambda o: sorted(o.of(TASK, task, "name") for task in (o.paint, o.wire)),
    ),
    Job(
        "projects",
        "Paint the hall is done.",
        lambda a: a.write("erp_propose_action", model=TASK, name="Paint the hall", action="done"),
        lambda p: p.write(TASK, [p.id(TASK, "Paint the hall")], state="1_done"),
        lambda o: o.of(TASK, o.paint, "state"),
        "1_done",
    ),
    Job(
        "projects",
        "Add a task to the Showroom: order signs.",
        our_task,
        lambda p: p.create(
            TASK, name="Order signs", project_id=p.id("project.project", "Showroom")
        ),
        lambda o: (o.newest(TASK, "name"), o.newest(TASK, "project_id")[1]),
        ("Order signs", "Showroom"),
    ),
]

NEW_COMPANY = [
    {
        "op": "create",
        "model": PARTNER,
        "ref": "new",
        "values": {"name": "Tide Cafe", "is_company": True},
    },
    {
        "op": "create",
        "model": PARTNER,
        "values": {"name": "Kitchen Desk", "parent_id": {"ref": "new"}},
    },
]
COMPANIES = [["is_company", "=", True], ["city", "=", "Leith"]]
RECORDS = [
    Job(
        "steward",
        "Front Office at Harbour Lamps now does Purchasing.",
        lambda a: a.write(
            "erp_propose_write", model=PARTNER, name=CONTACT, values={"function": "Purchasing"}
        ),
        lambda p: p.write(PARTNER, [p.id(PARTNER, CONTACT)], function="Purchasing"),
        lambda o: o.of(PARTNER, o.contact, "function"),
        "Purchasing",
    ),
    Job(
        "steward",
        "Harbour Lamps has moved to 9 Dock Street.",
        lambda a: a.write(
            "erp_propose_write", model=PARTNER, name=HARBOUR, values={"street": "9 Dock Street"}
        ),
        lambda p: p.write(PARTNER, [p.id(PARTNER, HARBOUR)], street="9 Dock Street"),
        lambda o: o.of(PARTNER, o.contact, "street"),
        "9 Dock Street",
    ),
    Job(
        "steward",
        "Add the company Tide Cafe, with Kitchen Desk as its contact.",
        lambda a: a.write("erp_propose_changes", changes=NEW_COMPANY),
        lambda p: p.create(
            PARTNER, name="Tide Cafe", is_company=True, child_ids=[[0, 0, {"name": "Kitchen Desk"}]]
        ),
        lambda o: o.newest(PARTNER, "complete_name"),
        "Tide Cafe, Kitchen Desk",
    ),
    Job(
        "analyst",
        "Which companies do we know in Leith?",
        lambda a: each(
            a("erp_search_read", model=PARTNER, domain=COMPANIES, fields=["name"])["records"]
        ),
        lambda p: each(p.find(PARTNER, COMPANIES, "name")),
        lambda o: sorted(o.all(PARTNER, COMPANIES, "name")),
    ),
    Job(
        "analyst",
        "How many orders are there in each status?",
        lambda a: {
            g["state"]: g["count"]
            for g in a("erp_aggregate", model=ORDER, group_by=["state"])["groups"]
        },
        lambda p: {
            g["state"]: g.get("__count") or g["name:count"]
            for g in p.totals(ORDER, [], ["state"], "name:count", lazy=False)
        },
        lambda o: dict(Counter(o.all(ORDER, [], "state"))),
    ),
]

EVERYDAY = [*SALES, *RECEIVABLES, *WAREHOUSE, *BUYER, *CRM, *PROJECTS, *RECORDS]
