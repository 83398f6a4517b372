"""One HTTP exchange: never resent, never redirected.

``xmlrpc.client`` silently sends a request again when a connection drops, which can repeat a write,
and it needs a thread for each call. This uses the transport of ``httpx2`` without its client, which
would keep one agent's cookies for the next. A transport follows no redirect.

A connection is kept for the next request where the other side allows it, as a proxy in front of
Odoo does. One that was closed meanwhile is noticed before anything is sent on it.
"""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass
from functools import lru_cache
from urllib.request import getproxies, proxy_bypass

import httpx2
from httpx2 import Response

from . import __version__
from .refusals import Refusal, refusal
from .settings import Settings, is_loopback

HEADERS = {"User-Agent": f"odoo-agent-bridge/{__version__}", "Content-Type": "text/xml"}
# No call waits for another's connection. An idle one is given up before the minute after which
# common proxies and firewalls drop it.
_LIMITS = httpx2.Limits(max_connections=None, max_keepalive_connections=20, keepalive_expiry=30)


@dataclass
class _Body:
    """A request's content. The transport asks for it only once it is connected."""

    content: bytes
    sent: bool = False

    async def __aiter__(self) -> AsyncIterator[bytes]:
        self.sent = True
        yield self.content


async def exchange(settings: Settings, method: str, path: str, body: bytes = b"") -> Response:
    """Send one request. A refusal tells whether it failed before or after it could have arrived."""
    url, content = settings.origin + settings.path + path, _Body(body)
    headers = HEADERS | settings.headers | {"Content-Length": str(len(body))}
    request = httpx2.Request(method, url, headers=headers, content=content)
    transport = _transport(settings.tls, _proxy(request.url), asyncio.get_running_loop())
    try:
        # One deadline for it all: those of httpx2 start again with each piece that arrives.
        async with asyncio.timeout(settings.timeout):
            reply = await transport.handle_async_request(request)
            async with aclosing(reply):
                await reply.aread()
    except TimeoutError:
        cause = "no_reply" if content.sent else "connect_timeout"
        raise refusal(cause, settings.origin, settings.timeout, "timeout") from None
    except httpx2.ProxyError:
        raise refusal("proxy_refused", settings.origin) from None
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        raise _not_connected(settings, error) from None
    except (httpx2.RequestError, OSError):
        raise refusal("reply_lost", settings.origin) from None
    return reply


def _proxy(url: httpx2.URL) -> str | None:
    direct = is_loopback(url.host) or proxy_bypass(url.netloc.decode())
    named = None if direct else getproxies().get(url.scheme) or getproxies().get("all")
    return f"http://{named}" if named and "://" not in named else named


@lru_cache(maxsize=4)
def _transport(
    tls: ssl.SSLContext | None, proxy: str | None, _loop: asyncio.AbstractEventLoop
) -> httpx2.AsyncHTTPTransport:
    """A connection belongs to the event loop that opened it."""
    return httpx2.AsyncHTTPTransport(
        # Plain HTTP uses none, and an empty one spares loading the system's authorities.
        verify=tls or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        limits=_LIMITS,
        trust_env=False,
        proxy=proxy,
    )


def _not_connected(settings: Settings, error: BaseException | None) -> Refusal:
    """``httpx2`` has one error for all of these. The system's own is further down its chain."""
    while error:
        match error:
            case ssl.SSLCertVerificationError():
                return refusal("bad_certificate", settings.origin, error.verify_message)
            case ssl.SSLError() | ConnectionResetError() | BrokenPipeError() if settings.tls:
                return refusal("no_tls", settings.origin)
            case socket.gaierror():
                return refusal("unknown_host", settings.origin)
        error = error.__cause__ or error.__context__
    return refusal("no_connection", settings.origin)
