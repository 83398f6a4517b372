"""MCP over stateless Streamable HTTP: many agents, each request bearing its own key or token."""

import logging
import re
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from . import discovery
from .connections import MAX_OPEN, Impatient
from .gateway import Gateway
from .refusals import Json, Refusal, refusal
from .server import build_server
from .settings import Settings, is_loopback


def serve_http(settings: Settings, address: tuple[str, int], allowed_names: list[str]) -> None:
    """Serve ``/mcp`` until interrupted."""
    if not is_loopback(address[0]):
        logging.warning("Listening beyond loopback without TLS. Put an HTTPS proxy in front.")
    # Always passed: left to itself, the SDK checks nothing when it listens beyond loopback.
    names = ["localhost", "127.0.0.1", "[::1]", urlsplit(settings.resource).hostname]
    allowed = [name for name in [*names, *allowed_names] if name]
    hosts = [name + end for name in allowed for end in ("", ":*")]
    origins = [f"{scheme}://{name}" for scheme in ("http", "https") for name in hosts]
    server = build_server(lambda context: context.request.state.gateway)  # type: ignore[union-attr]
    security = TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
    app = server.streamable_http_app(
        stateless_http=True, json_response=True, transport_security=security
    )
    app.add_middleware(BaseHTTPMiddleware, dispatch=partial(_guard, settings))
    app.add_middleware(  # It is added last and so runs first: a preflight carries no key.
        CORSMiddleware,
        allow_origin_regex=rf"https?://({'|'.join(map(re.escape, allowed))})(:\d+)?",
        allow_methods=["GET", "POST", "DELETE"],
        allow_headers=["*"],
        expose_headers=["WWW-Authenticate"],
    )
    logging.getLogger("uvicorn.error").setLevel(logging.INFO)  # It says where it listens.
    limits: Json = {"http": "h11", "limit_concurrency": MAX_OPEN, "backlog": 128, "ws": "none"}
    config = uvicorn.Config(app, *address, log_config=None, lifespan="on", **limits)
    config.load()
    protocol = config.http_protocol_class
    config.http_protocol_class = lambda **own: Impatient(protocol(**own))  # type: ignore[assignment]
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run()


async def _guard(settings: Settings, request: Request, serve: RequestResponseEndpoint) -> Response:
    """Odoo alone knows a good secret from a bad one. Its refusal of one becomes a 401."""
    path = request.scope["path"] = request.scope["path"].rstrip("/") or "/"
    if settings.resource and path.startswith(discovery.RESOURCE):
        try:
            return JSONResponse(await discovery.describe(settings))
        except Refusal as refused:
            return JSONResponse(refused.body, 503)
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        return _unauthorized(settings, refusal("no_key", error="unauthenticated").body)
    if request.method == "GET":  # Its stream would hold a connection, and never carry anything.
        return Response(status_code=405, headers={"Allow": "POST"})
    # Stateless HTTP has no session, so the audit gets the caller's own label.
    session = request.headers.get("x-agent-session", "http")[:64]
    gateway = request.state.gateway = Gateway(settings, secret.strip(), session)
    response = await serve(request)
    if response.status_code == 200 and not gateway.refusals:
        with suppress(Refusal):  # Such as `initialize`, for which the server does not ask Odoo.
            await gateway.hello()
    denied = [body for body in gateway.refusals if body.get("error") == "unauthenticated"]
    return _unauthorized(settings, denied[0], 'error="invalid_token"') if denied else response


def _unauthorized(settings: Settings, body: Json, *details: str) -> Response:
    if settings.resource:
        details = (f'resource_metadata="{discovery.address(settings)}"', *details)
    return JSONResponse(body, 401, {"WWW-Authenticate": f"Bearer {', '.join(details)}".strip()})
