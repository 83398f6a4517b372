"""One HTTP exchange on a connection of its own: never resent, never redirected.

``xmlrpc.client`` silently sends a request again when a connection drops, which can repeat a write,
and it needs a thread for each call. Odoo closes every connection anyway, so there is no pool.
"""

import asyncio
import socket
import ssl
from dataclasses import dataclass

import h11  # Comes with mcp, whose HTTP client and server are both built on it.

from . import __version__
from .refusals import refusal
from .settings import Settings


@dataclass(frozen=True)
class Response:
    """What came back; ``location`` is empty unless it is a redirect."""

    status: int
    location: str
    body: bytes


async def exchange(settings: Settings, method: str, path: str, body: bytes = b"") -> Response:
    """Send one request. A refusal tells whether it failed before or after it could have arrived."""
    deadline = asyncio.get_running_loop().time() + settings.timeout
    reader, writer = await _connect(settings, deadline)
    headers = [
        (b"Host", settings.origin.partition("://")[2].encode("idna")),
        (b"User-Agent", f"odoo-agent-bridge/{__version__}".encode()),
        (b"Content-Type", b"text/xml"),
        (b"Content-Length", b"%d" % len(body)),
        (b"Connection", b"close"),
    ]
    http = h11.Connection(h11.CLIENT)
    try:
        head = http.send(h11.Request(method=method, target=settings.path + path, headers=headers))
        writer.write(head + body)
        async with asyncio.timeout_at(deadline):
            return await _read(http, reader)
    except TimeoutError:
        raise refusal("no_reply", settings.origin, settings.timeout, "timeout") from None
    except (OSError, h11.RemoteProtocolError):
        raise refusal("reply_lost", settings.origin) from None
    finally:
        writer.transport.abort()


async def _connect(
    settings: Settings, deadline: float
) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    try:
        async with asyncio.timeout_at(deadline):
            return await asyncio.open_connection(settings.host, settings.port, ssl=settings.tls)
    except TimeoutError:
        raise refusal("connect_timeout", settings.origin, settings.timeout, "timeout") from None
    except ssl.SSLCertVerificationError as error:
        raise refusal("bad_certificate", settings.origin, error.verify_message) from None
    except (ssl.SSLError, ConnectionResetError):
        raise refusal("no_tls" if settings.tls else "no_connection", settings.origin) from None
    except socket.gaierror:
        raise refusal("unknown_host", settings.origin) from None
    except OSError:
        raise refusal("no_connection", settings.origin) from None


async def _read(http: h11.Connection, reader: asyncio.StreamReader) -> Response:
    """Read to the end of the message, not of the connection, which Odoo closes 10 ms later."""
    status, location, chunks = 0, b"", []
    while not isinstance(event := http.next_event(), h11.EndOfMessage):
        if event is h11.NEED_DATA:
            http.receive_data(await reader.read(1 << 16))
        elif isinstance(event, h11.Response):
            status, location = event.status_code, dict(event.headers).get(b"location", b"")
        elif isinstance(event, h11.Data):
            chunks.append(event.data)
    return Response(status, location.decode("latin-1"), b"".join(chunks))
