"""Quotas are exact on two servers with two workers each, one database and 32 clients."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from devtools.installation import complaints
from harness import Lab, Refused
from harness.audit import verification

pytestmark = pytest.mark.slow

CLIENTS = 32
READER = {"models": {"res.partner": {"read": ["name"]}}}


@pytest.fixture(scope="module")
def servers(session_lab):
    with Lab() as lab:
        first = lab.serve(workers=2)
        yield first, lab.serve(first.db, workers=2)


def rush(servers, key, calls, tool, arguments):
    """How the calls ended, spread over both servers. `arguments` takes the call's number."""

    def call(number):
        try:
            servers[number % 2].gateway(key).call(tool, **arguments(number))
        except Refused as refusal:
            return refusal.error if refusal.body.get("retry_after") else refusal.message
        return "ok"

    with ThreadPoolExecutor(CLIENTS) as pool:
        ended = Counter(pool.map(call, range(calls)))
    assert verification(servers[0]).startswith("Verified")
    logged = [record for server in servers for record in complaints(server.log.read_text())]
    # Odoo 19 warns of the generic XML-RPC through which this test sets things up.
    assert [record for record in logged if "odoo.addons.rpc." not in record] == []
    return ended


def recorded(odoo, key):
    query = """SELECT coalesce(error, status), count(*) FROM agent_audit
                WHERE key = %s AND event = 'outcome' GROUP BY 1"""
    return dict(odoo.sql(query, [key[:12]]))


def test_a_quota_of_100_calls_admits_exactly_100_and_outlives_a_restart(servers):
    odoo = servers[0]
    key = odoo.make_agent({**READER, "quota": {"calls_per_minute": 100}})
    odoo.gateway(key).call("erp_describe")
    # On a busy machine the minute could end before the rush does.
    odoo.sql("UPDATE agent_counter SET closes = closes + 3600")

    ended = rush(servers, key, 159, "erp_search_read", lambda _: {"model": "res.partner"})

    assert ended == {"ok": 99, "quota_exceeded": 60}
    assert recorded(odoo, key) == {"ok": 100, "quota_exceeded": 60}
    odoo.server.kill()
    odoo.server.start()
    with pytest.raises(Refused, match="quota_exceeded"):
        odoo.gateway(key).call("erp_describe")


def test_a_quota_of_100_rows_returns_exactly_100(servers):
    key = servers[0].make_agent({**READER, "quota": {"rows_per_day": 100}})

    ended = rush(
        servers, key, 64, "erp_search_read", lambda _: {"model": "res.partner", "limit": 4}
    )

    assert ended == {"ok": 25, "quota_exceeded": 39}


def test_a_quota_of_100_writes_makes_exactly_100_orders(servers):
    odoo, tool = servers[0], "odoo_create_sale_order_draft"
    quota = {"writes_per_day": 100, "calls_at_once": CLIENTS}
    key = odoo.make_agent({"mode": "read-write", "tools": [tool], "quota": quota})
    order = {
        "customer_id": odoo.admin("res.partner", "create", {"name": "Rush Customer"}),
        "lines": [
            {"product_id": odoo.admin("product.product", "create", {"name": "Rush"}), "quantity": 1}
        ],
    }

    ended = rush(servers, key, 132, tool, lambda n: {**order, "idempotency_key": f"rush-{n:04}"})

    assert ended == recorded(odoo, key) == {"ok": 100, "quota_exceeded": 32}
    assert (
        odoo.admin("sale.order", "search_count", [("partner_id", "=", order["customer_id"])]) == 100
    )
