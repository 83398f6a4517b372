"""An OAuth client and a person at the consent page, as plain requests."""

import base64
import hashlib
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx2

from devtools.system import LOOPBACK, free_port
from harness.bridge import HttpBridge, http_bridge, settings
from harness.clients import TIMEOUT_SECONDS, Gateway, Json
from harness.site import Site, User

OAUTH = "/agent_gateway/oauth"
REDIRECT = f"http://{LOOPBACK}:9/callback"  # Never followed.
RESOURCE = f"http://{LOOPBACK}:8765/mcp"


def web(site: Site, person: User | None = None) -> httpx2.Client:
    client = httpx2.Client(base_url=site.url, trust_env=False, timeout=TIMEOUT_SECONDS)
    if person:
        login = {"db": site.db, "login": person.login, "password": person.password}
        assert "result" in client.post("/web/session/authenticate", json={"params": login}).json()
    return client


def register(site: Site, **metadata: object) -> httpx2.Response:
    usual = {"client_name": "Desk", "redirect_uris": [REDIRECT]}
    body = {**usual, "token_endpoint_auth_method": "none", **metadata}
    return web(site).post(f"{OAUTH}/register", json=body)


def query_of(response: httpx2.Response) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(response.headers["location"]).query))


@contextmanager
def connector(site: Site, **env: str) -> Iterator[HttpBridge]:
    port = str(free_port())
    words = ("--http", port, "--public-url", f"http://{LOOPBACK}:{port}")
    with http_bridge(settings(site, "", **env), *words) as bridge:
        yield bridge


@dataclass
class Flow:
    site: Site
    person: User
    client_id: str
    resource: str = RESOURCE
    verifier: str = field(default_factory=lambda: secrets.token_urlsafe(40))

    def __post_init__(self) -> None:
        self.browser, self.program = web(self.site, self.person), web(self.site)

    def url(self, **changes: str) -> str:
        digest = hashlib.sha256(self.verifier.encode()).digest()
        query = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": REDIRECT,
            "state": "s 1&2",
            "resource": self.resource,
            "code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("="),
            "code_challenge_method": "S256",
        }
        return f"{self.site.url}{OAUTH}/authorize?{urlencode(query | changes)}"

    def ask(self, **changes: str) -> httpx2.Response:
        return self.browser.get(self.url(**changes))

    def answer(self, form: Mapping[str, object] = {}, **changes: str) -> httpx2.Response:
        """Submit the page as it comes, but for ``form``."""
        page = self.ask(**changes).text
        inputs = re.findall(r'name="(csrf_token|agent)"[^>]* value="(.*?)"', page)
        selects = re.findall(r'<select[^>]* name="(\w+)".*?value="(\d+)"', page, re.S)
        sent = {**dict(reversed(inputs)), **dict(selects), "decision": "allow", **form}
        return self.browser.post(self.url(**changes), data=sent)

    def post(self, endpoint: str, auth: Any = None, **form: str) -> httpx2.Response:
        own = {"client_id": self.client_id, "resource": self.resource}
        return self.program.post(f"{OAUTH}/{endpoint}", data=own | form, auth=auth)

    def exchange(self, code: str, **changes: Any) -> httpx2.Response:
        form = {"code": code, "redirect_uri": REDIRECT, "code_verifier": self.verifier}
        return self.post("token", **{"grant_type": "authorization_code", **form, **changes})

    def code(self, **form: object) -> str:
        return query_of(self.answer(form))["code"]

    def tokens(self, **form: object) -> Json:
        return dict(self.exchange(self.code(**form)).raise_for_status().json())

    def refresh(self, tokens: Json, **changes: str) -> httpx2.Response:
        form = {"grant_type": "refresh_token", "refresh_token": tokens["refresh_token"]}
        return self.post("token", **form, **changes)

    def gateway(self, tokens: Json) -> Gateway:
        gateway = self.site.gateway(tokens["access_token"])
        gateway.envelope["resource"] = self.resource
        return gateway
