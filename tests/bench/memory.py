"""Resident memory of the bridge and of a worker over 20,000 calls. It needs Linux."""

import asyncio
import os
import re
from pathlib import Path

from bench.work import PAGE, Work
from harness import Lab

CALLS = 20_000
WARM_UP = 10_000
STEPS = 4
PARALLEL = 4


def megabytes(pid):
    return (
        int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6
    )


def bridge_pid():
    children = Path(f"/proc/{os.getpid()}/task").glob("*/children")
    pids = [pid for listing in children for pid in listing.read_text().split()]
    [pid] = [p for p in pids if "odoo-agent-bridge" in Path(f"/proc/{p}/cmdline").read_text()]
    return pid


async def run(work):
    check = work.page_check("records")
    async with work.bridge() as client:

        async def calls(count):
            for _ in range(count):
                check(await client.call_tool("erp_search_read", PAGE))

        [worker] = work.odoo.worker_pids()
        for done, count in enumerate([WARM_UP, *[CALLS // STEPS] * STEPS]):
            await asyncio.gather(*(calls(count // PARALLEL) for _ in range(PARALLEL)))
            sizes = f"bridge {megabytes(bridge_pid()):.1f} MB, worker {megabytes(worker):.1f} MB"
            print(f"{done * CALLS // STEPS:6} calls after warm-up: {sizes}", flush=True)


def main():
    with Lab() as lab:
        # Odoo would otherwise replace the worker on the way, and hide any growth.
        asyncio.run(run(Work(lab.serve(workers=1, limit_request=10**9, limit_time_cpu=3600))))
