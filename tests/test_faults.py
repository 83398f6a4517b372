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

WRITES = int(os.environ.get("FAULT_WRITES", "40"))
SEED = int(os.environ.get("FAULT_SEED", "5"))
CLIENTS = 4
PATIENCE_SECONDS = 180
TOOL = "odoo_create_sale_order_draft"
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
        quota = {"calls_per_minute": 10**6, "writes_per_day": 10**6}
        self.key = odoo.make_agent({"mode": "read-write", "tools": [TOOL], "quota": quota})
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

    def order(self, ref):
        """Retry as a client should, until there is an answer."""

        def attempt():
            try:
                return self.gateway.call(TOOL, **self.arguments(ref))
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

    def order_and_hang_up(self, ref):
        request = self.gateway.envelope | {"tool": TOOL, "arguments": self.arguments(ref)}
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
    shop.order_and_hang_up(ref)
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

    def write(number, fault):
        ref = f"write-{number:05}"
        if fault == "kill":
            kill(site.worker_pids()[number % 2 :][:1])
        elif fault in ("restart", "crash"):
            with shop.supervisor:
                site.cluster.restart("fast" if fault == "restart" else "immediate")
        elif fault in ("drop", "abandon"):
            with suppress(ConnectionError):  # The server may be down just now.
                shop.order_and_hang_up(ref)
        return None if fault == "abandon" else (ref, shop.order(ref)["order"]["id"])

    with ThreadPoolExecutor(CLIENTS) as pool:
        acknowledged = set(pool.map(write, range(WRITES), faults)) - {None}
    site.server.kill()  # Abandoned calls may still be running.
    site.server.start()
    reconcile(site)

    orders, outcomes = shop.orders(), shop.outcomes()
    assert len(acknowledged) == WRITES - faults.count("abandon")
    assert acknowledged <= set(orders)
    assert len({ref for ref, _ in orders}) == len(orders)
    assert None not in {status for status, _, _ in outcomes}
    written = sorted(int(ids) for status, ids, _ in outcomes if status == "ok")
    assert written == sorted(order_id for _, order_id in orders)
    charged = """SELECT count(*) FROM agent_write_ledger
                  WHERE agent_ref = (SELECT agent_id FROM agent_key WHERE prefix = %s)"""
    assert site.sql(charged, [shop.key[:12]]) == [(len(orders),)]
    assert verification(site).startswith("Verified")
    ended = Counter(f"{status}{' (reconciled)' * late}" for status, _, late in outcomes)
    with capsys.disabled():
        print(f"\nFaults: {dict(Counter(filter(None, faults)))}")
        print(f"{len(acknowledged)} acknowledged, {len(orders)} orders, intents: {dict(ended)}")
