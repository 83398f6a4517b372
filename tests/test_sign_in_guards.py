"""What the authorization server refuses, and what a connection keeps."""

import json
import threading
import time
import xmlrpc.client
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from devtools.system import LOOPBACK
from harness import Refused
from harness.bridge import run_bridge
from harness.sign_in import OAUTH, REDIRECT, Flow, query_of, register, web
from harness.web_session import Denied, WebSession
from sign_in_setup import Team

CONTACTS = {"model": "res.partner", "fields": ["name"]}


@pytest.fixture(scope="module")
def team(odoo):
    return Team.of(odoo)


@pytest.fixture(scope="module")
def flow(team):
    return team.flow()


def is_alive(flow, tokens):
    try:
        return bool(flow.gateway(tokens).request("hello"))
    except Refused as refused:
        assert refused.error == "unauthenticated"
        return False


def error_of(response):
    assert response.status_code in (400, 401)
    return response.json()["error"]


@pytest.mark.parametrize(
    "changes",
    [
        {"client_id": "nobody"},
        {"client_id": "https://other.test/client.json"},
        {"client_id": "a\0b"},
        {"redirect_uri": "https://claude.ai/api/mcp/auth_callback"},
        {"redirect_uri": f"{REDIRECT}/more"},
        {"redirect_uri": f"http://{LOOPBACK}:9@other.test/callback"},
        {"redirect_uri": "javascript:alert(1)"},
    ],
    ids=str,
)
def test_an_unknown_client_or_redirect_is_told_to_the_person_alone(team, flow, changes):
    before = team.issued()
    for refused in (flow.ask(**changes), flow.answer(**changes)):
        assert (refused.status_code, "location" in refused.headers) == (400, False)
    assert team.issued() == before


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"resource": "https://other.test/mcp"}, "invalid_target"),
        ({"code_challenge": ""}, "invalid_request"),
        ({"code_challenge": "é" * 43}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
    ],
    ids=str,
)
def test_a_wrong_request_goes_back_with_its_state_and_issuer(odoo, team, flow, changes, error):
    before, refused = team.issued(), flow.ask(**changes)
    said = query_of(refused)
    assert (refused.status_code, said["error"]) == (303, error)
    assert (said["state"], said["iss"]) == ("s 1&2", odoo.url)
    assert team.issued() == before


def test_a_forged_or_cancelled_consent_issues_nothing(odoo, team, flow):
    closed = Team.of(odoo)
    [other] = odoo.admin("agent.agent", "search", [("name", "=", closed.name)])
    [own] = odoo.admin("agent.agent", "search", [("name", "=", team.name)])
    strangers = team.flow().ask().text.partition('name="csrf_token" value="')[2].partition('"')[0]
    before = team.issued()
    for form in (
        {"csrf_token": ""},
        {"csrf_token": strangers},
        {"agent": other, f"company_{other}": 1},
        {f"company_{own}": 2},
        {"agent": "x"},
    ):
        assert flow.answer(form).status_code == 400, form
    assert flow.ask(decision="allow", agent=own, **{f"company_{own}": 1}).status_code == 200
    assert query_of(flow.answer({"decision": "deny"}))["error"] == "access_denied"
    assert team.issued() == before


def test_neither_an_outsider_of_the_group_nor_a_portal_user_can_connect(odoo, flow):
    shop = Team.of(odoo, sign_in={"groups": ["base.group_portal"]})
    field = "group_ids" if odoo.version >= 19 else "groups_id"
    portal = odoo.make_user(**{field: [(6, 0, [odoo.admin.ref("base.group_portal")])]})
    [agent] = odoo.admin("agent.agent", "search", [("name", "=", shop.name)])
    before = shop.issued()
    for person in (portal, odoo.make_user()):
        forced = {"agent": agent, f"company_{agent}": 1}
        assert Flow(odoo, person, flow.client_id).answer(forced).status_code == 403
    assert shop.issued() == before


def test_a_code_needs_its_verifier_redirect_audience_and_client_and_works_once(odoo, team, flow):
    code, before = flow.code(), team.issued()
    for changes, error in (
        ({"code_verifier": "x" * 43}, "invalid_grant"),
        ({"code_verifier": ""}, "invalid_request"),
        ({"redirect_uri": REDIRECT.replace(":9", ":10")}, "invalid_grant"),
        ({"resource": f"http://{LOOPBACK}:1/mcp"}, "invalid_target"),
        ({"client_id": register(odoo).json()["client_id"]}, "invalid_grant"),
        ({"client_id": "nobody"}, "invalid_client"),
        ({"grant_type": "password"}, "unsupported_grant_type"),
        ({"grant_type": "refresh_token", "refresh_token": code}, "invalid_grant"),
    ):
        assert error_of(flow.exchange(code, **changes)) == error, changes
    assert team.issued() == before
    tokens = flow.exchange(code).json()
    assert is_alive(flow, tokens)
    assert error_of(flow.exchange(code)) == "invalid_grant"
    assert not is_alive(flow, tokens)
    assert error_of(flow.refresh(tokens)) == "invalid_grant"
    late = flow.code()
    odoo.sql("UPDATE agent_oauth_token SET expires_at = '2020-01-01' WHERE kind = 'code'")
    assert error_of(flow.exchange(late)) == "invalid_grant"


def test_two_simultaneous_exchanges_of_a_code_leave_no_connection(flow):
    with ThreadPoolExecutor(2) as pool:
        won, lost = sorted(pool.map(flow.exchange, [flow.code()] * 2), key=lambda r: r.status_code)
    assert (won.status_code, error_of(lost)) == (200, "invalid_grant")
    assert not is_alive(flow, won.json())


def test_simultaneous_refreshes_work_and_a_late_repeat_or_twin_ends_the_connection(odoo, flow):
    for reused in ("first", "twin"):
        first = flow.tokens()
        with ThreadPoolExecutor(2) as pool:
            kept, twin = (r.raise_for_status().json() for r in pool.map(flow.refresh, [first] * 2))
        assert is_alive(flow, kept)
        assert is_alive(flow, twin)
        newest = flow.refresh(kept).json()
        odoo.sql("UPDATE agent_oauth_token SET used_at = used_at - interval '61 minutes'")
        assert is_alive(flow, newest)
        assert error_of(flow.refresh(first if reused == "first" else twin)) == "invalid_grant"
        assert not is_alive(flow, newest)


def test_proposals_and_idempotency_keys_survive_a_refresh_and_no_secret_is_stored(odoo, flow):
    partner = odoo.admin("res.partner", "create", {"name": "Refreshed"})
    change = {"ids": [partner], "values": {"function": "Buyer"}, "idempotency_key": "refresh-1"}
    first = flow.tokens()
    made = flow.gateway(first).call("erp_propose_write", model="res.partner", **change)
    second = flow.refresh(first).json()
    again = flow.gateway(second).call("erp_propose_write", model="res.partner", **change)
    assert (again["proposal_id"], again["replayed"]) == (made["proposal_id"], True)
    stored = str(odoo.sql("SELECT t::text FROM agent_oauth_token t")) + odoo.log.read_text()
    assert not any(second[name][5:] in stored for name in ("access_token", "refresh_token"))

    token = second["access_token"]
    assert not is_alive(flow, {"access_token": second["refresh_token"]})
    common = xmlrpc.client.ServerProxy(f"{odoo.url}/xmlrpc/2/common")
    assert common.authenticate(odoo.db, flow.person.login, token, {}) is False
    approve = {"model": "agent.proposal", "method": "approve", "args": [[made["proposal_id"]]]}
    sent = {"json": {"params": {**approve, "kwargs": {}}}}
    bearer = {"Authorization": f"Bearer {token}"}
    assert "error" in web(odoo).post("/web/dataset/call_button", headers=bearer, **sent).json()
    assert "/web/login" in web(odoo).get(flow.url(), headers=bearer).headers["location"]

    assert flow.post("revoke", token=second["refresh_token"]).status_code == 200
    assert not is_alive(flow, second)
    state = odoo.sql("SELECT state FROM agent_proposal WHERE id = %s", [made["proposal_id"]])
    assert state == [("pending",)]


@pytest.mark.parametrize("how", ["archived", "ungrouped", "closed", "client archived"])
def test_losing_the_right_holds_from_the_next_call(odoo, how):
    team = Team.of(odoo)
    flow = team.flow()
    tokens, code = flow.tokens(), flow.code()
    assert is_alive(flow, tokens)
    client = odoo.admin("agent.oauth.client", "search", [("identifier", "=", flow.client_id)])
    {
        "archived": lambda: odoo.admin("res.users", "write", [flow.person.id], {"active": False}),
        "ungrouped": lambda: team.link(flow.person, 3),
        "closed": lambda: team.allow(sign_in={}),
        "client archived": lambda: odoo.admin(
            "agent.oauth.client", "write", client, {"active": False}
        ),
    }[how]()
    before = team.issued()
    assert not is_alive(flow, tokens)
    assert error_of(flow.refresh(tokens)) == error_of(flow.exchange(code))
    assert team.issued() == before


@pytest.mark.slow
def test_a_person_sees_their_own_connections_and_an_administrator_their_companys(odoo, team):
    mine, theirs = team.flow(), team.flow()
    own, tokens = mine.tokens(), theirs.tokens()
    odoo.issue_key(team.name, mine.person)
    [key] = odoo.admin("agent.key", "search", [("operator_id", "=", theirs.person.id)])
    elsewhere = {"company_id": 2, "company_ids": [(6, 0, [2])]}
    assert len(odoo.rpc(*mine.person[1:])("agent.key", "search", [])) == 1
    for person in (mine.person, odoo.make_user(["agent_gateway.group_admin"], **elsewhere)):
        with pytest.raises(Denied):
            WebSession(odoo, *person[1:]).click("agent.key", key, "action_disconnect")
    assert is_alive(theirs, tokens)
    admin = odoo.make_user(["agent_gateway.group_admin"])
    WebSession(odoo, *admin[1:]).click("agent.key", key, "action_disconnect")
    assert (is_alive(theirs, tokens), is_alive(mine, own)) == (False, True)


@pytest.mark.slow
def test_each_person_has_their_own_language_zone_and_daily_quotas(odoo):
    team = Team.of(odoo, quota={"rows_per_day": 2, "writes_per_day": 1})
    ana, bob = team.flow(team.member(lang="es_ES", tz="Asia/Tokyo")), team.flow()
    germany = {"model": "res.country", "domain": [["code", "=", "DE"]]}
    note = {"model": "res.partner", "id": odoo.admin.ref("base.res_partner_2"), "text": "Called"}
    assert ana.gateway(ana.tokens()).call("erp_describe")["timezone"] == "Asia/Tokyo"
    for flow, name in ((ana, "Alemania"), (bob, "Germany")):
        agent = flow.gateway(flow.tokens())
        assert agent.call("erp_search_read", **germany)["records"][0]["name"] == name
        agent.call("odoo_log_note", **note, idempotency_key="the-first")
        agent = flow.gateway(flow.tokens())
        with pytest.raises(Refused, match="rows a day"):
            agent.call("erp_search_read", **CONTACTS, limit=2)
        with pytest.raises(Refused, match="written a day"):
            agent.call("odoo_log_note", **note, idempotency_key="the-second")
    team.allow(models={"res.country": {"read": ["code"], "domain": [["name", "!=", "Germany"]]}})
    assert ana.gateway(ana.tokens()).call("erp_search_read", **germany)["records"] == []


def test_a_confidential_client_proves_itself_in_either_way(odoo, team):
    made = register(odoo, token_endpoint_auth_method="client_secret_post").json()
    by_hand = odoo.admin("agent.oauth.client", "create", {"name": "Own", "redirect_uris": REDIRECT})
    shown = odoo.admin("agent.oauth.client", "action_new_secret", [by_hand])["params"]["message"]
    [entered] = odoo.admin("agent.oauth.client", "read", [by_hand], ["identifier"])
    for client, secret in (
        (made["client_id"], made["client_secret"]),
        (entered["identifier"], shown),
    ):
        flow = team.flow(client_id=client)
        code = flow.code()
        for wrong in ({}, {"client_secret": "x"}, {"auth": (client, "x")}):
            assert error_of(flow.exchange(code, **wrong)) == "invalid_client"
        tokens = flow.exchange(code, client_id="", auth=(client, secret)).json()
        assert error_of(flow.refresh(tokens)) == "invalid_client"
        assert is_alive(flow, flow.refresh(tokens, client_secret=secret).json())


def test_registration_is_checked_and_limited(odoo):
    count = "SELECT count(*) FROM agent_oauth_client"
    before = odoo.sql(count)
    for redirects in (["https://other.test/"], ["http://claude.ai/"], [REDIRECT, 1], [], "x"):
        assert error_of(register(odoo, redirect_uris=redirects)) == "invalid_redirect_uri"
    for wrong in ({"token_endpoint_auth_method": "private_key_jwt"}, {"logo_uri": "x" * 20_000}):
        assert error_of(register(odoo, **wrong)) == "invalid_client_metadata"
    assert error_of(web(odoo).post(f"{OAUTH}/register", content=b"[\xff"))
    assert odoo.sql(count) == before
    vs_code = ["http://127.0.0.1:33418", "https://vscode.dev/redirect"]
    device = "urn:ietf:params:oauth:grant-type:device_code"
    made = register(odoo, redirect_uris=vs_code, grant_types=[device], client_name="a\0b")
    assert made.status_code == 201
    statuses = [register(odoo).status_code for _ in range(61)]
    assert (statuses[0], statuses[-1]) == (201, 429)
    odoo.sql("UPDATE agent_oauth_client SET create_date = create_date - interval '1 hour'")
    assert register(odoo).status_code == 201


def test_a_metadata_document_is_fetched_within_limits_and_no_redirect_is_followed(odoo, team, flow):
    asked, done = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            about = {
                "client_id": base + self.path,
                "client_name": "Doc",
                "redirect_uris": [REDIRECT],
            }
            about |= {"/other": {"client_id": "x"}, "/big": {"x": "x" * 20_000}}.get(self.path, {})
            self.send_response(302 if self.path == "/moved" else 200)
            self.send_header("Location", "/target")
            self.end_headers()
            with suppress(OSError):
                while self.path == "/slow" and not done.is_set():
                    self.wfile.write(b" ")
                    time.sleep(0.5)
                self.wfile.write(json.dumps(about).encode())

    with ThreadingHTTPServer((LOOPBACK, 0), Handler) as server:
        base = f"http://{LOOPBACK}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            refused = ["/other", "/big", "/moved", "/slow"]
            assert [flow.ask(client_id=base + path).status_code for path in refused] == [400] * 4
            good = team.flow(client_id=f"{base}/client.json")
            assert is_alive(good, good.tokens())
        finally:
            done.set()
            server.shutdown()
    assert asked == [*refused, "/client.json"]


@pytest.mark.slow
def test_another_database_knows_neither_code_nor_token_and_the_bridge_verifies_the_audit(
    lab, flow, tmp_path
):
    other = lab.serve()
    there = Team.of(other).flow()
    assert error_of(there.exchange(flow.code(), code_verifier=flow.verifier)) == "invalid_grant"
    assert not is_alive(there, flow.tokens())
    there.gateway(there.tokens()).call("erp_describe")
    export = other.cli("export-audit", "-")
    (tmp_path / "audit").write_text(export.stdout)
    assert {json.loads(line)["version"] for line in export.stdout.splitlines()} == {3}
    assert run_bridge({}, "verify-audit", str(tmp_path / "audit")).stdout.startswith("OK")
    assert other.cli("verify-audit").returncode == 0
