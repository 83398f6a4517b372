"""Where the time of one `erp_search_read` goes inside Odoo, with no socket and no MCP."""

import json

from bench.work import PAGE, Work
from harness import Lab

CALLS = 1000

# Runs in Odoo's shell. Each part is timed without the parts that run inside it.
SCRIPT = """
import json, logging, statistics, time, xmlrpc.client
from werkzeug.test import Client
from odoo import http
from odoo.addons.agent_gateway.kernel.door import attempt, callers, recorder, running
from odoo.addons.agent_gateway.kernel.door import calls as pipeline
from odoo.addons.agent_gateway.kernel.scope import rendering

request, calls = json.loads({given!r})
parts = {{
    "Odoo's HTTP dispatch": (http.Application, "__call__"),
    "key": (callers, "of_request"),
    "gates, arguments and encoding": (pipeline, "serve"),
    "the page's query": (running.Run, "_invoke"),
    "labels": (rendering, "_related_names"),
    "masks and formats": (rendering, "rows"),
    "naming the records for the audit": (attempt.Attempt, "_about"),
    "quotas and the audit's commit": (recorder, "outcome"),
}}
samples, inner = {{name: [] for name in parts}}, [0]

def timed(name, function):
    def wrapper(*args, **kwargs):
        inner.append(0)
        began = time.perf_counter()
        result = function(*args, **kwargs)
        spent = time.perf_counter() - began
        samples[name].append((spent - inner.pop()) * 1000)
        inner[-1] += spent
        return result
    return wrapper

for name, (owner, attribute) in parts.items():
    setattr(owner, attribute, timed(name, getattr(owner, attribute)))
logging.disable(logging.INFO)
client, body = Client(http.root), xmlrpc.client.dumps((json.dumps(request),), "call_tool")
for _ in range(calls):
    (reply,), _ = xmlrpc.client.loads(client.post("/xmlrpc/2/agent_gateway", data=body).data)
    assert json.loads(reply)["result"]["returned"] == 20
print(json.dumps({{name: statistics.median(ms) for name, ms in samples.items()}}))
"""


def main():
    with Lab() as lab:
        work = Work(lab.serve())
        envelope = work.odoo.gateway(work.key).envelope
        request = envelope | {"tool": "erp_search_read", "arguments": PAGE}
        medians = json.loads(work.odoo.shell(SCRIPT.format(given=json.dumps([request, CALLS]))))
    for name, ms in medians.items():
        print(f"{name:32} {ms:5.2f} ms, {ms / sum(medians.values()):4.0%}")
