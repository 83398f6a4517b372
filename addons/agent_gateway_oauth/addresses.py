"""Which addresses a sign-in may involve. Nothing here looks a name up or connects."""

import re
from collections.abc import Collection
from typing import NamedTuple

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
ANY_LOOPBACK = "loopback"
"""The audience of a client that names none, while the connector has no address."""
HOST = r"[A-Za-z0-9.-]{1,253}|\[::1\]"
HOSTS_UNDER = r"\*(\.[A-Za-z0-9-]+){2,}"
# Narrower than any parser, so that no browser or library can find another host in it.
_URL = re.compile(
    rf"(?i:(https?))://({HOST})(?::([0-9]{{1,5}}))?((?:[/?][\w.~!$&'()*+,;=:@/?%-]{{0,1500}})?)",
    re.ASCII,
)
_USUAL_PORTS = {"http": 80, "https": 443}


class Address(NamedTuple):
    scheme: str
    host: str
    port: int
    rest: str

    @property
    def is_loopback(self) -> bool:
        return self.host in LOOPBACK

    @property
    def origin(self) -> str:
        port = "" if self.port == _USUAL_PORTS[self.scheme] else f":{self.port}"
        return f"{self.scheme}://{self.host}{port}"


def parse(url: object) -> Address | None:
    if not (found := isinstance(url, str) and _URL.fullmatch(url)):
        return None
    scheme, host, port, rest = found[1].lower(), found[2].lower(), found[3], found[4]
    address = Address(scheme, host, int(port or _USUAL_PORTS[scheme]), rest)
    return address if 0 < address.port < 2**16 else None


def secure(url: object) -> Address | None:
    """The address, if what is sent there cannot be read on the way."""
    address = parse(url)
    return address if address and (address.scheme == "https" or address.is_loopback) else None


def is_listed(url: object, hosts: Collection[str]) -> bool:
    """A listed ``*.example.com`` stands for every host under that name."""
    if not (address := secure(url)):
        return False
    parents = tuple(host[1:] for host in hosts if host.startswith("*."))
    return address.host in hosts or address.host.endswith(parents)


def is_registered(url: str, registered: Collection[str]) -> bool:
    """An exact match. A program on the person's own machine takes whichever port is free."""
    return _portless(url) in map(_portless, registered)


def _portless(url: str) -> object:
    address = parse(url)
    is_local = address and address.is_loopback
    return address._replace(port=0, rest=address.rest or "/") if address and is_local else url


def may_fetch(url: str, hosts: Collection[str], issuer: str) -> bool:
    """Whether a client's metadata document may be fetched from there.

    Loopback is on the list as the person's machine. For Odoo it is its own, with all its services.
    """
    address, own = secure(url), parse(issuer)
    if not (address and own and address.host in hosts):
        return False
    steps = address.rest.partition("?")[0].split("/")[1:]
    has_path = any(steps) and not {".", ".."}.intersection(steps)
    return has_path and (own.is_loopback or not address.is_loopback)


def connector(url: object) -> str | None:
    """A bridge's public address in its one spelling, which ends in ``/mcp``."""
    address = secure(url)
    if not address or "?" in address.rest:
        return None
    return f"{address.origin}{address.rest.rstrip('/').removesuffix('/mcp')}/mcp"


def audience(asked: str | None, connectors: list[str]) -> str | None:
    """What a token is bound to. With no connector set, only a bridge on loopback is served."""
    if not asked:
        return connectors[0] if connectors else ANY_LOOPBACK
    named = connector(asked)
    return named if named in connectors or (not connectors and _is_local(named)) else None


def audiences(url: object) -> tuple[str, ...]:
    """Those that hold at the bridge with this address."""
    named = connector(url) or ""
    return (named, ANY_LOOPBACK) if _is_local(named) else (named,)


def _is_local(url: str | None) -> bool:
    return bool((address := parse(url)) and address.is_loopback)
