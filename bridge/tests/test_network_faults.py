"""What the bridge does when the network, or something that is not Odoo, gets in the way."""

import asyncio
import datetime
import ipaddress
import socket
import ssl
import struct
import threading
import time
import xmlrpc.client
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from mcp import Client, MCPError

from odoo_agent_bridge import transport
from odoo_agent_bridge.gateway import Gateway
from odoo_agent_bridge.refusals import Refusal
from odoo_agent_bridge.server import build_server
from odoo_agent_bridge.settings import SettingsError, read_settings

KEY = "oag_" + "k" * 43


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("ODOO_DB", "db")
    for name in ("ODOO_TIMEOUT", "ODOO_CA_FILE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def peer(monkeypatch):
    """Start a loopback server that sends `reply` to every request, and point ODOO_URL at it."""
    servers = []

    def start(reply, tls=None):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                server.requests.append((self.command, self.path, body))
                server.headers.append(self.headers)
                self.wfile.write(reply)

            do_GET = do_POST

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.requests, server.headers = [], []
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        servers.append(server)
        monkeypatch.setenv("ODOO_URL", server.url)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def silent(monkeypatch):
    """A port that takes connections and never says anything."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        monkeypatch.setenv("ODOO_URL", f"http://127.0.0.1:{listener.getsockname()[1]}")
        yield listener


@pytest.fixture
def private_tls(tmp_path):
    """A server context for 127.0.0.1, and the file of the private authority that signed it."""

    def issue(name, key, extension):
        now = datetime.datetime.now(datetime.UTC)
        return (
            x509.CertificateBuilder()
            .subject_name(x509.Name.from_rfc4514_string(f"CN={name}"))
            .issuer_name(x509.Name.from_rfc4514_string("CN=authority"))
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - datetime.timedelta(days=1))
            .not_valid_after(now + datetime.timedelta(days=1))
            .add_extension(extension, critical=True)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
            .add_extension(
                x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), False
            )
            .add_extension(x509.KeyUsage(True, *[False] * 4, key is signer, *[False] * 3), True)
            .sign(signer, hashes.SHA256())
            .public_bytes(pem)
        )

    pem = serialization.Encoding.PEM
    signer, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "ca.pem").write_bytes(issue("authority", signer, x509.BasicConstraints(True, 0)))
    (tmp_path / "server.pem").write_bytes(secret + issue("server", key, address))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "server.pem")
    return context, str(tmp_path / "ca.pem")


def http(status, body=b"", header="Server: mock"):
    lines = (f"HTTP/1.1 {status} X", header, "Connection: close", f"Content-Length: {len(body)}")
    return "\r\n".join([*lines, "", ""]).encode() + body


def gateway():
    return Gateway(read_settings(), KEY, "session")


def refused(**arguments):
    with pytest.raises(Refusal) as caught:
        asyncio.run(gateway().call_tool("tool", arguments))
    body = caught.value.body
    assert set(body) == {"error", "message", "retryable", "call_id", "cause"}
    assert KEY not in str(body)
    return body


@pytest.mark.parametrize("reply", [b"", http(200, b"<methodResponse/>")[:-5], b"SSH-2.0\r\n\r\n"])
def test_a_lost_reply_is_not_resent_and_says_to_repeat_with_the_same_key(peer, reply):
    server = peer(reply)
    body = refused()
    assert (body["cause"], body["retryable"]) == ("reply_lost", True)
    assert "same idempotency_key" in body["message"]
    assert len(server.requests) == 1


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_the_key_never_follows_a_redirect(peer, status):
    target = peer(http(200))
    peer(http(status, header=f"Location: {target.url}/elsewhere"))
    body = refused()
    assert body["cause"] == "redirect"
    assert f"{target.url}/elsewhere" in body["message"]
    assert target.requests == []


@pytest.mark.parametrize(
    ("status", "cause", "retryable"),
    [
        (200, "not_odoo", False),
        (401, "blocked", False),
        (403, "blocked", False),
        (404, "not_odoo", False),
        (413, "too_large", False),
        (429, "server_error", True),
        (502, "server_error", True),
    ],
)
def test_another_servers_page_is_explained_and_not_passed_on(peer, status, cause, retryable):
    server = peer(http(status, b"<html><p>Some page<br></html>"))
    body = refused()
    assert (body["cause"], body["retryable"]) == (cause, retryable)
    assert "Some page" not in body["message"]
    assert sum(KEY.encode() in sent for _, _, sent in server.requests) == 1


def test_a_fault_never_shows_its_traceback(peer):
    peer(http(200, xmlrpc.client.dumps(xmlrpc.client.Fault(1, "Traceback: secret")).encode()))
    body = refused()
    assert body["cause"] == "server_error"
    assert "secret" not in body["message"]


def test_a_request_over_the_limit_is_refused_before_it_is_sent(peer):
    server = peer(b"")
    assert refused(note="x" * (1 << 20))["error"] == "too_large"
    assert server.requests == []


def test_a_path_in_the_url_is_kept_as_a_prefix(peer, monkeypatch):
    server = peer(b"")
    monkeypatch.setenv("ODOO_URL", f" {server.url}/erp/\r\n")
    refused()
    assert server.requests[0][1] == "/erp/xmlrpc/2/agent_gateway"


def test_loopback_never_goes_through_a_proxy(peer, monkeypatch):
    proxy, server = peer(http(502)), peer(http(403))
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        for spelling in (name, name.upper()):
            monkeypatch.setenv(spelling, "" if name == "no_proxy" else proxy.url)
    transport._transport.cache_clear()
    assert refused()["cause"] == "blocked"
    assert (len(server.requests), proxy.requests) == (1, [])


def test_another_host_goes_through_the_proxy_unless_it_is_exempt(peer, monkeypatch):
    proxy = peer(http(403))
    monkeypatch.setenv("http_proxy", proxy.url.removeprefix("http://"))
    monkeypatch.setenv("no_proxy", "direct.test")
    monkeypatch.setenv("ODOO_URL", "http://odoo.test")
    assert refused()["cause"] == "blocked"
    assert proxy.requests[0][1] == "http://odoo.test/xmlrpc/2/agent_gateway"
    assert transport._proxy(httpx2.URL("http://direct.test")) is None


def test_odoo_online_is_told_that_it_cannot_have_the_addon(peer, monkeypatch):
    fault = xmlrpc.client.Fault(1, "KeyError: 'agent_gateway'")
    proxy = peer(http(200, xmlrpc.client.dumps(fault).encode()))
    monkeypatch.setattr(transport, "_proxy", lambda _url: proxy.url)
    monkeypatch.setenv("ODOO_URL", "http://example.odoo.com")
    assert "On Odoo Online it cannot be installed, since" in refused()["message"]


def test_extra_headers_are_sent_and_a_wrong_one_is_never_quoted(peer, monkeypatch):
    server = peer(http(403))
    monkeypatch.setenv("ODOO_HEADERS", '{"Authorization": "Basic YTpi"}')
    refused()
    assert server.headers[0]["Authorization"] == "Basic YTpi"
    for wrong in (
        "A: hush",
        '{"A": "hush\\r\\nB: c"}',
        '{"Content-Length": "1"}',
        '{"A": 1}',
        "[]",
    ):
        monkeypatch.setenv("ODOO_HEADERS", wrong)
        with pytest.raises(SettingsError, match="ODOO_HEADERS") as caught:
            read_settings()
        assert "hush" not in str(caught.value)


def test_a_request_has_a_length_and_nothing_of_the_call_before(peer):
    server = peer(http(403, header="Set-Cookie: session_id=another-agent"))
    refused()
    refused()
    sent = {"Host", "User-Agent", "Content-Type", "Content-Length"}
    assert [set(headers) for headers in server.headers] == [sent, sent]


def test_no_call_waits_for_the_connection_of_another(silent):
    async def connect_all(count):
        shared = gateway()
        calls = [asyncio.create_task(shared.hello()) for _ in range(count)]
        with ExitStack() as held:
            for _ in calls:
                held.enter_context((await asyncio.to_thread(silent.accept))[0])
        return await asyncio.gather(*calls, return_exceptions=True)

    silent.settimeout(10)
    assert {lost.body["cause"] for lost in asyncio.run(connect_all(110))} == {"reply_lost"}


def test_a_reply_that_trickles_in_cannot_outlast_the_time_out(silent, monkeypatch):
    def trickle():
        with silent.accept()[0] as connection, suppress(OSError):
            connection.sendall(http(200, b"x" * 200)[:-200])
            for _ in range(200):
                time.sleep(0.05)
                connection.sendall(b"x")

    server = threading.Thread(target=trickle)
    server.start()
    monkeypatch.setenv("ODOO_TIMEOUT", "0.5")
    assert refused()["cause"] == "no_reply"
    server.join(5)
    assert not server.is_alive()  # The bridge has hung up.


def test_a_silent_server_times_out(silent, monkeypatch):
    monkeypatch.setenv("ODOO_TIMEOUT", "0.3")
    began = time.monotonic()
    body = refused()
    assert 0.3 <= time.monotonic() - began < 20  # The default would be 30.
    assert (body["error"], body["cause"], body["retryable"]) == ("timeout", "no_reply", True)
    assert "same idempotency_key" in body["message"]


def test_a_time_out_before_anything_was_sent_is_told_apart(silent, monkeypatch):
    monkeypatch.setenv("ODOO_URL", f"https://127.0.0.1:{silent.getsockname()[1]}")
    monkeypatch.setenv("ODOO_TIMEOUT", "0.1")
    assert refused()["cause"] == "connect_timeout"


def test_an_unknown_host_is_named(monkeypatch):
    def no_such_name(*_arguments):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", no_such_name)
    monkeypatch.setenv("ODOO_URL", "https://odoo.invalid")
    assert refused()["cause"] == "unknown_host"


def test_with_odoo_down_the_server_starts_and_says_why(monkeypatch, caplog):
    async def connect():
        async with Client(build_server(lambda _context: gateway())) as client:
            assert (await client.list_prompts()).prompts
            with pytest.raises(MCPError, match="Nothing accepts connections"):
                await client.list_tools()

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ODOO_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        asyncio.run(connect())
    assert "Start Odoo" in caplog.text


def test_https_needs_a_trusted_certificate_and_takes_a_private_authority(
    peer, private_tls, monkeypatch
):
    context, authority = private_tls
    server = peer(http(403), context)
    assert "ODOO_CA_FILE" in refused()["message"]
    assert server.requests == []

    monkeypatch.setenv("ODOO_CA_FILE", authority)
    assert refused()["cause"] == "blocked"
    assert len(server.requests) == 1

    monkeypatch.setenv("ODOO_URL", f"https://localhost:{server.server_port}")
    assert "mismatch" in refused()["message"]
    assert len(server.requests) == 1


def test_https_to_a_plain_port_names_the_scheme(silent, monkeypatch):
    def answer_in_plain_text():
        with silent.accept()[0] as connection:
            connection.recv(1 << 16)
            connection.sendall(http(400))

    threading.Thread(target=answer_in_plain_text).start()
    monkeypatch.setenv("ODOO_URL", f"https://127.0.0.1:{silent.getsockname()[1]}")
    assert refused()["cause"] == "no_tls"


@pytest.mark.parametrize("reset", [False, True])
def test_a_hang_up_during_the_handshake_names_the_scheme(silent, monkeypatch, reset):
    def hang_up():
        with silent.accept()[0] as connection:
            connection.recv(1 << 16)
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", reset, 0))

    threading.Thread(target=hang_up).start()
    monkeypatch.setenv("ODOO_URL", f"https://127.0.0.1:{silent.getsockname()[1]}")
    assert refused()["cause"] == "no_tls"


def test_https_to_a_closed_port_does_not_blame_the_scheme(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ODOO_URL", f"https://127.0.0.1:{closed.getsockname()[1]}")
        assert refused()["cause"] == "no_connection"


@pytest.mark.parametrize(
    ("url", "warns"),
    [
        ("http://odoo.invalid", True),
        ("http://127.0.0.1.invalid", True),
        ("http://192.0.2.1:8069", True),
        ("https://odoo.invalid", False),
        ("HTTP://LocalHost:8069", False),
        ("http://127.0.0.1:8069", False),
        ("http://[::1]:8069", False),
    ],
)
def test_plain_http_to_another_host_warns(monkeypatch, caplog, url, warns):
    monkeypatch.setenv("ODOO_URL", url)
    read_settings()  # Opens no connection.
    assert ("Plain HTTP" in caplog.text) == warns


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ODOO_URL", ""),
        ("ODOO_URL", "localhost:8069"),
        ("ODOO_URL", "https://localhost:port"),
        ("ODOO_URL", "https://a..invalid"),
        ("ODOO_URL", "https://127.0.0.256"),
        ("ODOO_URL", "https://admin:hunter2@localhost"),
        ("ODOO_DB", " "),
        ("ODOO_TIMEOUT", "0"),
        ("ODOO_TIMEOUT", "nan"),
        ("ODOO_TIMEOUT", "30s"),
        ("ODOO_CA_FILE", "missing.pem"),
        ("ODOO_CA_FILE", __file__),
    ],
)
def test_a_bad_setting_is_named_without_quoting_a_password(monkeypatch, name, value):
    monkeypatch.setenv("ODOO_URL", "https://localhost")
    monkeypatch.setenv(name, value)
    with pytest.raises(SettingsError, match=name) as caught:
        read_settings()
    assert "hunter2" not in str(caught.value)
