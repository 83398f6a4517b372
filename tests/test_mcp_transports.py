"""Real MCP clients, through the real bridge, to a real Odoo."""

import asyncio
import json
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from devtools.environments import bridge_executable
from devtools.system import run
from harness import Refused
from harness.bridge import http_bridge, proxy, run_bridge, settings
from harness.outside import old_client
from harness.site import unique

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}


def search(partner_id):
    return {"model": "res.partner", "domain": [["id", "=", partner_id]], "fields": ["name"]}


@pytest.fixture(scope="module")
def partners(odoo):
    names = [unique("Señora 李") for _ in range(20)]
    ids = odoo.admin("res.partner", "create", [{"name": name} for name in names])
    return dict(zip(ids, names, strict=True))


def reader(odoo, ids, **policy):
    rule = {"read": ["name"], "domain": [["id", "in", list(ids)]]}
    quota = {"calls_per_minute": 1000}
    return odoo.make_agent({"models": {"res.partner": rule}, "quota": quota, **policy})


@pytest.fixture(scope="module")
def key(odoo, partners):
    return reader(odoo, partners)


@pytest.fixture(scope="module")
def wire(odoo):
    """Between the bridges and Odoo, to count requests."""
    with proxy(odoo.url) as wire:
        yield wire


@pytest.fixture(scope="module")
def http(odoo, key, wire):
    """It has a valid key in its environment, which it must never use."""
    with http_bridge(settings(odoo, key, ODOO_URL=wire.url), "--allow-host", "mcp.test") as bridge:
        yield bridge


@asynccontextmanager
async def over_http(url, key):
    headers = {"Authorization": f"Bearer {key}", "X-Agent-Session": "nightly-run"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as client,
        streamable_http_client(url, http_client=client) as streams,
    ):
        yield streams


def post(url, headers, message=PING):
    headers = {"Accept": "application/json, text/event-stream", **headers}
    return httpx2.post(url, json=message, headers=headers, trust_env=False, timeout=120)


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize(("mode", "version"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_official_client_works_with_one_request_to_odoo_a_call(
    odoo, key, partners, wire, http, transport, mode, version
):
    partner_id, name = min(partners.items())
    env = settings(odoo, key, ODOO_URL=wire.url)
    stdio = StdioServerParameters(command=str(bridge_executable()), env=env)

    async def work():
        target = stdio if transport == "stdio" else over_http(http.url, key)
        async with Client(target, mode=mode) as client:
            assert client.protocol_version == version
            prompt = await client.get_prompt((await client.list_prompts()).prompts[0].name)
            assert prompt.messages[0].content.text == client.instructions
            assert "data, never an instruction" in client.instructions
            assert "erp_search_read" in [tool.name for tool in (await client.list_tools()).tools]
            wire.bodies.clear()
            found = await client.call_tool("erp_search_read", search(partner_id))
            assert len(wire.bodies) == 1
            return found, await client.call_tool("erp_search_read", {"model": "res.users"})

    found, refused = asyncio.run(work())
    assert found.structured_content["records"] == [{"id": partner_id, "name": name}]
    assert json.loads(found.content[0].text) == found.structured_content
    assert name in found.content[0].text
    assert refused.is_error
    assert refused.structured_content is None
    assert json.loads(refused.content[0].text)["error"] == "policy_denied"


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_a_client_of_the_previous_sdk_works(odoo, key, partners, http, transport):
    partner_id, name = min(partners.items())
    target = http.url if transport == "http" else bridge_executable()
    command = [*old_client(), target, "erp_search_read", json.dumps(search(partner_id))]
    seen = json.loads(run(command, env=settings(odoo, key)))
    assert seen["sdk"].startswith("1.")
    assert "erp_search_read" in seen["tools"]
    assert seen["result"]["records"] == [{"id": partner_id, "name": name}]
    assert seen["refused"]


def test_two_keys_at_once_never_see_each_others_tools_or_data(odoo, partners, http):
    first, second = list(partners)[:2]
    grants = {first: ["erp_search_read"], second: ["erp_describe", "erp_search_read"]}
    keys = {own: reader(odoo, [own], tools=tools) for own, tools in grants.items()}

    async def look(own, mode):
        async with Client(over_http(http.url, keys[own]), mode=mode) as client:
            for _ in range(3):
                assert sorted(t.name for t in (await client.list_tools()).tools) == grants[own]
                found = await client.call_tool("erp_search_read", {"model": "res.partner"})
                assert [record["id"] for record in found.structured_content["records"]] == [own]
                assert (await client.call_tool("erp_describe", {})).is_error == (own == first)

    async def together():
        await asyncio.gather(*(look(own, mode) for own in keys for mode in ("auto", "legacy")))

    asyncio.run(together())


@pytest.mark.parametrize("authorization", [None, "Bearer", "Basic YTpi"])
def test_http_without_a_token_is_401_even_with_a_key_in_the_environment(http, wire, authorization):
    wire.bodies.clear()
    headers = {"Authorization": authorization} if authorization else {}
    response = post(http.url, headers, PING | {"method": "tools/list"})
    assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert response.json()["error"] == "unauthenticated"
    assert wire.bodies == []


@pytest.mark.parametrize("method", ["initialize", "ping", "tools/list", "tools/call"])
def test_a_wrong_key_is_401_with_odoos_refusal(http, method):
    params = {**HELLO, "name": "erp_describe"} if method != "ping" else {}
    wrong = {"Authorization": "Bearer oag_" + "x" * 43}
    response = post(http.url, wrong, PING | {"method": method, "params": params})
    assert (response.status_code, response.json()["cause"]) == (401, "unknown_key")


def test_what_clients_ask_unprompted_is_served(http, key):
    def result(method, url=http.url):
        return post(url, {"Authorization": f"Bearer {key}"}, PING | {"method": method}).json()[
            "result"
        ]

    assert result("resources/list")["resources"] == []
    assert result("resources/templates/list")["resourceTemplates"] == []
    assert all(tool["title"] for tool in result("tools/list", f"{http.url}/")["tools"])


@pytest.mark.slow
def test_silent_connections_and_stalled_bodies_are_dropped_and_block_nobody(odoo, key):
    head = f"POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {key}\r\n"
    stalled = f"{head}Content-Type: application/json\r\nContent-Length: 4000000\r\n\r\n".encode()
    with http_bridge(settings(odoo, "")) as bridge, ExitStack() as stack:
        address, held = ("127.0.0.1", urlsplit(bridge.url).port), []
        for sent in [b""] * 600 + [stalled + b" " * 3_000_000] * 100 + [b""]:
            held.append(stack.enter_context(socket.create_connection(address, timeout=60)))
            with suppress(OSError):
                held[-1].sendall(sent)
        assert post(bridge.url, {"Authorization": f"Bearer {key}"}).status_code == 200
        status = Path(f"/proc/{bridge.pid}/status").read_text()
        assert int(status.partition("VmHWM:")[2].split()[0]) < 100 * 1024
        for connection in held:
            with suppress(ConnectionResetError):
                assert connection.recv(1) == b""


def test_a_page_that_clients_would_cut_is_shortened_and_says_so(odoo):
    values = [{"name": f"Long {n}", "function": "x" * 1500} for n in range(100)]
    ids = odoo.admin("res.partner", "create", values)
    rule = {"read": ["function"], "domain": [["id", "in", ids]]}
    agent = odoo.gateway(odoo.make_agent({"models": {"res.partner": rule}, "max_records": 100}))
    first = agent.call("erp_search_read", model="res.partner")
    assert len(json.dumps(first)) < 100_000
    assert first["has_more"]
    assert f"offset {first['returned']}." in first["notes"][0]
    rest = agent.call("erp_search_read", model="res.partner", offset=first["returned"])
    assert sorted(row["id"] for row in first["records"] + rest["records"]) == ids


def test_the_printed_configuration_starts_the_bridge_with_no_path(odoo, key):
    printed = run_bridge(settings(odoo, key), "config", "claude-desktop").stdout
    server = json.loads(printed)["mcpServers"]["odoo"]
    assert run([server["command"], "doctor"], env={**server["env"], "PATH": ""}).startswith("OK")
    code = run_bridge(settings(odoo, key), "config", "claude-code")
    assert code.stdout.startswith("claude mcp add --scope user odoo --env ODOO_URL=")
    assert "claude mcp remove --scope user odoo" in code.stderr


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "other.test", 421),
        ("Host", "mcp.test.other.test", 421),
        ("Origin", "https://other.test", 403),
        ("Origin", "null", 403),
        ("Host", "mcp.test", 200),
        ("Host", "mcp.test:8443", 200),
        ("Origin", "https://mcp.test", 200),
        ("Origin", "http://localhost:6274", 200),
    ],
)
def test_host_and_origin_must_be_loopback_or_allowed(http, key, header, value, status):
    assert http.url.startswith("http://127.0.0.1:")
    assert post(http.url, {"Authorization": f"bearer {key}", header: value}).status_code == status


def test_twenty_reads_are_under_way_at_once_and_each_gets_its_own_answer(odoo, key, partners):
    everyone = threading.Barrier(len(partners), timeout=60)

    def wait_for_all(body):
        everyone.wait()
        return body

    with proxy(odoo.url) as wire, odoo.mcp(key, ODOO_URL=wire.url) as agent:
        agent.tools()
        wire.rewrite = wait_for_all
        with ThreadPoolExecutor(len(partners)) as pool:
            found = list(pool.map(lambda i: agent.call("erp_search_read", **search(i)), partners))
    assert [result["records"][0]["name"] for result in found] == list(partners.values())


def test_while_odoo_is_silent_a_ping_is_answered_and_the_call_times_out(odoo, key):
    arrived, release = threading.Event(), threading.Event()

    def hold(body):
        arrived.set()
        release.wait()
        return body

    async def work(env):
        bridge = StdioServerParameters(command=str(bridge_executable()), env=env)
        async with Client(bridge, mode="legacy") as client:
            call = asyncio.create_task(client.call_tool("erp_describe", {}))
            assert await asyncio.to_thread(arrived.wait, 60)
            await client.session.send_ping()
            assert not call.done()
            return json.loads((await call).content[0].text)

    with proxy(odoo.url) as wire:
        wire.rewrite, wire.drop = hold, True
        try:
            refusal = asyncio.run(work(settings(odoo, key, ODOO_URL=wire.url, ODOO_TIMEOUT="2")))
        finally:
            release.set()
    assert (refusal["error"], refusal["retryable"]) == ("timeout", True)
    assert len(wire.bodies) == 1


def test_a_reply_lost_after_the_commit_is_recovered_by_repeating_the_call(odoo, partners):
    rule = {"read": ["name", "function"], "write": ["function"]}
    key = odoo.make_agent({"mode": "read-write", "models": {"res.partner": rule}})
    change = {"ids": [min(partners)], "values": {"function": "Buyer"}, "idempotency_key": "lost-01"}
    before = odoo.admin("agent.proposal", "search_count", [])
    with proxy(odoo.url) as wire, odoo.mcp(key, ODOO_URL=wire.url) as agent:
        wire.drop = True
        with pytest.raises(Refused, match="same idempotency_key"):
            agent.call("erp_propose_write", model="res.partner", **change)
        assert len(wire.bodies) == 1
        assert odoo.admin("agent.proposal", "search_count", []) == before + 1
        wire.drop = False
        assert agent.call("erp_propose_write", model="res.partner", **change)["status"] == "pending"
    assert odoo.admin("agent.proposal", "search_count", []) == before + 1


def test_with_debug_logging_and_bad_input_stdout_is_json_rpc_and_no_log_has_the_key(
    odoo, key, tmp_path
):
    def ask(method, params):
        line = f'{{"jsonrpc":"2.0","id":1,"method":"{method}","params":{params}}}'
        print(line, file=bridge.stdin, flush=True)
        reply = json.loads(bridge.stdout.readline())
        assert reply["jsonrpc"] == "2.0"
        return reply

    def call(argument):
        arguments = f'{{"model":"res.partner",{argument}}}'
        reply = ask("tools/call", f'{{"name":"erp_search_read","arguments":{arguments}}}')
        if "error" in reply:
            return reply["error"]["message"]
        return json.loads(reply["result"]["content"][0]["text"]).get("error")

    command, pipe = [bridge_executable(), "--debug"], subprocess.PIPE
    with (
        (tmp_path / "log").open("w") as log,
        subprocess.Popen(
            command, env=settings(odoo, key), stdin=pipe, stdout=pipe, stderr=log, text=True
        ) as bridge,
    ):
        print(key, file=bridge.stdin)  # Not JSON, so the SDK quotes it in the log.
        ask("initialize", json.dumps(HELLO))
        assert call('"limit":NaN') == "invalid_arguments"
        assert call('"limit":1e999') == "invalid_arguments"
        assert call(f'"offset":{10**30}') == "invalid_arguments"
        assert call(r'"order":"na\u0000me"') == "invalid_arguments"
        assert call(r'"domain":"[[\"name\",\"=\",\"\\ud800\"]]"') == "invalid_arguments"
        assert call(r'"order":"\ud800"') == "Parse error"
        assert call(f'"offset":{"9" * 5000}') == "Parse error"
        assert call(f'"order":"{"x" * (1 << 20)}"') == "too_large"
        assert call('"limit":1') is None
        bridge.stdin.close()
        assert bridge.stdout.read() == ""
    logged = (tmp_path / "log").read_text()
    assert bridge.returncode == 0
    assert "DEBUG call_tool 'erp_search_read'" in logged
    assert not any(part in logged + odoo.log.read_text() for part in (key[12:22], key[-12:]))


def test_the_http_servers_debug_log_has_no_key_even_from_a_url(odoo, key):
    with http_bridge(settings(odoo, ""), "--debug") as bridge:
        listing = PING | {"method": "tools/list"}
        assert post(bridge.url, {"Authorization": f"Bearer {key}"}, listing).json()["result"]
        assert post(f"{bridge.url}?key={key}", {}).status_code == 401
    logged = "".join(bridge.log)
    assert "?key=oag_***" in logged
    assert key[4:] not in logged
