"""The cost of a proposal against the number of its records."""

import asyncio
import uuid

from bench.timing import interleave, verdict
from bench.work import Work, content
from harness import Lab

SIZES = (1, 10, 100)
ROUNDS = 20


async def run(work):
    ids = work.odoo.admin("res.partner", "create", [{"name": f"P{n}"} for n in range(max(SIZES))])
    async with work.bridge() as client:

        def contender(size):
            def propose():
                values = {"function": uuid.uuid4().hex}
                request = {"model": "res.partner", "ids": ids[:size], "values": values}
                return client.call_tool("erp_propose_write", request)

            def check(answer):
                assert len(content(answer)["diff"]) == size

            return propose, check

        timings = await interleave({size: contender(size) for size in SIZES}, ROUNDS)
    for size, timing in timings.items():
        print(f"{size:3} records {timing}")
    print(f"100 against 10: {verdict(timings[100].median / timings[10].median, 10)}")


def main():
    with Lab() as lab:
        asyncio.run(run(Work(lab.serve())))
