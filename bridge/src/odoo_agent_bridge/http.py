"""MCP over stateless Streamable HTTP: many agents, each request's bearer token being its key."""

import logging

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from .gateway import Gateway
from .refusals import refusal
from .server import Context, build_server
from .settings import Settings, is_loopback

LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"]

log = logging.getLogger(__name__)


def serve_http(settings: Settings, host: str, port: int, allowed_names: list[str]) -> None:
    """Serve ``/mcp`` until interrupted."""

    def gateway_for(context: Context) -> Gateway:
        headers = context.request.headers if context.request else Headers()
        # Stateless HTTP has no session, so the audit gets the caller's own label.
        return Gateway(settings, _bearer(headers), headers.get("x-agent-session", "http")[:64])

    if not is_loopback(host):
        log.warning("Listening beyond loopback without TLS. Put an HTTPS proxy in front.")
    # Always passed: left to itself, the SDK checks nothing when it listens beyond loopback.
    hosts = [name + suffix for name in LOOPBACK_NAMES + allowed_names for suffix in ("", ":*")]
    origins = [f"{scheme}://{name}" for scheme in ("http", "https") for name in hosts]
    app = build_server(gateway_for).streamable_http_app(
        stateless_http=True,
        json_response=True,
        transport_security=TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins),
    )
    logging.getLogger("uvicorn.error").setLevel(logging.INFO)  # It says where it listens.
    uvicorn.run(_require_key(app), host=host, port=port, log_config=None, ws="none", lifespan="on")


def _require_key(app: ASGIApp) -> ASGIApp:
    """Answer 401 without a token. Whether a token is a valid key is for Odoo to say."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not _bearer(Headers(scope=scope)):
            body = refusal("no_key", error="unauthenticated").body
            await JSONResponse(body, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
        else:
            await app(scope, receive, send)

    return guarded


def _bearer(headers: Headers) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""
