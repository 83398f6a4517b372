"""MCP over stdio: one agent, whose key comes from the environment."""

import sys
from contextlib import redirect_stdout

import anyio
from mcp.server.stdio import stdio_server

from .gateway import Gateway
from .server import build_server


class _DirectOutput(anyio.AsyncFile[str]):
    """Writes on the event loop, where the SDK would hop to a thread twice for each reply."""

    async def write(self, text: str) -> int:
        return self.wrapped.write(text)

    async def flush(self) -> None:
        self.wrapped.flush()


async def serve_stdio(gateway: Gateway) -> None:
    """Serve until the client closes stdin. Whatever else is printed goes to stderr."""
    server = build_server(lambda _context: gateway)
    wire = _DirectOutput(sys.stdout)
    with redirect_stdout(sys.stderr):
        async with stdio_server(stdout=wire) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
