"""Where Odoo is and how to reach it, read from the environment."""

import ipaddress
import logging
import math
import os
import ssl
from dataclasses import dataclass
from urllib.parse import SplitResult, quote, urlsplit

import httpx2

DEFAULT_TIMEOUT = "30"

log = logging.getLogger(__name__)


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


def read_settings() -> Settings:
    """Check every setting without touching the network, so the bridge starts with Odoo down."""
    url = _url()
    host, secure = url.hostname or "", url.scheme == "https"
    if not secure and not is_loopback(host):
        log.warning("Plain HTTP to %s shows the key and the data to the network. Use https.", host)
    return Settings(
        origin=f"{url.scheme}://{url.netloc}",
        path=quote(url.path.rstrip("/"), safe="/%"),
        db=_required("ODOO_DB", "the name of the Odoo database"),
        timeout=_timeout(),
        tls=_tls() if secure else None,
    )


def read_key() -> str:
    """The agent's key, for every command but the HTTP server."""
    return _required("ODOO_API_KEY", "a key issued on the agent's form in Odoo")


def is_loopback(host: str) -> bool:
    """Whether the name plainly means this machine. Nothing is looked up."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _required(name: str, meaning: str) -> str:
    if value := os.environ.get(name, "").strip():
        return value
    raise SettingsError(f"Set {name} to {meaning}.")


def _url() -> SplitResult:
    meaning = "Odoo's base address, such as https://odoo.example.com"
    try:
        url = urlsplit(_required("ODOO_URL", meaning))
        valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
        url.netloc.encode("idna")
        httpx2.URL(url.geturl())
    except (ValueError, httpx2.InvalidURL):
        valid = False
    if not valid:
        raise SettingsError(f"ODOO_URL is not valid. Set it to {meaning}.")
    if "@" in url.netloc:
        raise SettingsError("Take the login out of ODOO_URL. The agent's key is all that is sent.")
    return url


def _timeout() -> float:
    try:
        seconds = float(os.environ.get("ODOO_TIMEOUT") or DEFAULT_TIMEOUT)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise SettingsError("Set ODOO_TIMEOUT to a number of seconds above zero.")
    return seconds


def _tls() -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=os.environ.get("ODOO_CA_FILE") or None)
    except OSError as error:
        raise SettingsError(f"ODOO_CA_FILE is not a readable PEM file: {error}") from None
