"""How a client that no administrator entered becomes known: by asking, or by a document."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache
from queue import Empty, SimpleQueue

import requests
from odoo import fields
from odoo.addons.agent_gateway.api import Env, Json, Records, cut, reveal
from urllib3.exceptions import HTTPError

from . import addresses, settings

MAX_BYTES = 10_000
MAX_REDIRECTS = 10
FETCH_SECONDS = 5
KEPT = timedelta(hours=1)
# Registrations of the last hour that nobody has connected with.
UNUSED_FROM_ONE_ADDRESS, UNUSED_IN_ALL = 60, 600
METHODS = ("none", "client_secret_post", "client_secret_basic")
# Claude uses its document wherever a server offers that, so the doctor tries it before anyone has.
CLAUDE_DOCUMENT = "https://claude.ai/oauth/mcp-oauth-client-metadata"
MAX_TRIED = 5
_WITHDRAWN = (404, 410)


class Rejected(Exception):
    def __init__(self, text: str, error: str = "invalid_client_metadata", status: int = 400):
        super().__init__(text)
        self.error, self.status = error, status


def unusable(redirects: list[str]) -> Rejected:
    hosts = sorted({address.host for url in redirects if (address := addresses.secure(url))})
    text = "A redirect must use HTTPS, or HTTP on loopback."
    if hosts:
        text = f"Ask Odoo's administrator to add {' or '.join(hosts)} to Allowed Hosts in Settings."
    return Rejected(text, "invalid_redirect_uri")


def _parse(body: bytes) -> Json:
    if len(body) > MAX_BYTES:
        raise Rejected(f"The client's metadata is over {MAX_BYTES} bytes.")
    try:
        metadata = json.loads(body)
    except (ValueError, RecursionError):
        metadata = None
    if not isinstance(metadata, dict):
        raise Rejected("The client's metadata must be one JSON object.")
    redirects = metadata.get("redirect_uris")
    if not (isinstance(redirects, list) and 0 < len(redirects) <= MAX_REDIRECTS):
        raise Rejected(f"Give 1 to {MAX_REDIRECTS} redirect_uris.", "invalid_redirect_uri")
    if not all(isinstance(url, str) for url in redirects):
        raise Rejected("Each of redirect_uris must be text.", "invalid_redirect_uri")
    return metadata


def _values(metadata: Json) -> Json:
    given = metadata.get("client_name")
    name = cut(reveal(" ".join(given.split())), 60) if isinstance(given, str) else ""
    usable = filter(addresses.secure, metadata["redirect_uris"])
    return {"name": name or "Unnamed client", "redirect_uris": "\n".join(usable)}


def register(env: Env, body: bytes, sender: str) -> Json:
    """RFC 7591. Grant types and redirects that cannot be used here are left out of the answer."""
    metadata, hosts = _parse(body), settings.hosts(env)
    if not (usable := [u for u in metadata["redirect_uris"] if addresses.is_listed(u, hosts)]):
        raise unusable(metadata["redirect_uris"])
    metadata["redirect_uris"] = usable
    method = metadata.get("token_endpoint_auth_method") or "client_secret_basic"
    if method not in METHODS:
        raise Rejected(f"token_endpoint_auth_method must be one of {', '.join(METHODS)}.")
    clients = env["agent.oauth.client"]._trusted()
    since = fields.Datetime.now() - timedelta(hours=1)
    unused = [("kind", "=", "dynamic"), ("key_ids", "=", False), ("create_date", ">", since)]
    senders = clients.with_context(active_test=False).search(unused).mapped("sender")
    if len(senders) >= UNUSED_IN_ALL or senders.count(sender) >= UNUSED_FROM_ONE_ADDRESS:
        raise Rejected("Too many registrations. Try again later.", "temporarily_unavailable", 429)
    client = clients.create({**_values(metadata), "kind": "dynamic", "sender": sender})
    reply = {
        "client_id": client.identifier,
        "client_name": client.name,
        "redirect_uris": metadata["redirect_uris"],
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": method,
    }
    if method != "none":
        reply |= {"client_secret": client._new_secret(), "client_secret_expires_at": 0}
    return reply


def from_document(env: Env, url: str) -> Records:
    """The client whose id is the address of its metadata. It has no secret."""
    if not addresses.may_fetch(url, settings.hosts(env), settings.issuer(env)):
        address = addresses.secure(url)
        if address and address.host not in settings.hosts(env):
            raise unusable([url])
        raise Rejected("The client's metadata is not at an address that the administrator allows.")
    clients = env["agent.oauth.client"]._trusted()
    known = clients.with_context(active_test=False).search([("identifier", "=", url)])
    if known and (not known.active or known.write_date > fields.Datetime.now() - KEPT):
        return known.filtered("active")
    body = fetch(url) if settings.fetches_documents(env) else None
    if body is None:
        if known:
            return known
        raise Rejected(
            f"Odoo did not get the client's metadata: it waits {FETCH_SECONDS} s and follows no"
            " redirect. With Fetch No Client Documents on in Settings, add the connector again."
        )
    metadata = _parse(body)
    if metadata.get("client_id") != url or "client_secret" in metadata:
        raise Rejected("The client's metadata must give its own address as client_id, no secret.")
    if known:
        known.write(_values(metadata))
    return known or clients.create({**_values(metadata), "kind": "document", "identifier": url})


def try_documents(env: Env) -> list[Json]:
    """For the doctor. Anyone may ask, so the asker chooses no address and the answer is reused."""
    if not settings.fetches_documents(env):
        return []
    clients, issuer = env["agent.oauth.client"]._trusted(), settings.issuer(env)
    stored = clients.search([("kind", "=", "document")], limit=MAX_TRIED).mapped("identifier")
    is_public = (own := addresses.secure(issuer)) and not own.is_loopback
    wanted = dict.fromkeys([*stored, *([CLAUDE_DOCUMENT] if is_public else [])])
    urls = tuple(url for url in wanted if addresses.may_fetch(url, settings.hosts(env), issuer))
    fetched = _try_once(urls, minute=int(time.monotonic() // 60))
    return [{"url": url, "fetched": fetched[url], "stored": url in stored} for url in urls]


@lru_cache(maxsize=16)
def _try_once(urls: tuple[str, ...], minute: int) -> dict[str, bool]:
    with ThreadPoolExecutor(MAX_TRIED + 1) as pool:
        return dict(zip(urls, map(bool, pool.map(fetch, urls)), strict=True))


def fetch(url: str) -> bytes | None:
    """The document, which is empty if its host says that it is gone, or None if it cannot be had.

    It runs in a thread, since the limit of ``requests`` starts again with each byte that arrives.
    """
    answer: SimpleQueue[bytes | None] = SimpleQueue()
    threading.Thread(target=lambda: answer.put(_get(url)), daemon=True).start()
    with suppress(Empty):
        return answer.get(timeout=FETCH_SECONDS)
    return None


def _get(url: str) -> bytes | None:
    with (
        suppress(OSError, HTTPError, ValueError),
        requests.get(
            url,
            headers={"Accept": "application/json", "Accept-Encoding": "identity"},
            proxies={"no_proxy": "localhost,127.0.0.1,::1"},
            timeout=FETCH_SECONDS,
            allow_redirects=False,
            stream=True,
        ) as response,
    ):
        if response.status_code == 200:
            return bytes(response.raw.read(MAX_BYTES + 1))
        if response.status_code in _WITHDRAWN:
            return b""
    return None
