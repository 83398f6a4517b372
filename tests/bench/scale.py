"""10,000 orders and 100,000 audit entries against ten times both, with the query plans."""

import asyncio
import json
from contextlib import AsyncExitStack, closing

from bench.audit_scale import fill_audit
from bench.timing import interleave, verdict
from bench.work import PAGE, POLICY, Work, content
from harness import Lab

SIZES = (10_000, 100_000)
ENTRIES_AN_ORDER = 10
ROUNDS = 60
SLOW_ROUNDS = 20
LARGE_TABLES = ("sale_order", "sale_order_line", "agent_audit")
TOTALS = {"group_by": ["month"], "date_from": "2020-01-01"}

# Runs in Odoo's shell: makes each call, then explains every SELECT that the call sent.
EXPLAIN = """
import json, threading
from odoo.addons.agent_gateway.kernel.door.calls import call_tool
for name, key, tool, arguments in json.loads({calls!r}):
    queries = []
    with env.registry.cursor() as cr:
        thread, request = threading.current_thread(), dict(key=key, tool=tool, arguments=arguments)
        thread.query_hooks = [lambda c, q, p, *_: queries.append(c.mogrify(q, p))]
        reply = call_tool(env(cr=cr), request)
        thread.query_hooks = []
        assert "result" in json.loads(reply), reply
        nodes = []
        for query in queries:
            if query.lstrip().startswith((b"SELECT", b"(SELECT")):
                cr.execute(b"EXPLAIN (ANALYZE, FORMAT JSON) " + query)
                nodes.append(cr.fetchone()[0][0]["Plan"])
    visited = 0
    for node in nodes:
        nodes += node.get("Plans", [])
        if node.get("Relation Name") in {tables!r}:
            rows = node["Actual Rows"] + node.get("Rows Removed by Filter", 0)
            visited += rows * node["Actual Loops"]
    print("PLAN", name + ":", int(visited), "rows of the large tables visited")
"""


def clone(cursor, table, source, count, changed):
    """Insert `count` copies of a row. `changed` holds SQL for some columns, in terms of `n`."""
    cursor.execute(
        "SELECT quote_ident(column_name) FROM information_schema.columns"
        " WHERE table_name = %s AND column_name != 'id'",
        [table],
    )
    columns = [name for (name,) in cursor.fetchall()]
    values = ", ".join(changed.get(name, f"source.{name}") for name in columns)
    cursor.execute(
        f"INSERT INTO {table} ({', '.join(columns)}) SELECT {values}"
        f" FROM {table} source, generate_series(1, {count}) n WHERE source.id = {source}"
    )


def grow(work, orders, operator):
    """Past orders of one line: one in ten a draft, one in twenty the operator's."""
    with closing(work.odoo.connect()) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        cursor.execute("SELECT min(id), min(order_id) FROM sale_order_line WHERE state = 'sale'")
        line, order = cursor.fetchone()
        cursor.execute("SELECT last_value FROM sale_order_id_seq")
        [last] = cursor.fetchone()
        past = "now() - interval '60 days' - n * interval '10 minutes'"
        partners = "ARRAY(SELECT id FROM res_partner ORDER BY id LIMIT 30)"
        changed = {
            "name": "'B' || n",
            "date_order": past,
            "create_date": past,
            "partner_id": f"({partners})[1 + mod(n, 30)]",
            "state": "CASE WHEN mod(n, 10) = 1 THEN 'draft' ELSE 'sale' END",
            "user_id": f"CASE WHEN mod(n, 20) = 0 THEN {operator.id} ELSE {work.user.id} END",
        }
        clone(cursor, "sale_order", order, orders, changed)
        clone(cursor, "sale_order_line", line, orders, {"order_id": f"{last} + n"})
        fill_audit(work.odoo, orders * ENTRIES_AN_ORDER)
        cursor.execute("VACUUM ANALYZE sale_order, sale_order_line, agent_audit")
    work.expect_current_page()


def has(name, length):
    def check(answer):
        assert len(content(answer)[name]) >= length

    return check


def audit_list(work, size):
    def check(page):
        assert len(page["records"]) == size

    fields = {name: {} for name in ("sequence", "time", "agent", "event", "tool", "status")}
    options = {"limit": size, "count_limit": 10_001}  # As the web client asks.
    return lambda: work.odoo.admin("agent.audit", "web_search_read", [], fields, **options), check


def quick_work(work, client, bound):
    return {
        "erp_search_read": (
            lambda: client.call_tool("erp_search_read", PAGE),
            work.page_check("records"),
        ),
        "odoo_search_sale_order": (
            lambda: client.call_tool("odoo_search_sale_order", {"limit": 20}),
            work.page_check("orders"),
        ),
        "a page, with an operator": (
            lambda: bound.call_tool("erp_search_read", PAGE),
            has("records", 20),
        ),
        "quota check (erp_describe)": (
            lambda: client.call_tool("erp_describe", {}),
            has("quota", 3),
        ),
        "audit list, 80 entries": audit_list(work, 80),
    }


def slow_work(work, client, _bound):
    return {
        "three-line draft": (lambda: work.draft(client), work.draft_checks()[1]),
        "totals of every order": (
            lambda: client.call_tool("odoo_sales_summary", TOTALS),
            has("groups", 2),
        ),
    }


async def compare(sites, build, rounds):
    by_size = [build(*site) for site in sites]
    contenders = {(name, n): pair for n, work in enumerate(by_size) for name, pair in work.items()}
    timings = await interleave(contenders, rounds)
    for name in by_size[0]:
        small, large = timings[name, 0], timings[name, 1]
        ratio = verdict(large.median / small.median, 10 if name.startswith("totals") else 1.2)
        print(f"{name:27} {small} | {large} | {ratio}", flush=True)


def explain(work, bound_key):
    lines = [{"product_id": work.products[0], "quantity": 1}]
    draft = {"customer_id": work.customer, "lines": lines, "idempotency_key": "plan"}
    calls = [
        ("a page", work.key, "erp_search_read", PAGE),
        ("a page, with an operator", bound_key, "erp_search_read", PAGE),
        ("a customer's orders", work.key, "odoo_search_sale_order", {"customer_id": work.customer}),
        ("a draft", work.key, "odoo_create_sale_order_draft", draft),
    ]
    printed = work.odoo.shell(EXPLAIN.format(calls=json.dumps(calls), tables=LARGE_TABLES))
    print(*(line[5:] for line in printed.splitlines() if line.startswith("PLAN ")), sep="\n")


async def run(lab):
    async with AsyncExitStack() as stack:
        sites = []
        for orders in SIZES:
            work = Work(lab.serve())
            operator = work.odoo.make_user(["sales_team.group_sale_salesman"])
            grow(work, orders, operator)
            bound_key = work.odoo.make_agent(POLICY, operator=operator)
            clients = [await stack.enter_async_context(work.bridge(k)) for k in (None, bound_key)]
            sites.append((work, *clients))
        await compare(sites, quick_work, ROUNDS)
        await compare(sites, slow_work, SLOW_ROUNDS)
    explain(work, bound_key)


def main():
    with Lab() as lab:
        asyncio.run(run(lab))
