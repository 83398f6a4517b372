"""Proposals and policy with real commits, on a server with two workers."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.request import HTTPCookieProcessor, Request, build_opener

import pytest

from harness import Lab, Refused

pytestmark = pytest.mark.slow

RULE = {"read": ["name", "function"], "write": ["function"], "create": ["name"]}
POLICY = {"mode": "read-write", "models": {"res.partner": RULE}}


@pytest.fixture(scope="module")
def site(session_lab):
    with Lab() as lab:
        yield lab.serve(workers=2)


@pytest.fixture(scope="module")
def approver(site):
    return site.make_user(["agent_gateway.group_approver", "base.group_partner_manager"])


def sign_in(site, user):
    """A function that clicks Approve in a web session of its own."""
    opener = build_opener(HTTPCookieProcessor())

    def send(path, **params):
        body, headers = (
            json.dumps({"params": params}).encode(),
            {"Content-Type": "application/json"},
        )
        return json.load(opener.open(Request(site.url + path, body, headers)))

    send("/web/session/authenticate", db=site.db, login=user.login, password=user.password)
    return lambda proposal: send(
        "/web/dataset/call_button",
        model="agent.proposal",
        method="approve",
        args=[[proposal["proposal_id"]]],
        kwargs={"context": {"digest": proposal["digest"]}},
    )


def at_once(*actions):
    barrier = threading.Barrier(len(actions))

    def run(action):
        barrier.wait()
        return action()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


def test_a_double_click_on_two_workers_applies_once(site, approver):
    key = site.make_agent(POLICY)
    clicks = [sign_in(site, approver) for _ in range(2)]
    for name in ("Twice 1", "Twice 2", "Twice 3"):
        with site.mcp(key) as bridge:  # It is gone by the time of the click.
            request = {"model": "res.partner", "values": {"name": name}, "idempotency_key": name}
            proposal = bridge.call("erp_propose_create", **request)
        at_once(*(lambda click=click, proposal=proposal: click(proposal) for click in clicks))
        [(made,)] = site.sql("SELECT id FROM res_partner WHERE name = %s", [name])
        reply = site.gateway(key).call("erp_commit", proposal_id=proposal["proposal_id"])
        assert reply["written"] == [made]
        events = site.sql(
            "SELECT event, status FROM agent_audit WHERE proposal = %s AND actor = %s ORDER BY id",
            [proposal["proposal_id"], approver.login],
        )
        assert events == [("intent", None), ("decision", "approved"), ("outcome", "ok")]


def test_of_two_proposals_on_one_value_approved_at_once_one_is_stale(site, approver):
    partner = site.admin("res.partner", "create", {"name": "Contested"})
    proposals = {
        title: site.gateway(site.make_agent(POLICY)).call(
            "erp_propose_write", model="res.partner", ids=[partner], values={"function": title}
        )
        for title in ("A", "B")
    }
    clicks = [(sign_in(site, approver), proposal) for proposal in proposals.values()]
    at_once(*(lambda click=click, proposal=proposal: click(proposal) for click, proposal in clicks))
    states = {
        site.admin.read("agent.proposal", proposal["proposal_id"], "state"): title
        for title, proposal in proposals.items()
    }
    assert set(states) == {"committed", "stale"}
    assert site.admin.read("res.partner", partner, "function") == states["committed"]
    open_intents = site.sql(
        "SELECT call_id FROM agent_audit WHERE event = 'intent'"
        " EXCEPT SELECT call_id FROM agent_audit WHERE event = 'outcome'"
    )
    assert open_intents == []


@pytest.fixture
def webhook():
    received = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", received
        server.shutdown()


def test_a_dry_run_fires_no_webhook_and_the_commit_fires_one(site, approver, webhook):
    url, received = webhook
    partner = site.admin("res.partner", "create", {"name": "Hooked"})
    model, field = (
        site.admin.ref("base.model_res_partner"),
        site.admin.ref("base.field_res_partner__function"),
    )
    action = {"name": "Tell", "state": "webhook", "webhook_url": url, "model_id": model}
    rule = {
        "name": "Hook",
        "model_id": model,
        "trigger": "on_create_or_write",
        "trigger_field_ids": [(6, 0, [field])],
        "filter_domain": f"[('id', '=', {partner})]",
        "action_server_ids": [(0, 0, {**action, "usage": "base_automation"})],
    }
    site.admin("base.automation", "create", rule)
    request = {"model": "res.partner", "ids": [partner], "values": {"function": "Boss"}}
    proposal = site.gateway(site.make_agent(POLICY)).call("erp_propose_write", **request)
    assert received == []
    sign_in(site, approver)(proposal)
    assert [call["_id"] for call in received] == [partner]


def test_a_policy_change_and_a_revocation_hold_in_every_worker_at_once(site):
    key = site.make_agent(POLICY, name="narrowed")

    def answers():
        def read():
            try:
                site.gateway(key).call("erp_search_read", model="res.partner", fields=["function"])
            except Refused as refusal:
                return refusal.error
            return "ok"

        return set(at_once(*[read] * 12))

    assert answers() == {"ok"}
    site.import_policy({"agents": {"narrowed": {"models": {"res.partner": {"read": ["name"]}}}}})
    assert answers() == {"policy_denied"}
    assert site.cli("revoke-key", key[:12]).returncode == 0
    assert answers() == {"unauthenticated"}
