"""Sixteen clients at once on two workers, each agent with a bridge of its own."""

import asyncio
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack

from bench.timing import Timing, verdict
from bench.work import PAGE, Work, content
from harness import Lab

CLIENTS = 16
CALLS = 30
ROUNDS = 5


async def burst(calls, check):
    """Calls a second, and each call's milliseconds, while every client makes its calls in turn."""
    latencies = []

    async def client(call):
        for _ in range(CALLS):
            began = time.perf_counter()
            rows = await call()
            latencies.append((time.perf_counter() - began) * 1000)
            check(rows)

    began = time.perf_counter()
    await asyncio.gather(*map(client, calls))
    return len(latencies) / (time.perf_counter() - began), latencies


async def run(work):
    loop = asyncio.get_running_loop()
    async with AsyncExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(CLIENTS))
        bridges = [await stack.enter_async_context(work.bridge()) for _ in range(CLIENTS)]

        def through(bridge):
            async def call():
                return content(await bridge.call_tool("erp_search_read", PAGE))["records"]

            return call

        def direct():
            return work.odoo.gateway(work.key).call("erp_search_read", **PAGE)["records"]

        contenders = {
            "plain search_read": [lambda: loop.run_in_executor(threads, work.plain_page)] * CLIENTS,
            "erp_search_read": list(map(through, bridges)),
            "our endpoint, no MCP": [lambda: loop.run_in_executor(threads, direct)] * CLIENTS,
        }
        results = {name: [] for name in contenders}
        for _ in range(1 + ROUNDS):
            for name, calls in contenders.items():
                results[name].append(await burst(calls, work.check_page))
    rates = {}
    for name, (_warm_up, *bursts) in results.items():
        rates[name] = statistics.median(rate for rate, _ in bursts)
        ms = [value for _, latencies in bursts for value in latencies]
        print(f"{name:24} {rates[name]:.0f} calls a second, {Timing.of(ms)}")
    ratio = rates["erp_search_read"] / rates["plain search_read"]
    print(f"ratio {verdict(ratio, 0.85, at_least=True)}")
    print(f"without MCP {rates['our endpoint, no MCP'] / rates['plain search_read']:.2f}")


def main():
    with Lab() as lab:
        asyncio.run(run(Work(lab.serve(workers=2))))
