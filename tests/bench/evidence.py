"""What naming every record in the audit adds to a page of 20 orders, with no MCP."""

import json

from bench.timing import verdict
from bench.work import PAGE, Work
from harness import Lab

CALLS = 600

# Runs in Odoo's shell. Every other call notes no record, so its entry also feeds no index.
SCRIPT = """
import contextlib, json, logging, statistics, time, xmlrpc.client
from unittest.mock import patch
from werkzeug.test import Client
from odoo import http
from odoo.addons.agent_gateway.kernel.audit.subjects import Subjects
from odoo.addons.agent_gateway.kernel.door.attempt import Attempt

request, calls = json.loads({given!r})
logging.disable(logging.INFO)
client, body = Client(http.root), xmlrpc.client.dumps((json.dumps(request),), "call_tool")
samples = [], []
for number in range(2 * calls):
    with contextlib.ExitStack() as stack:
        if number % 2:
            stack.enter_context(patch.object(Subjects, "show", lambda *_: None))
            stack.enter_context(patch.object(Attempt, "_about", lambda *_: dict(record_ids=None)))
        began = time.perf_counter()
        (reply,), _ = xmlrpc.client.loads(client.post("/xmlrpc/2/agent_gateway", data=body).data)
        samples[number % 2].append((time.perf_counter() - began) * 1000)
    assert json.loads(reply)["result"]["returned"] == 20
print(json.dumps([statistics.median(ms) for ms in samples]))
"""


def main():
    with Lab() as lab:
        work = Work(lab.serve())
        request = work.odoo.gateway(work.key).envelope
        request |= {"tool": "erp_search_read", "arguments": PAGE}
        named, bare = json.loads(work.odoo.shell(SCRIPT.format(given=json.dumps([request, CALLS]))))
    print(f"{named:.2f} ms against {bare:.2f} ms: {verdict(named / bare, 1.05)}")
