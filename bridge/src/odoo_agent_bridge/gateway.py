"""The addon's three XML-RPC methods, and what it means when something else answers."""

import json
import logging
import xmlrpc.client
from dataclasses import dataclass, field
from xml.parsers.expat import ExpatError

from .refusals import Json, Refusal, refusal
from .settings import Settings
from .transport import Response, exchange

PROTOCOL = 1
ENDPOINT = "/xmlrpc/2/agent_gateway"
MAX_REQUEST_BYTES = 1 << 20

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Gateway:
    """The gateway as one key sees it. Each method makes one XML-RPC request or raises `Refusal`."""

    settings: Settings
    key: str = field(repr=False)
    session: str

    async def hello(self) -> Json:
        """Who the key belongs to, and the versions of addon and Odoo."""
        return await self._request("hello")

    async def list_tools(self) -> Json:
        """The tools that this key may use, as the result of MCP's ``tools/list``."""
        return await self._request("list_tools")

    async def call_tool(self, tool: str, arguments: Json) -> Json:
        """Run a tool. Arguments go unchecked, so that the addon refuses and audits bad ones."""
        return await self._request("call_tool", tool=tool, arguments=arguments)

    async def _request(self, method: str, **more: object) -> Json:
        caller = {"db": self.settings.db, "key": self.key, "session": self.session}
        # ASCII JSON carries what XML-RPC cannot: null, large integers and control characters.
        text = json.dumps({"protocol": PROTOCOL, **caller, **more}, separators=(",", ":"))
        body = xmlrpc.client.dumps((text,), method).encode()
        if len(body) > MAX_REQUEST_BYTES:
            # Odoo may hang up on such a body mid-way, which would look like a lost reply.
            raise refusal("too_large", error="too_large")
        response = await exchange(self.settings, "POST", ENDPOINT, body)
        log.debug("%s %r: HTTP %d", method, more.get("tool", ""), response.status)
        match _decode(response):
            case {"result": dict(result)}:
                return result
            case {"refusal": {"message": str()} as refused}:
                raise Refusal(dict(refused))
            case xmlrpc.client.Fault(faultString=fault):
                # Its text is a traceback, never passed on. This one is "no such service".
                if "KeyError: 'agent_gateway'" in str(fault):
                    raise await self._explain_missing_route(response)
                raise refusal("server_error", self.settings.origin, "an XML-RPC fault")
        raise await self._explain_status(response)

    async def _explain_status(self, response: Response) -> Refusal:
        url, status = self.settings.origin, response.status
        if response.location and 300 <= status < 400:
            return refusal("redirect", url, response.location[:200])
        if status == 404:
            return await self._explain_missing_route(response)
        if status >= 500 or status == 429:
            return refusal("server_error", url, f"HTTP {status}")
        if status == 413:
            return refusal("too_large", error="too_large")
        return refusal("blocked" if status in (401, 403) else "not_odoo", url, status)

    async def _explain_missing_route(self, response: Response) -> Refusal:
        """Odoo answers alike without the addon and without a database; its login page differs."""
        login = await exchange(self.settings, "GET", "/web/login")
        if "/web/database/" in login.location:
            return refusal("several_databases", self.settings.origin)
        if response.status == 200:
            return refusal("not_installed", self.settings.origin)
        cause = "blocked" if login.status == 200 else "not_odoo"
        return refusal(cause, self.settings.origin, response.status)


def _decode(response: Response) -> object:
    """The addon's reply, Odoo's fault, or None for anything else."""
    try:
        (text,), _ = xmlrpc.client.loads(response.body)
        return json.loads(str(text))
    except xmlrpc.client.Fault as fault:
        return fault
    except (ExpatError, xmlrpc.client.ResponseError, ValueError):
        return None
