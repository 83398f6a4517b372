"""Two ways to be an agent, with one interface: through the real bridge, or straight on the wire."""

import json
import uuid
import xmlrpc.client
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from anyio.from_thread import start_blocking_portal

ENDPOINT = "/xmlrpc/2/agent_gateway"
TIMEOUT_SECONDS = 120

Json = dict[str, Any]


class Refused(Exception):
    """The gateway's refusal of a call."""

    def __init__(self, body: Json) -> None:
        super().__init__(f"{body['error']}: {body['message']}")
        self.body = body
        self.error: str = body["error"]
        self.message: str = body["message"]


class McpClient:
    """The official SDK's client and a bridge process on stdio. Threads may call in parallel."""

    def __init__(
        self,
        bridge: str | Path,
        url: str,
        db: str,
        key: str,
        env: Mapping[str, str] = {},
        args: Sequence[str] = (),
    ) -> None:
        self._bridge, self._args = str(bridge), list(args)
        self._env = {"ODOO_URL": url, "ODOO_DB": db, "ODOO_API_KEY": key, **env}

    def __enter__(self) -> Self:
        import mcp  # It takes a second to import, and many runs never need it.

        with ExitStack() as stack:
            self.portal = stack.enter_context(start_blocking_portal())
            bridge = mcp.StdioServerParameters(command=self._bridge, args=self._args, env=self._env)
            client = mcp.Client(bridge)
            self.sdk = stack.enter_context(self.portal.wrap_async_context_manager(client))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_error: object) -> None:
        # The error is not passed in, or the SDK's task groups would wrap it in a group.
        self._stack.close()

    def call(self, tool: str, /, **arguments: Any) -> Json:
        result = self.portal.call(partial(self.sdk.call_tool, tool, arguments))
        if result.is_error:
            raise Refused(json.loads(result.model_dump()["content"][0]["text"]))
        return dict(result.structured_content)

    def tools(self) -> list[Json]:
        listed = self.portal.call(self.sdk.list_tools)
        return [tool.model_dump(by_alias=True, exclude_none=True) for tool in listed.tools]


class Gateway:
    """The addon's endpoint without a bridge. Each call is one request on its own connection."""

    def __init__(self, url: str, db: str, key: str) -> None:
        self._host = urlsplit(url).netloc
        self.envelope = {"protocol": 1, "db": db, "key": key, "session": uuid.uuid4().hex}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        """There is nothing to close. `with` works so that a test can take either client."""

    def call(self, tool: str, /, **arguments: Any) -> Json:
        return self.request("call_tool", tool=tool, arguments=arguments)

    def tools(self) -> list[Json]:
        return list(self.request("list_tools")["tools"])

    def request(self, method: str, **fields: Any) -> Json:
        """Call a method of the wire protocol. `fields` add to the envelope or replace its own."""
        return self.post(
            xmlrpc.client.dumps((json.dumps(self.envelope | fields),), method).encode()
        )

    def post(self, body: bytes) -> Json:
        """Send any bytes. `ServerProxy` is avoided: it sends again when a connection drops."""
        connection = HTTPConnection(self._host, timeout=TIMEOUT_SECONDS)
        try:
            connection.request("POST", ENDPOINT, body, {"Content-Type": "text/xml"})
            (text,), _ = xmlrpc.client.loads(connection.getresponse().read())
        finally:
            connection.close()
        reply = json.loads(str(text))
        if "refusal" in reply:
            raise Refused(reply["refusal"])
        return dict(reply["result"])
