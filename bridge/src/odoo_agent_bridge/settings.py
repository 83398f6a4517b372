"""Where Odoo is and how to reach it, read from the environment."""

import ipaddress
import json
import logging
import math
import os
import re
import ssl
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import SplitResult, quote, urlsplit

import httpx2

_HEADER = r"(?i)(?!content-|transfer-|connection:)[\w-]+:[!-~]+( +[!-~]+)*"


class SettingsError(Exception):
    """A setting is missing or wrong. The message never quotes a value that may be a secret."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Everything but the key, which over HTTP differs for each request."""

    origin: str
    path: str
    db: str
    timeout: float
    tls: ssl.SSLContext | None
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    resource: str = ""
    """The bridge's public address, if people sign in."""


def read_settings(public_url: str | None = None) -> Settings:
    """Check every setting without touching the network, so the bridge starts with Odoo down."""
    url = _url()
    if not is_secure(url.geturl()):
        warning = "Plain HTTP to %s shows the key and the data to the network. Use https."
        logging.warning(warning, url.hostname)
    return Settings(
        origin=f"{url.scheme}://{url.netloc}",
        path=quote(url.path.rstrip("/"), safe="/%"),
        db=required("ODOO_DB", "the name of the Odoo database"),
        timeout=_timeout(),
        tls=read_tls() if url.scheme == "https" else None,
        headers=_headers(),
        resource=_resource(public_url) if public_url else "",
    )


def is_loopback(host: str) -> bool:
    """Whether the name plainly means this machine. Nothing is looked up."""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def is_secure(url: str) -> bool:
    return urlsplit(url).scheme == "https" or is_loopback(urlsplit(url).hostname or "")


def _resource(text: str) -> str:
    """In the one spelling that tokens are bound to."""
    with suppress(httpx2.InvalidURL):
        url = str(httpx2.URL(text)).rstrip("/").removesuffix("/mcp") + "/mcp"
        if re.fullmatch(r"https?://[\w.:\[\]-]+/[\w.~/-]+", url) and is_secure(url):
            return url
    raise SettingsError("--public-url must be an HTTPS address, as in https://mcp.example.com/mcp.")


def required(name: str, meaning: str) -> str:
    if value := os.environ.get(name, "").strip():
        return value
    raise SettingsError(f"Set {name} to {meaning}.")


def _url() -> SplitResult:
    meaning = "Odoo's base address, such as https://odoo.example.com"
    with suppress(ValueError, httpx2.InvalidURL):
        url = urlsplit(required("ODOO_URL", meaning))
        if "@" in url.netloc:
            raise SettingsError("Take the login out of ODOO_URL. A proxy's goes in ODOO_HEADERS.")
        is_web = url.scheme in ("http", "https") and url.hostname and url.port != 0
        if is_web and url.netloc.encode("idna") and httpx2.URL(url.geturl()):
            return url
    raise SettingsError(f"ODOO_URL is not valid. Set it to {meaning}.")


def _timeout() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("ODOO_TIMEOUT") or 30)) < math.inf:
            return seconds
    raise SettingsError("Set ODOO_TIMEOUT to a number of seconds above zero.")


def _headers() -> dict[str, str]:
    with suppress(ValueError, TypeError, AttributeError):
        headers = json.loads(os.environ.get("ODOO_HEADERS") or "{}")
        if all(re.fullmatch(_HEADER, ":".join(pair), re.ASCII) for pair in headers.items()):
            return dict(headers)
    raise SettingsError('Set ODOO_HEADERS to a JSON object, as in {"X-Token": "..."}.')


def read_tls() -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=os.environ.get("ODOO_CA_FILE") or None)
    except OSError as error:
        raise SettingsError(f"ODOO_CA_FILE is not a readable PEM file: {error}") from None
