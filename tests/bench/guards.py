"""What the trace, the seal and the verdict add to a three-line draft, timed inside Odoo."""

import json

from bench.timing import verdict
from bench.work import Work
from harness import Lab

ROUNDS = 100
# Runs in Odoo's shell. Without the guards, a draft runs with no trace at all.
SCRIPT = """
import contextlib, json, random, statistics, time, uuid
from odoo.addons.agent_gateway.kernel.executor import trace, watch
from odoo.addons.agent_gateway.kernel.door.calls import call_tool
request, rng = json.loads({request!r}), random.Random(0)
runs = dict(on=watch.real_run, off=lambda env, *_: contextlib.nullcontext(trace.Trace(env, False)))
times = dict(on=[], off=[])
for _ in range(10 + {rounds}):
    for name in rng.sample(list(runs), 2):
        watch.real_run = runs[name]
        request["arguments"]["idempotency_key"] = uuid.uuid4().hex
        with env.registry.cursor() as cr:
            began = time.perf_counter()
            reply = json.loads(call_tool(env(cr=cr), request))
            times[name].append(time.perf_counter() - began)
        assert len(reply["result"]["order"]["lines"]) == 3, reply
print("MS", *(1000 * statistics.median(own[10:]) for own in times.values()))
"""


def main():
    with Lab() as lab:
        work = Work(lab.serve())
        lines = [{"product_id": product, "quantity": 2} for product in work.products]
        request = {
            "key": work.key,
            "tool": "odoo_create_sale_order_draft",
            "arguments": {"customer_id": work.customer, "lines": lines},
        }
        printed = work.odoo.shell(SCRIPT.format(request=json.dumps(request), rounds=ROUNDS))
    on, off = map(float, printed.partition("MS")[2].split()[:2])
    print(f"With the guards {on:.1f} ms, without {off:.1f} ms, ratio {verdict(on / off, 1.1)}")
