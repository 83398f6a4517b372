"""The dearest proposals that are admitted, and a person's request beside an agent at its worst."""

import asyncio
import multiprocessing
import statistics
import time
import uuid
from collections import Counter
from contextlib import contextmanager

from bench.timing import Timing, interleave, verdict
from bench.work import PLENTY, Work
from harness import Lab, Refused

ROUNDS, SECONDS, CLIENTS = 5, 20, 2
TEXTS = ["function", "street", "street2", "city", "ref", "website"]
FIELDS = ["name", "comment", "category_id", *TEXTS]
POLICY = {
    "mode": "read-write",
    "tools": [
        "erp_propose_write",
        "erp_propose_changes",
        "erp_withdraw_proposal",
        "odoo_preview_sale_order",
        "odoo_create_sale_order_draft",
    ],
    "models": {
        "res.partner": {"read": FIELDS, "write": FIELDS},
        "res.partner.category": {"read": ["name"]},
    },
}
# For each kind of work, the values of a size. None takes more than 10,000.
KINDS = {
    "short lines of Html": lambda n, tags: {"comment": "a\n" * (n // 2)},
    "the same, appended": lambda n, tags: {"comment": {"append": "a\n" * (n // 2)}},
    "characters to escape": lambda n, tags: {"comment": "<" * n},
    "six long texts": lambda n, tags: dict.fromkeys(TEXTS, "é" * n),
    "tags": lambda n, tags: {"category_id": tags[: n // 100]},
}


def propose(agent, ids, values):
    """A title of its own, or it would be taken for a proposal that waits already."""
    values = {"name": uuid.uuid4().hex, **values} if values else {"function": uuid.uuid4().hex}
    return agent.call("erp_propose_write", model="res.partner", ids=ids, values=values)


def dearest(agent, ids, kind, tags):
    """The largest values of a kind that are admitted."""
    for size in (int(10_000 * 0.9**n) for n in range(60)):
        try:
            withdraw(agent, propose(agent, ids, values := KINDS[kind](size, tags)))
            return values
        except Refused as refusal:
            assert refusal.error == "too_large", refusal
    raise AssertionError(f"No size of {kind} is admitted.")


def withdraw(agent, proposal):
    assert (
        agent.call("erp_withdraw_proposal", proposal_id=proposal["proposal_id"])["status"]
        == "withdrawn"
    )


def proposals(odoo, people, tags):
    quota = {"calls_per_minute": PLENTY, "stored_mb_per_day": 10**5}
    agent = odoo.gateway(odoo.make_agent({**POLICY, "quota": quota}))
    for ids in (people[:1], people[:10], people):
        sent = {"plain": {}, **{kind: dearest(agent, ids, kind, tags) for kind in KINDS}}
        contenders = {
            kind: (
                lambda ids=ids, values=values: propose(agent, ids, values),
                lambda made: withdraw(agent, made),
            )
            for kind, values in sent.items()
        }
        plain, *others = asyncio.run(interleave(contenders, ROUNDS)).values()
        ratios = {kind: one.median / plain.median for kind, one in zip(KINDS, others, strict=True)}
        each = ", ".join(f"{kind} {ratio:.1f}" for kind, ratio in ratios.items())
        print(f"{len(ids):3} records: plain {plain.median:.0f} ms; {each}")
        print(f"  the dearest {verdict(max(ratios.values()), 10)}")
    return sent["short lines of Html"]


def flood(call, stop, outcomes):
    seen = Counter()
    while not stop.is_set():
        try:
            call()
            seen["answered"] += 1
        except Refused as refusal:
            seen[refusal.error] += 1
    outcomes.put(seen)


@contextmanager
def flooded(call):
    """Clients in processes of their own, which never wait before they try again."""
    forked, seen = multiprocessing.get_context("fork"), Counter()
    stop, outcomes = forked.Event(), forked.Queue()
    clients = [forked.Process(target=flood, args=(call, stop, outcomes)) for _ in range(CLIENTS)]
    for client in clients:
        client.start()
    try:
        yield seen
    finally:
        stop.set()
        for _ in clients:
            seen.update(outcomes.get())
        for client in clients:
            client.join()


def persons_page(work, seconds):
    """Always the same orders, whatever the agent drafts meanwhile."""
    earlier = ("id", "<=", max(row[0] for row in work.expected))
    ms, end = [], time.monotonic() + seconds
    while (began := time.monotonic()) < end:
        work.check_page(work.plain_page(earlier))
        ms.append((time.monotonic() - began) * 1000)
        time.sleep(0.05)
    return ms


def neighbours(work, people, values):
    lines = [{"product_id": work.products[0], "quantity": 1}] * 200

    def draft(agent, some):
        order = {"customer_id": work.customer, "lines": some, "idempotency_key": uuid.uuid4().hex}
        agent.call("odoo_create_sale_order_draft", **order)

    worst = {
        "the dearest proposal": lambda agent: withdraw(agent, propose(agent, people, values)),
        "one past the limit": lambda agent: propose(agent, people, {"comment": "a\n" * 5000}),
        "previews of 200 lines": lambda agent: agent.call(
            "odoo_preview_sale_order", customer_id=work.customer, lines=lines
        ),
        "drafts of ten lines": lambda agent: draft(agent, lines[:10]),
        "drafts of one line": lambda agent: draft(agent, lines[:1]),
        "small proposals": lambda agent: withdraw(agent, propose(agent, people[:1], {})),
    }
    for name, call in worst.items():
        agent = work.odoo.gateway(work.odoo.make_agent(POLICY))
        persons_page(work, 3)  # A new user empties each worker's caches.
        alone = persons_page(work, 5)
        with flooded(lambda agent=agent, call=call: call(agent)) as seen:
            beside = persons_page(work, SECONDS)
        ratio = statistics.mean(beside) / statistics.mean(alone)
        print(f"{name}, {dict(seen)}: the person's mean {verdict(ratio, 2)}")
        print(f"  alone {Timing.of(alone)}; beside it {Timing.of(beside)}")


def main():
    with Lab() as lab:
        odoo = lab.serve(workers=2)
        people = odoo.admin("res.partner", "create", [{"name": f"P{n}"} for n in range(100)])
        tags = odoo.admin("res.partner.category", "create", [{"name": f"T{n}"} for n in range(100)])
        neighbours(Work(odoo), people, proposals(odoo, people, tags))
