"""One door: an agent's key opens the gateway and nothing else, and nothing else opens it."""

import json
import re
import urllib.error
import urllib.request
import xmlrpc.client

import pytest

from harness import Refused

POLICY = {
    "mode": "read-write",
    "models": {"res.partner": {"read": ["name", "function"], "write": ["function"]}},
}
GENERATE_KEY = """
keys = env["res.users.apikeys"].with_user({user}).sudo()
print("KEY", keys._generate(None, "test", None))
env.cr.commit()
"""


def post(url, body, **headers):
    """The status and body of a JSON request."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json", **headers})
    try:
        with urllib.request.urlopen(request) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


def open_doors(odoo, user_id, login, secret):
    """Which of Odoo's own doors let this secret in."""
    common = xmlrpc.client.ServerProxy(f"{odoo.url}/xmlrpc/2/common")
    models = xmlrpc.client.ServerProxy(f"{odoo.url}/xmlrpc/2/object")
    call = [odoo.db, user_id, secret, "res.partner", "search_count", [[]]]
    opened = set()
    if common.authenticate(odoo.db, login, secret, {}):
        opened.add("common")
    try:
        models.execute_kw(*call)
        opened.add("object")
    except xmlrpc.client.Fault as fault:
        assert "Access Denied" in fault.faultString
    for door, path, params in (
        ("jsonrpc", "/jsonrpc", {"service": "object", "method": "execute_kw", "args": call}),
        ("login", "/web/session/authenticate", {"db": odoo.db, "login": login, "password": secret}),
    ):
        if "error" not in json.loads(post(odoo.url + path, {"params": params})[1]):
            opened.add(door)
    route = ("/json/2/res.partner/search_count", {"domain": []})
    path, body = route if odoo.version >= 19 else ("/json/1/contacts", None)
    status, _ = post(odoo.url + path, body, Authorization=f"Bearer {secret}")
    if status not in (401, 403):
        opened.add("bearer")
    return opened


@pytest.fixture(scope="module")
def agent(odoo):
    key = odoo.make_agent(POLICY, name="doors")
    [(user_id, login)] = odoo.sql(
        "SELECT u.id, login FROM agent_agent a JOIN res_users u ON u.id = user_id"
        " WHERE a.name = 'doors'"
    )
    return key, user_id, login


@pytest.fixture(scope="module")
def ordinary_keys(odoo, agent):
    """Odoo's own API keys: one of an approver, and one that someone gave the agent's user."""
    groups = [
        "agent_gateway.group_approver",
        "base.group_partner_manager",
        "base.group_allow_export",
    ]
    approver = odoo.make_user(groups)
    script = "".join(GENERATE_KEY.format(user=user) for user in (approver.id, agent[1]))
    return approver, *re.findall(r"KEY (\w+)", odoo.shell(script))


@pytest.fixture
def patient_login(odoo):
    """Odoo would answer the repeated failures below with a cool-down of the whole address."""
    odoo.admin("ir.config_parameter", "set_param", "base.login_cooldown_after", "0")


def test_the_agents_key_opens_none_of_odoos_doors(odoo, agent, ordinary_keys, patient_login):
    key, user_id, login = agent
    approver, api_key, agents_api_key = ordinary_keys
    assert open_doors(odoo, user_id, login, key) == set()
    assert open_doors(odoo, user_id, login, agents_api_key) == set()
    assert open_doors(odoo, approver.id, approver.login, key) == set()
    # The same probes do get in with the right secrets.
    by_key = open_doors(odoo, approver.id, approver.login, api_key)
    assert by_key == {"common", "object", "jsonrpc", "bearer"}
    assert "login" in open_doors(odoo, approver.id, approver.login, approver.password)


def test_the_gateway_takes_no_ordinary_key_or_password(odoo, ordinary_keys):
    for secret in (*ordinary_keys[1:], "admin"):
        with pytest.raises(Refused, match="unauthenticated"):
            odoo.gateway(secret).call("erp_describe")


def test_no_api_key_or_rpc_password_can_approve(odoo, agent, ordinary_keys):
    approver, api_key, _ = ordinary_keys
    partner = odoo.admin("res.partner", "create", {"name": "Door", "function": "Buyer"})
    request = {"model": "res.partner", "ids": [partner], "values": {"function": "Boss"}}
    proposal = odoo.gateway(agent[0]).call("erp_propose_write", **request)
    ids, digest = [proposal["proposal_id"]], proposal["digest"]
    for secret in (api_key, approver.password):
        with pytest.raises(xmlrpc.client.Fault, match="signed in"):
            odoo.rpc(approver.login, secret)("agent.proposal", "approve", ids, digest)
    if odoo.version >= 19:  # Odoo 18 has no bearer route that calls a method.
        url, click = f"{odoo.url}/json/2/agent.proposal/approve", {"ids": ids, "digest": digest}
        assert "signed in" in post(url, click, Authorization=f"Bearer {api_key}")[1]
    assert odoo.admin.read("res.partner", partner, "function") == "Buyer"
    assert odoo.admin.read("agent.proposal", ids[0], "state") == "pending"


def call_body(*params, method="call_tool"):
    return xmlrpc.client.dumps(params, method).encode()


ENTITIES = b'<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><methodCall>&b;</methodCall>'


@pytest.mark.parametrize(
    ("body", "code"),
    [
        pytest.param(b"", "invalid_arguments", id="empty"),
        pytest.param(b"<methodCall><params>", "invalid_arguments", id="malformed"),
        pytest.param(b"\xff\xfe\x00", "invalid_arguments", id="not text"),
        pytest.param(ENTITIES, "invalid_arguments", id="entities"),
        pytest.param(call_body("{}", method="execute_kw"), "invalid_arguments", id="method"),
        pytest.param(call_body("db", 1, "key"), "invalid_arguments", id="three parameters"),
        pytest.param(call_body(7), "invalid_arguments", id="a number"),
        pytest.param(call_body("[" * 100_000), "invalid_arguments", id="deep"),
        pytest.param(call_body("[]"), "invalid_arguments", id="a list"),
        pytest.param(call_body("x" * 1_100_000), "too_large", id="over 1 MB"),
    ],
)
def test_a_bad_request_gets_a_clear_refusal_and_the_next_one_works(odoo, agent, body, code):
    gateway = odoo.gateway(agent[0])
    with pytest.raises(Refused) as refused:
        gateway.post(body)
    assert refused.value.error == code
    assert "Traceback" not in refused.value.message
    assert gateway.call("erp_describe")["agent"] == "doors"
