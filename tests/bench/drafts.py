"""Drafts of 3 and 25 lines, with the `sales` role and an operator, against plain XML-RPC."""

import asyncio
import uuid

from bench.timing import interleave, verdict
from bench.work import PLENTY, Work, content
from harness import Lab

ROUNDS = {3: 60, 25: 25}
ROLE = {
    "roles": ["sales"],
    "limits": {"max_amount": PLENTY},
    "quota": dict.fromkeys(("calls_per_minute", "rows_per_day", "writes_per_day"), PLENTY),
}


async def compare(work, client, products):
    lines = [(0, 0, {"product_id": product, "product_uom_qty": 2}) for product in products]
    work.products = products
    total = work.plain_draft()["amount_total"]

    def check(order):
        assert (len(order["lines"]), order["amount_total"]) == (len(products), total)

    def bare():
        return work.plain(
            "sale.order", "create", {"partner_id": work.customer, "order_line": lines}
        )

    def ours():
        asked = [{"product_id": product, "quantity": 2} for product in products]
        arguments = {"customer_id": work.customer, "idempotency_key": uuid.uuid4().hex}
        return client.call_tool("odoo_create_sale_order_draft", {**arguments, "lines": asked})

    def check_id(order_id):
        assert order_id > 0

    contenders = {
        "create alone": (bare, check_id),
        "create and read back": (work.plain_draft, check),
        "the same, and an activity": (work.plain_draft_to_review, check),
        "draft": (ours, lambda answer: check(content(answer)["order"])),
    }
    timings = await interleave(contenders, ROUNDS[len(products)])
    draft = timings.pop("draft")
    print(f"{len(products):2} lines, draft {'':20} {draft}")
    for name, timing in timings.items():
        ratio = verdict(draft.median / timing.median, 1.6)
        print(f"{len(products):2} lines, {name:26} {timing}, ratio {ratio}")


async def run(work):
    goods = [{"name": f"Bench good {n}", "list_price": 10 + n} for n in range(max(ROUNDS))]
    products = work.odoo.admin("product.product", "create", goods)
    async with work.bridge(work.odoo.make_agent(ROLE, operator=work.user)) as client:
        for count in ROUNDS:
            await compare(work, client, products[:count])


def main():
    with Lab() as lab:
        asyncio.run(run(Work(lab.serve())))
