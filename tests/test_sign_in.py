"""A real browser and the SDK's own OAuth client, through the real bridge to Odoo."""

import asyncio
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import SimpleQueue
from urllib.parse import parse_qsl, urlsplit

import httpx2
import pytest
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata
from playwright.sync_api import expect

from devtools.system import LOOPBACK, free_port
from harness.bridge import proxy, run_bridge, settings
from harness.outside import started_checker
from harness.sign_in import connector, register
from sign_in_setup import Team

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@pytest.fixture(scope="module")
def team(odoo):
    return Team.of(odoo)


@pytest.fixture(scope="module")
def wire(odoo):
    with proxy(odoo.url) as wire:
        yield wire


@pytest.fixture(scope="module")
def bridge(odoo, wire):
    with connector(odoo, ODOO_URL=wire.url) as bridge:
        yield bridge


@contextmanager
def site(html=""):
    """The client's own server on loopback. It notes each query."""
    queries = SimpleQueue()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if query := dict(parse_qsl(urlsplit(self.path).query)):
                queries.put(query)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(html.encode())

    with ThreadingHTTPServer((LOOPBACK, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://{LOOPBACK}:{server.server_port}/callback", queries
        finally:
            server.shutdown()


class Program:
    """The SDK's client in a thread of its own, since Playwright keeps this one."""

    def __init__(self, url, redirect, queries, method):
        self.url, self.tokens, self.client, self.pages = url, None, None, SimpleQueue()

        async def open_page(page):
            self.pages.put(page)

        async def returned():
            return AuthorizationCodeResult(**await asyncio.to_thread(queries.get, timeout=120))

        about = OAuthClientMetadata(
            client_name="Desk <b>", redirect_uris=[redirect], token_endpoint_auth_method=method
        )
        self.auth = OAuthClientProvider(url, about, self, open_page, returned)

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client

    def orders(self):
        async def work():
            async with (
                httpx2.AsyncClient(auth=self.auth, timeout=120, trust_env=False) as http,
                Client(streamable_http_client(self.url, http_client=http)) as client,
            ):
                found = await client.call_tool("odoo_search_sale_order", {"query": "sign-in"})
                return [order["id"] for order in found.structured_content["orders"]]

        return ThreadPoolExecutor(1).submit(asyncio.run, work())


def post(url, secret, message=PING):
    headers = {"Accept": "application/json", "Authorization": f"Bearer {secret}"}
    return httpx2.post(url, json=message, headers=headers, trust_env=False, timeout=120)


def test_two_people_connect_see_their_own_orders_refresh_and_revoke(odoo, team, bridge, browser):
    for method in ("none", "client_secret_basic"):
        person = team.member()
        order = {"partner_id": odoo.admin.ref("base.res_partner_2"), "user_id": person.id}
        own = odoo.admin("sale.order", "create", {**order, "client_order_ref": "sign-in"})
        with site() as (redirect, queries):
            program, page = Program(bridge.url, redirect, queries, method), browser.new_page()
            found = program.orders()
            page.goto(program.pages.get(timeout=120))
            browser.submit_login(page, person.login, person.password)
            shown = page.inner_text("form")
            for text in ("Desk <b>", LOOPBACK, team.name, "Sales Order", "Changing: Job Position"):
                assert text in shown
            assert "Masked: Email" in shown
            page.get_by_role("button", name="Allow").click()
            assert found.result(120) == [own]

        first = program.tokens
        program.auth.context.token_expiry_time = 1
        assert program.orders().result(120) == [own]
        assert program.tokens.refresh_token != first.refresh_token
        assert program.pages.empty()

    audit = "SELECT DISTINCT key, client FROM agent_audit WHERE operator = %s"
    [(_, client)] = odoo.sql(audit, [person.login])
    assert client == "Desk <b>"
    page.goto(f"{odoo.url}/odoo")
    page.click(".o_user_menu")
    page.click("[data-menu=settings], [data-menu=preferences], [data-menu=profile]")
    page.get_by_role("tab", name="Connections").click()
    page.get_by_role("button", name="My Connections").click()
    expect(page.locator(".o_data_row")).to_have_count(1)
    page.get_by_role("button", name="Revoke").click()
    page.locator(".modal").get_by_role("button", name="Ok").click()
    expect(page.locator(".o_data_row")).to_contain_text("Revoked")
    assert post(bridge.url, program.tokens.access_token).status_code == 401


def test_a_framed_consent_page_is_not_shown(odoo, team, browser):
    flow = team.flow()
    page = browser.sign_in(odoo, flow.person.login, flow.person.password)
    page.goto(flow.url())
    expect(page.get_by_role("button", name="Allow")).to_be_visible()
    before = team.issued()
    with site(f'<iframe src="{flow.url()}"></iframe>') as (url, _):
        with page.expect_console_message(lambda said: "frame-ancestors" in said.text):
            page.goto(url)
        assert page.frames[1].get_by_role("button", name="Allow").count() == 0
    assert team.issued() == before


def test_a_second_factor_is_asked_for_before_the_consent(odoo, team, browser):
    flow, page = team.flow(), browser.new_page()
    odoo.sql("UPDATE res_users SET totp_secret = %s WHERE id = %s", ["A" * 32, flow.person.id])
    page.goto(flow.url())
    browser.submit_login(page, flow.person.login, flow.person.password)
    expect(page.locator("input[name=totp_token]")).to_be_visible()
    page.goto(flow.url())
    assert "/web/login" in page.url


def test_discovery_needs_no_token_and_every_401_leads_to_it(odoo, bridge):
    origin = bridge.url.removesuffix("/mcp")
    known = f"{origin}/.well-known/oauth-protected-resource"
    for url in (known, f"{known}/mcp"):
        described = httpx2.get(url, trust_env=False).json()
        assert (described["resource"], described["authorization_servers"]) == (
            bridge.url,
            [odoo.url],
        )
    for secret in ("x", "oag_" + "x" * 43, "oagt_" + "x" * 43):
        refused = post(bridge.url, secret)
        assert refused.status_code == 401
        assert f'resource_metadata="{known}/mcp"' in refused.headers["WWW-Authenticate"]


def test_a_token_costs_one_request_and_works_at_its_own_bridge_alone(odoo, team, bridge, wire):
    call = PING | {"method": "tools/call", "params": {"name": "erp_describe"}}
    token = team.flow(resource=bridge.url).tokens()["access_token"]
    for secret in (token, odoo.issue_key(team.name)):
        wire.bodies.clear()
        assert not post(bridge.url, secret, call).json()["result"]["isError"]
        assert len(wire.bodies) == 1
    assert post(bridge.url, team.flow().tokens()["access_token"], call).status_code == 401
    assert "unknown_key" in run_bridge(settings(odoo, token), "doctor").stdout
    odoo.sql("UPDATE agent_oauth_token SET expires_at = '2020-01-01' WHERE kind = 'access'")
    assert post(bridge.url, token, call).json()["cause"] == "expired_key"


def test_the_doctor_walks_discovery_and_names_what_is_wrong(odoo, bridge):
    def doctor(url=bridge.url):
        done = run_bridge(settings(odoo, ""), "doctor", "--public-url", url)
        return done.returncode, done.stdout + done.stderr

    def with_parameter(name, value):
        before = odoo.admin("ir.config_parameter", "get_param", name)
        odoo.admin("ir.config_parameter", "set_param", name, value)
        try:
            return doctor()[1]
        finally:
            odoo.admin("ir.config_parameter", "set_param", name, before)

    assert doctor() == (0, f"OK: clients reach {bridge.url}, and sign in at {odoo.url}\n")
    assert doctor("http://mcp.test")[0] == 2
    assert "wrong_audience" in with_parameter("agent_gateway_oauth.connectors", "https://mcp.test")
    assert "no_https" in with_parameter("web.base.url", "http://odoo.test")
    with site() as (other, _):
        assert "wrong_issuer" in with_parameter("web.base.url", other)
        assert "wrong_resource" in doctor(other)[1]
        nothing = run_bridge(settings(odoo, "", ODOO_URL=other), "doctor", "--public-url", other)
        assert "no_sign_in" in nothing.stdout


@pytest.mark.slow
def test_the_conformance_suites_two_scenarios_pass(odoo, team, browser, tmp_path):
    person, port = team.member(), str(free_port())
    client = register(odoo, redirect_uris=[f"http://{LOOPBACK}/callback"]).json()["client_id"]
    page = browser.sign_in(odoo, person.login, person.password)
    words = ("authorization", "--url", odoo.url, "--client-id", client, "--port", port)
    with started_checker("conformance", *words, "-o", "out", home=tmp_path) as suite:
        page.goto(next(line for line in suite.stdout if "/authorize?" in line).strip())
        page.get_by_role("button", name="Allow").click()
        said = suite.stdout.read()
    assert suite.returncode == 0, said
    checks = [c for file in tmp_path.rglob("checks.json") for c in json.loads(file.read_text())]
    assert {check["status"] for check in checks} == {"SUCCESS"}
    for scenario in ("authorization-server-metadata-endpoint", "authorization-code-grant"):
        assert re.search(rf"{scenario}: [1-9]\d* passed, 0 failed", said), said
