"""Keyed writes while workers are killed, PostgreSQL is restarted and replies are lost.

FAULT_WRITES sets the length of the seeded run, and FAULT_SEED its plan.
"""

import json
import os
import random
import signal
import threading
import time
import xmlrpc.client
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit
from xml.parsers.expat import ExpatError

import pytest

from harness import Lab, Refused
from harness.audit import reconcile, verification
from harness.clients import ENDPOINT

pytestmark = pytest.mark.slow

WRITES = int(os.environ.get("FAULT_WRITES", "40"))
SEED = int(os.environ.get("FAULT_SEED", "5"))
CLIENTS = 4
PATIENCE_SECONDS = 180
TOOL = "odoo_create_sale_order_draft"
# Each kind of write, and a query for the rows that carry its reference. Two show a half change.
KINDS = {
    "draft": (1, "SELECT client_order_ref FROM sale_order"),
    "note": (1, "SELECT substring(body FROM 'write-\\d+') FROM mail_message"),
    "revision": (2, "SELECT substring(name FROM 'write-\\d+') FROM sale_order_line"),
    "rfq": (
        2,
        "SELECT partner_ref FROM purchase_order o JOIN purchase_order_line ON order_id = o.id",
    ),
    "steps": (2, "SELECT name FROM res_partner"),
}
POLICY = {
    "mode": "read-write",
    "tools": [
        *(TOOL, "odoo_log_note", "odoo_update_sale_order_draft", "odoo_create_rfq_draft"),
        *("erp_propose_changes", "erp_commit"),
    ],
    "models": {
        "res.partner": {"read": ["name"], "create": ["name", "parent_id"], "chatter": ["note"]}
    },
    "approval": {"required": False},
    "quota": {"calls_per_minute": 10**6, "writes_per_day": 10**6, "calls_at_once": 100},
}
# Each fault's share of the writes. A short run still has one of each.
FAULTS = {"kill": 0.03, "restart": 0.004, "crash": 0.004, "drop": 0.1, "abandon": 0.03}
NO_ANSWER = (OSError, HTTPException, ExpatError, xmlrpc.client.Error)


@pytest.fixture(scope="module")
def site(session_lab):
    with Lab(own_cluster=True) as lab:
        yield lab.serve(workers=2)


class Shop:
    """An agent that orders for a customer of its own. The reference is also the idempotency key."""

    def __init__(self, odoo):
        self.odoo, self.supervisor = odoo, threading.Lock()
        self.key = odoo.make_agent(POLICY)
        self.gateway = odoo.gateway(self.key)
        self.customer = odoo.admin("res.partner", "create", {"name": "Fault Customer"})
        self.product = odoo.admin("product.product", "create", {"name": "Fault Product"})

    def arguments(self, ref):
        lines = [{"product_id": self.product, "quantity": 1}]
        return {
            "customer_id": self.customer,
            "lines": lines,
            "client_order_ref": ref,
            "idempotency_key": ref,
        }

    def request(self, kind, ref, draft):
        """The call that writes. A list of steps is proposed first, and this commits it."""
        key, line = (
            {"idempotency_key": ref},
            {"product_id": self.product, "quantity": 1, "note": ref},
        )
        if kind == "steps":
            new = {"op": "create", "model": "res.partner"}
            changes = [
                {**new, "ref": "a", "values": {"name": ref}},
                {**new, "values": {"name": ref, "parent_id": {"ref": "a"}}},
            ]
            proposal = self.send("erp_propose_changes", {"changes": changes, **key})
            return "erp_commit", {"proposal_id": proposal["proposal_id"]}
        return {
            "draft": (TOOL, self.arguments(ref)),
            "note": (
                "odoo_log_note",
                {"model": "res.partner", "id": self.customer, "text": ref, **key},
            ),
            "revision": (
                "odoo_update_sale_order_draft",
                {"order_id": draft, "add": [line] * 2, **key},
            ),
            "rfq": (
                "odoo_create_rfq_draft",
                {"vendor_id": self.customer, "lines": [line] * 2, "partner_ref": ref, **key},
            ),
        }[kind]

    def order(self, ref):
        return self.send(TOOL, self.arguments(ref))

    def send(self, tool, arguments):
        """Retry as a client should, until there is an answer."""

        def attempt():
            try:
                return self.gateway.call(tool, **arguments)
            except NO_ANSWER:
                self.revive()
                return None
            except Refused as refusal:
                assert refusal.body["retryable"], refusal
                return None

        return eventually(attempt)

    def revive(self):
        """As a service manager would: Odoo 19 exits if it spawns a worker with PostgreSQL down."""
        with self.supervisor:
            if self.odoo.server.process.poll() is not None:
                self.odoo.server.kill()
                self.odoo.server.start()

    def send_and_hang_up(self, tool, arguments):
        request = self.gateway.envelope | {"tool": tool, "arguments": arguments}
        with closing(HTTPConnection(urlsplit(self.odoo.url).netloc)) as connection:
            connection.request(
                "POST", ENDPOINT, xmlrpc.client.dumps((json.dumps(request),), "call_tool")
            )

    def orders(self):
        query = "SELECT client_order_ref, id FROM sale_order WHERE partner_id = %s"
        return self.odoo.sql(query, [self.customer])

    def outcomes(self):
        """For each intent in turn: its outcome's status and records, and if it was reconciled."""
        query = """
            SELECT o.status, o.record_ids, starts_with(o.summary, 'Reconciled')
              FROM agent_audit i
         LEFT JOIN agent_audit o ON o.call_id = i.call_id AND o.event = 'outcome'
             WHERE i.event = 'intent' AND i.key = %s ORDER BY i.sequence
        """
        return self.odoo.sql(query, [self.key[:12]])


def eventually(attempt):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := attempt()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return result


def kill(pids):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def lock(odoo, table):
    """A connection that holds a table until it is closed. A call stops where it needs the table."""
    connection = odoo.connect()
    connection.cursor().execute(f"LOCK TABLE {table} IN EXCLUSIVE MODE")
    return connection


def stop_before_the_commit(shop, ref):
    """Start a write and hold it at its last step. It goes on when the connection is closed."""
    holder = lock(shop.odoo, "agent_write_ledger")
    shop.send_and_hang_up(TOOL, shop.arguments(ref))
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = %s::regclass"
    eventually(lambda: shop.odoo.sql(waiting, ["agent_write_ledger"]))
    return holder


def test_a_write_in_flight_is_waited_for_and_after_a_kill_is_said_to_have_written_nothing(site):
    shop = Shop(site)
    with closing(stop_before_the_commit(shop, "killed-early")):
        reconcile(site)
        assert shop.outcomes() == [(None, None, None)]
        kill(site.worker_pids())

    reconcile(site)

    assert (shop.orders(), shop.outcomes()) == ([], [("interrupted", None, True)])
    assert shop.order("killed-early")["replayed"] is False


def test_a_worker_killed_between_the_commit_and_the_outcome_is_reconciled_as_written(site):
    shop = Shop(site)
    holder = stop_before_the_commit(shop, "killed-late")
    with closing(lock(site, "agent_audit_lock")):
        holder.close()
        [(_, order_id)] = eventually(shop.orders)
        kill(site.worker_pids())
    assert shop.outcomes() == [(None, None, None)]

    reconcile(site)

    assert shop.outcomes() == [("ok", str(order_id), True)]
    again = shop.order("killed-late")
    assert (again["replayed"], again["order"]["id"]) == (True, order_id)


def plan(chance):
    """The fault that comes with each write. The other clients' calls are in flight meanwhile."""
    faults = [name for name, share in FAULTS.items() for _ in range(max(round(WRITES * share), 1))]
    faults += [None] * (WRITES - CLIENTS - len(faults))
    chance.shuffle(faults)
    return [None] * CLIENTS + faults


def test_under_faults_every_acknowledged_write_exists_once_and_every_intent_ends(site, capsys):
    shop, faults = Shop(site), plan(random.Random(SEED))

    drafts = [shop.order(f"revised-{n}")["order"]["id"] for n in range(WRITES // 100 + 1)]

    def write(number, fault):
        turn, kind = number // len(KINDS), list(KINDS)[number % len(KINDS)]
        request = shop.request(kind, ref := f"write-{number:05}", drafts[turn % len(drafts)])
        if fault == "kill":
            kill(site.worker_pids()[number % 2 :][:1])
        elif fault in ("restart", "crash"):
            with shop.supervisor:
                site.cluster.restart("fast" if fault == "restart" else "immediate")
        elif fault in ("drop", "abandon"):
            with suppress(ConnectionError):  # The server may be down just now.
                shop.send_and_hang_up(*request)
        return None if fault == "abandon" else shop.send(*request) and ref

    with ThreadPoolExecutor(CLIENTS) as pool:
        acknowledged = set(pool.map(write, range(WRITES), faults)) - {None}
    site.server.kill()  # Abandoned calls may still be running.
    site.server.start()
    reconcile(site)

    written, outcomes = {}, shop.outcomes()
    for kind, (rows, query) in KINDS.items():
        found = Counter(ref for (ref,) in site.sql(query) if ref and ref.startswith("write-"))
        assert set(found.values()) == {rows}, kind
        written |= dict.fromkeys(found, kind)
    assert len(acknowledged) == WRITES - faults.count("abandon")
    assert acknowledged <= written.keys()
    assert None not in {status for status, _, _ in outcomes}
    proposed = "SELECT count(*) FROM agent_proposal"
    assert site.sql(proposed) == [(WRITES // len(KINDS),)]
    records = len(drafts) + sum(2 if kind == "steps" else 1 for kind in written.values())
    counted = """SELECT (SELECT count(*) FROM agent_write_ledger WHERE agent_ref = agent_id),
                        (SELECT sum(row_count) FROM agent_audit
                          WHERE agent_ref = agent_id AND event = 'outcome' AND status = 'ok')
                   FROM agent_key WHERE prefix = %s"""
    assert site.sql(counted, [shop.key[:12]]) == [(records, records)]
    assert verification(site).startswith("Verified")
    ended = Counter(f"{status}{' (reconciled)' * late}" for status, _, late in outcomes)
    with capsys.disabled():
        print(f"\nFaults: {dict(Counter(filter(None, faults)))}")
        print(f"{len(acknowledged)} acknowledged, written: {dict(Counter(written.values()))}")
        print(f"Intents: {dict(ended)}")
