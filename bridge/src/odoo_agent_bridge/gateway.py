"""The addon's three XML-RPC methods, and what it means when something else answers."""

import json
import logging
import xmlrpc.client
from dataclasses import dataclass, field
from functools import partial
from xml.parsers.expat import ExpatError

from httpx2 import Response

from .refusals import TEXTS, Json, Refusal, refusal
from .settings import Settings
from .transport import exchange
from .waiting import in_turn

PROTOCOL = 1
ENDPOINT = "/xmlrpc/2/agent_gateway"
MAX_REQUEST_BYTES = 1 << 20


@dataclass(frozen=True)
class Gateway:
    """The gateway as one key sees it. Each method returns Odoo's result or raises `Refusal`."""

    settings: Settings
    key: str = field(repr=False)
    session: str
    refusals: list[Json] = field(default_factory=list)
    """Empty until a request is made. Then the addon's refusal of the last one, or ``{}``."""

    async def hello(self) -> Json:
        return await self._request("hello")

    async def list_tools(self) -> Json:
        return await self._request("list_tools")

    async def call_tool(self, tool: str, arguments: Json) -> Json:
        """Run a tool. Arguments go unchecked, so that the addon refuses and audits bad ones."""
        send = partial(self._request, "call_tool", tool=tool, arguments=arguments)
        return await in_turn(self.key, tool, send, self.settings.timeout)

    async def _request(self, method: str, **more: object) -> Json:
        caller = {"db": self.settings.db, "key": self.key, "session": self.session}
        caller |= {"resource": self.settings.resource} if self.settings.resource else {}
        self.refusals[:] = [{}]
        # ASCII JSON carries what XML-RPC cannot: null, large integers and control characters.
        text = json.dumps({"protocol": PROTOCOL, **caller, **more}, separators=(",", ":"))
        body = xmlrpc.client.dumps((text,), method).encode()
        if len(body) > MAX_REQUEST_BYTES:
            # Odoo may hang up on such a body mid-way, which would look like a lost reply.
            raise refusal("too_large", error="too_large")
        response = await exchange(self.settings, "POST", ENDPOINT, body)
        logging.debug("%s %r: HTTP %d", method, more.get("tool", ""), response.status_code)
        match _decode(response):
            case {"result": dict(result)}:
                return result
            case {"refusal": {"message": str()} as refused}:
                self.refusals[:] = [dict(refused)]
                raise Refusal(dict(refused))
            case xmlrpc.client.Fault(faultString=fault):
                # Its text is a traceback, never passed on. This one is "no such service".
                if "KeyError: 'agent_gateway'" in str(fault):
                    raise await self._explain_missing_route(response)
                raise refusal("server_error", self.settings.origin, "an XML-RPC fault")
        raise await self._explain_status(response)

    async def _explain_status(self, response: Response) -> Refusal:
        url, status = self.settings.origin, response.status_code
        if response.is_redirect and (location := response.headers.get("location")):
            return refusal("redirect", url, location[:200])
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
        if "/web/database/" in login.headers.get("location", ""):
            return refusal("several_databases", self.settings.origin)
        if response.status_code == 200:
            fix = TEXTS["hosted" if self.settings.origin.endswith(".odoo.com") else "install"]
            return refusal("not_installed", self.settings.origin, fix)
        cause = "blocked" if login.status_code == 200 else "not_odoo"
        return refusal(cause, self.settings.origin, response.status_code)


def _decode(response: Response) -> object:
    """The addon's reply, Odoo's fault, or None for anything else."""
    try:
        (text,), _ = xmlrpc.client.loads(response.content)
        return json.loads(str(text))
    except xmlrpc.client.Fault as fault:
        return fault
    except (ExpatError, xmlrpc.client.ResponseError, ValueError):
        return None
