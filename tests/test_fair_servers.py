"""`calls_at_once` across workers. A lock keeps a heavy call running for as long as needed."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from types import SimpleNamespace

import httpx2
import pytest

from harness import Lab, Refused, Site
from harness.audit import run_job
from harness.bridge import http_bridge, settings
from harness.site import unique

pytestmark = pytest.mark.slow

RULE = {"read": ["name", "function"], "write": ["function"]}
TOOLS = ["erp_search_read", "erp_propose_write", "odoo_preview_sale_order"]
POLICY = {"mode": "read-write", "tools": TOOLS, "models": {"res.partner": RULE}}
BUSY = """SELECT 1 FROM pg_locks JOIN pg_database ON oid = database
           WHERE locktype = 'advisory' AND datname = current_database()"""


@pytest.fixture(scope="module")
def site(session_lab):
    with Lab() as lab:
        yield lab.serve(workers=3)


def propose(agent, ids, title="Buyer"):
    return agent.call("erp_propose_write", model="res.partner", ids=ids, values={"function": title})


def contacts(site, count):
    return site.admin("res.partner", "create", [{"name": f"Fair {n}"} for n in range(count)])


@contextmanager
def held_up(site, lock, call):
    with ThreadPoolExecutor(1) as pool:
        with closing(site.connect()) as holder:
            holder.cursor().execute(lock)
            running = pool.submit(call)
            while not (site.sql(BUSY) or running.done()):
                time.sleep(0.02)
            assert not running.done()
            yield
        assert running.result()


def rehearsing(site, agent):
    [held] = contacts(site, 1)
    return held_up(
        site,
        f"SELECT FROM res_partner WHERE id = {held} FOR UPDATE",
        lambda: propose(agent, [held]),
    )


def assert_told_to_wait(site, call):
    before = site.sql("SELECT count(*) FROM agent_proposal")
    with pytest.raises(Refused) as refused:
        call()
    body = refused.value.body
    assert (body["error"], body["retryable"], body["cause"]) == (
        "quota_exceeded",
        True,
        "calls_at_once",
    )
    assert site.sql("SELECT count(*) FROM agent_proposal") == before


def test_beyond_the_number_heavy_calls_are_refused_and_light_ones_and_other_agents_go_on(site):
    agent, other = (
        site.gateway(site.make_agent({**POLICY, "quota": {"calls_at_once": 1}})) for _ in "ab"
    )
    ids = contacts(site, 1)
    lines = [{"product_id": site.admin.ref("product.product_product_6"), "quantity": 1}]
    with rehearsing(site, agent):
        assert_told_to_wait(site, lambda: propose(agent, ids))
        assert_told_to_wait(
            site, lambda: agent.call("odoo_preview_sale_order", customer_id=ids[0], lines=lines)
        )
        assert agent.call("erp_search_read", model="res.partner")["records"]
        assert propose(other, ids)["status"] == "pending"
    assert propose(agent, ids)["status"] == "pending"


def test_a_larger_number_lets_more_run(site):
    agent = site.gateway(site.make_agent({**POLICY, "quota": {"calls_at_once": 2}}))
    with rehearsing(site, agent):
        assert propose(agent, contacts(site, 50))["status"] == "pending"


def test_a_call_that_is_turned_away_costs_no_quota_and_is_only_counted(site):
    name = unique("patient")
    agent = site.gateway(site.make_agent({**POLICY, "quota": {"calls_per_minute": 2}}, name=name))
    ids = contacts(site, 1)
    with rehearsing(site, agent):
        for _ in range(5):
            assert_told_to_wait(site, lambda: propose(agent, ids))
    assert propose(agent, ids)["status"] == "pending"

    run_job(site, "cron_audit_upkeep")
    assert calls_in_audit(site, name) == [
        *[("intent", None, None), ("outcome", None, None)] * 2,
        ("flood", "calls_at_once", 5),
    ]
    [shown] = site.admin("agent.agent", "search_read", [("name", "=", name)], ["refusals_today"])
    assert shown["refusals_today"] == 0


def calls_in_audit(site, agent):
    return site.sql(
        """SELECT event, error, CASE WHEN event = 'flood' THEN row_count END FROM agent_audit
            WHERE agent = %s AND event IN ('intent', 'outcome', 'flood') ORDER BY sequence""",
        [agent],
    )


@contextmanager
def over_http(site, key):
    with http_bridge(settings(site, "")) as bridge:

        def call(tool, **arguments):
            request = {"method": "tools/call", "params": {"name": tool, "arguments": arguments}}
            reply = httpx2.post(
                bridge.url,
                json={"jsonrpc": "2.0", "id": 1, **request},
                headers={"Accept": "application/json", "Authorization": f"Bearer {key}"},
                trust_env=False,
                timeout=120,
            )
            return reply.json()["result"]["structuredContent"]

        yield SimpleNamespace(call=call)


@pytest.mark.parametrize("connect", [Site.mcp, over_http], ids=["stdio", "http"])
def test_parallel_writes_all_succeed_and_each_is_charged_and_listed_once(site, connect):
    name, ids = unique("eager"), contacts(site, 20)
    key = site.make_agent({**POLICY, "quota": {"calls_per_minute": len(ids)}}, name=name)

    with connect(site, key) as agent, ThreadPoolExecutor(len(ids)) as pool:
        replies = list(pool.map(lambda one: propose(agent, [one]), ids))

    assert sorted(reply["diff"][0]["id"] for reply in replies) == ids
    assert Counter(calls_in_audit(site, name)) == {
        ("intent", None, None): len(ids),
        ("outcome", None, None): len(ids),
    }


def test_a_read_that_turns_out_slow_takes_a_slot_and_is_still_answered(site):
    rules = {"res.partner": RULE, "res.partner.category": {"read": ["name"]}}
    agent = site.gateway(site.make_agent({**POLICY, "models": rules}))
    ids = contacts(site, 50)
    with held_up(
        site,
        "LOCK TABLE res_partner_category",
        lambda: agent.call("erp_search_read", model="res.partner.category")["records"],
    ):
        assert_told_to_wait(site, lambda: propose(agent, ids))
