"""The calls a second at which the audit's one lock becomes the limit, however many workers."""

import json

from bench.work import PAGE, Work
from harness import Lab

CALLS = 1000

# Runs in Odoo's shell. Alone, a call gets the lock at once, so it holds it from that query on.
SCRIPT = """
import json, statistics, time
from odoo.addons.agent_gateway.kernel.door import calls, recorder

request, count = json.loads({given!r})
begin, end, held = recorder._begin, recorder._end, []

def timed_begin(env, allowances):
    env.cr.rollback()
    held.append(-time.perf_counter())
    return begin(env, allowances)

def timed_end(*arguments):
    end(*arguments)
    held[-1] += time.perf_counter()

recorder._begin, recorder._end = timed_begin, timed_end
for _ in range(count):
    with env.registry.cursor() as cr:
        assert json.loads(calls.call_tool(env(cr=cr), request))["result"]["returned"] == 20
print(statistics.mean(held))
"""


def main():
    with Lab() as lab:
        work = Work(lab.serve())
        request = {"key": work.key, "tool": "erp_search_read", "arguments": PAGE}
        held = float(work.odoo.shell(SCRIPT.format(given=json.dumps([request, CALLS]))))
    print(f"A read holds the lock for {held * 1000:.2f} ms, its durable commit included.")
    print(f"The limit is {1 / held:.0f} reads a second. A write takes the lock twice.")
