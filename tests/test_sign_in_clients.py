"""What real clients are documented or reported to send, through nginx with TLS to both servers.

The configuration is the manual's. No redirect to a client is followed.
"""

import re
import ssl
from types import SimpleNamespace
from urllib.parse import urlencode

import httpx2
import pytest
from playwright.sync_api import expect

from devtools.system import LOOPBACK, free_port
from harness import nginx
from harness.bridge import http_bridge, run_bridge, settings
from harness.lab import Lab
from harness.sign_in import Flow, query_of, register
from sign_in_setup import Team

CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "erp_describe"}}
DEVICE = "urn:ietf:params:oauth:grant-type:device_code"
GEMINI_HOST = "oauth-redirect.googleusercontent.com"
# The last redirect is the one that it uses. `resources` is how often it names the bridge.
CLIENTS = {
    "Claude": {
        "redirects": ["https://claude.ai/api/mcp/auth_callback"],
        "method": "client_secret_post",
    },
    "Claude Code": {"redirects": ["http://localhost:54321/callback"], "port": "54999"},
    "ChatGPT": {"redirects": ["https://chatgpt.com/connector_platform_oauth_redirect"]},
    "Cursor": {
        "redirects": [
            "cursor://anysphere.cursor-mcp/oauth/callback",
            "https://www.cursor.com/agents/mcp/oauth/callback",
            "http://localhost:8787/callback",
        ]
    },
    "Codex": {"redirects": ["http://127.0.0.1:54321/callback"], "resources": 2},
    "VS Code": {
        "redirects": ["https://vscode.dev/redirect", "http://127.0.0.1:33418/"],
        "grants": [DEVICE],
    },
    "Gemini CLI": {"redirects": ["http://localhost:7777/oauth/callback"]},
    "Gemini": {"redirects": [f"https://{GEMINI_HOST}/r/odoo"], "method": "client_secret_post"},
    "Copilot Studio": {
        "redirects": ["https://europe-002.consent.azure-apim.net/redirect/odoo"],
        "method": "client_secret_basic",
        "resources": 0,
    },
}


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    folder, ports = tmp_path_factory.mktemp("nginx"), (free_port(), free_port())
    certificate = nginx.make_certificate(folder)
    issuer, url = f"https://{LOOPBACK}:{ports[0]}", f"https://{LOOPBACK}:{ports[1]}/mcp"
    with Lab() as lab:
        odoo = lab.serve(proxy_mode=True)
        parameters = {"web.base.url": issuer, "web.base.url.freeze": "True"}
        for name, value in {**parameters, "agent_gateway_oauth.connectors": url}.items():
            odoo.admin("ir.config_parameter", "set_param", name, value)
        env = settings(odoo, "", ODOO_URL=issuer, ODOO_CA_FILE=str(certificate))
        with http_bridge(env, "--public-url", url) as bridge:
            upstreams = {nginx.ODOO: odoo.url, nginx.BRIDGE: bridge.url.removesuffix("/mcp")}
            with nginx.serving(folder, ports, upstreams):
                tls, team = ssl.create_default_context(cafile=certificate), Team.of(odoo)
                known = {"issuer": issuer, "url": url, "env": env, "tls": tls, "team": team}
                yield SimpleNamespace(odoo=odoo, person=team.member(), **known)


def https(public):
    return httpx2.Client(verify=public.tls, trust_env=False, timeout=120)


def call(public, token, **headers):
    headers |= {"Accept": "application/json", "Authorization": f"Bearer {token}"}
    return https(public).post(public.url, json=CALL, headers=headers)


def discover(public):
    challenge = https(public).post(public.url, json=CALL).headers["WWW-Authenticate"]
    described = https(public).get(re.search('resource_metadata="(.*?)"', challenge)[1]).json()
    [issuer] = described["authorization_servers"]
    return https(public).get(f"{issuer}/.well-known/oauth-authorization-server").json()


def consent(public, url):
    browser, person = https(public), public.person
    login = {"db": public.odoo.db, "login": person.login, "password": person.password}
    browser.post(f"{public.issuer}/web/session/authenticate", json={"params": login})
    page = browser.get(url).text
    inputs = re.findall(r'name="(csrf_token|agent|revision_\d+)"[^>]* value="(.*?)"', page)
    selects = re.findall(r'<select[^>]* name="(\w+)".*?value="(\d+)"', page, re.S)
    return browser.post(url, data={**dict(inputs), **dict(selects), "decision": "allow"})


@pytest.mark.parametrize("name", CLIENTS)
def test_a_client_discovers_registers_signs_in_calls_and_refreshes(public, name):
    client, server, program = CLIENTS[name], discover(public), https(public)
    method, redirect = client.get("method", "none"), client["redirects"][-1]
    about = {"client_name": name, "redirect_uris": client["redirects"]}
    about["token_endpoint_auth_method"] = method
    about["grant_types"] = ["authorization_code", "refresh_token", *client.get("grants", ())]
    if name == "Gemini":
        refused = program.post(server["registration_endpoint"], json=about).json()
        assert GEMINI_HOST in refused["error_description"]
        hosts = public.odoo.admin("ir.config_parameter", "get_param", "agent_gateway_oauth.hosts")
        more = ("agent_gateway_oauth.hosts", f"{hosts} {GEMINI_HOST}")
        public.odoo.admin("ir.config_parameter", "set_param", *more)
    made = program.post(server["registration_endpoint"], json=about).raise_for_status().json()
    redirect = redirect.replace("54321", client.get("port", "54321"))
    resources = {"resource": [public.url] * client.get("resources", 1)}

    flow = Flow(public.odoo, public.person, made["client_id"], resource="")
    query = flow.url(redirect_uri=redirect, scope="odoo").partition("?")[2]
    query = f"{query.replace('&resource=', '')}&{urlencode(resources, doseq=True)}"
    answer = consent(public, f"{server['authorization_endpoint']}?{query}")
    assert answer.headers["location"].startswith(redirect)
    assert query_of(answer)["iss"] == public.issuer

    def token(**form):
        proof = {key: made[key] for key in ("client_id", "client_secret") if key in made}
        auth = tuple(proof.values()) if method == "client_secret_basic" else None
        data = {**form, **resources, **({} if auth else proof)}
        reply = program.post(server["token_endpoint"], data=data, auth=auth)
        return reply.raise_for_status().json()

    code = {"code": query_of(answer)["code"], "code_verifier": flow.verifier}
    first = token(grant_type="authorization_code", redirect_uri=redirect, **code)
    second = token(grant_type="refresh_token", refresh_token=first["refresh_token"])
    assert not call(public, second["access_token"]).json()["result"]["isError"]
    audit = "SELECT operator FROM agent_audit WHERE client = %s AND event = 'outcome'"
    assert public.odoo.sql(audit, [name]) == [(public.person.login,)]


def test_the_doctor_passes_through_the_proxy_and_tries_the_stored_documents(public):
    gone = f"http://{LOOPBACK}:{public.odoo.url.rpartition(':')[2]}/web/static/none.json"
    values = {"name": "Doc", "kind": "document", "identifier": gone}
    public.odoo.admin("agent.oauth.client", "create", values)
    done = run_bridge(public.env, "doctor", "--public-url", public.url)
    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        [
            f"OK: clients reach {public.url}, and sign in at {public.issuer}",
            f"Odoo cannot fetch {gone}, and uses its stored copy.",
        ],
    )


def test_a_page_of_an_allowed_origin_is_served_and_no_other(public):
    def preflight(origin):
        asked = {"Access-Control-Request-Headers": "authorization,mcp-protocol-version"}
        asked |= {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return https(public).options(public.url, headers=asked)

    allowed, key = "http://localhost:6274", public.odoo.issue_key(public.team.name)
    assert preflight(allowed).status_code == 200
    assert "authorization" in preflight(allowed).headers["Access-Control-Allow-Headers"]
    for secret, status in ((key, 200), ("wrong", 401)):
        reply = call(public, secret, Origin=allowed)
        assert reply.status_code == status
        assert reply.headers["Access-Control-Allow-Origin"] == allowed
    assert reply.headers["Access-Control-Expose-Headers"] == "WWW-Authenticate"
    for other in ("https://other.test", "http://localhost.other.test"):
        assert "Access-Control-Allow-Origin" not in preflight(other).headers
        assert call(public, key, Origin=other).status_code == 403


def test_an_agent_is_offered_only_to_those_it_can_serve_and_as_it_was_shown(public):
    odoo, team = public.odoo, public.team
    client, clerk = register(odoo).json()["client_id"], odoo.make_user()
    team.link(clerk)
    assert Flow(odoo, clerk, client, resource=public.url).ask().status_code == 403
    flow, before = Flow(odoo, public.person, client, resource=public.url), team.issued()
    [field] = re.findall(r'name="(revision_\d+)"', flow.ask().text)
    assert flow.answer({field: "an earlier one"}).status_code == 400
    assert team.issued() == before


def test_a_person_reads_what_they_allowed(public, browser):
    person = public.team.member()
    public.team.flow(person, resource=public.url).tokens()
    page = browser.sign_in(public.odoo, person.login, person.password)
    page.goto(f"{public.odoo.url}/odoo/agent-connections")
    page.locator(".o_data_row td[name=client]").click()
    for text in ("Rows Left", "What it sees", "Job Position"):
        expect(page.locator(".o_form_view")).to_contain_text(text)
