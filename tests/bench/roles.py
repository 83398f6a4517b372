"""The roles' tools at 10,000 and at 100,000 invoices, transfers, purchases and deals."""

import asyncio
from contextlib import closing

from bench.scale import SIZES, clone, compare
from bench.work import PLENTY
from harness import Lab

ROUNDS = 20
PAGE = {"limit": 20}
CUSTOMER = "Harbour Lamps"
# Each tool's arguments, and the key of its rows. The customer's own documents do not multiply.
QUESTIONS = {
    "a page of invoices": ("odoo_search_invoice", PAGE, "invoices"),
    "a page of transfers": ("odoo_search_transfer", PAGE, "transfers"),
    "a page of purchases": ("odoo_search_purchase_order", PAGE, "orders"),
    "a page of deals": ("odoo_search_lead", PAGE, "leads"),
    "one customer's balance": ("odoo_receivables", {"customer": CUSTOMER}, "customers"),
    "totals of receivables": ("odoo_receivables", PAGE, "customers"),
    "totals of the pipeline": ("odoo_pipeline", {}, "stages"),
}
POLICY = {
    "tools": sorted({tool for tool, _, _ in QUESTIONS.values()}),
    "quota": dict.fromkeys(("calls_per_minute", "rows_per_day"), PLENTY),
}
# Each document's table, its line's table and link, and which line is copied.
DOCUMENTS = (
    (
        "account_move",
        "account_move_line",
        "move_id",
        "amount_residual > 0 AND date_maturity IS NOT NULL AND parent_state = 'posted'",
    ),
    ("stock_picking", "stock_move", "picking_id", "state = 'assigned'"),
    (
        "purchase_order",
        "purchase_order_line",
        "order_id",
        "order_id IN (SELECT id FROM purchase_order WHERE state = 'purchase')",
    ),
)
PAST = "now() - interval '400 days' - n * interval '10 minutes'"


def grow(odoo, count):
    odoo.admin("res.partner", "write", [odoo.admin.ref("base.res_partner_2")], {"name": CUSTOMER})
    customers = odoo.admin("res.partner", "create", [{"name": f"Bulk {n}"} for n in range(300)])
    partner = {"partner_id": f"{customers[0]} + mod(n, {len(customers)})"}
    changed = {**partner, "name": "'B' || n", "invoice_date": PAST, "date_order": PAST}
    with closing(odoo.connect()) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        for table, lines, link, which in DOCUMENTS:
            wanted = f"company_id = 1 AND {link} > 0 AND {which}"
            cursor.execute(f"SELECT id, {link} FROM {lines} WHERE {wanted} ORDER BY id")
            line, document = cursor.fetchone()
            cursor.execute(f"SELECT last_value FROM {table}_id_seq")
            [last] = cursor.fetchone()
            clone(cursor, table, document, count, changed)
            clone(cursor, lines, line, count, {**partner, link: f"{last} + n"})
        clone(cursor, "crm_lead", odoo.admin.ref("crm.crm_case_13"), count, partner)
        cursor.execute("VACUUM ANALYZE")


def work(agent):
    def contender(tool, arguments, key):
        def check(reply):
            assert reply[key]

        return lambda: agent.call(tool, **arguments), check

    return {name: contender(*question) for name, question in QUESTIONS.items()}


def main():
    with Lab() as lab:
        sites = [lab.serve() for _ in SIZES]
        for odoo, count in zip(sites, SIZES, strict=True):
            grow(odoo, count)
        agents = [(odoo.gateway(odoo.make_agent(POLICY)),) for odoo in sites]
        asyncio.run(compare(agents, work, ROUNDS))
