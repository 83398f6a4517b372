"""A person signed in to Odoo, making the requests of its web client without a browser."""

import json
import urllib.request
from typing import Any
from xml.etree import ElementTree

from harness.clients import TIMEOUT_SECONDS, Json
from harness.site import Site


class Denied(Exception):
    """The error dialog that the person would get."""


class WebSession:
    def __init__(self, site: Site, login: str, password: str) -> None:
        self._url = site.url
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )
        self._send("/web/session/authenticate", db=site.db, login=login, password=password)

    def click(self, model: str, record_id: int, button: str, **context: Any) -> Any:
        call = {"model": model, "method": button, "args": [[record_id]]}
        return self._send("/web/dataset/call_button", **call, kwargs={"context": context})

    def form(self, model: str, record_id: int) -> Json:
        """The value of each field on a record's form."""
        views = self._call(model, "get_views", [[False, "form"]])
        arch = ElementTree.fromstring(views["views"]["form"]["arch"])
        nested = set(arch.findall(".//field//field"))
        names = {field.get("name"): {} for field in arch.iter("field") if field not in nested}
        [values] = self._call(model, "web_read", [record_id], names)
        return dict(values)

    def approve(self, proposal_id: int) -> Any:
        """Open a proposal and approve what is on the screen."""
        digest = self.form("agent.proposal", proposal_id)["digest"]
        return self.click("agent.proposal", proposal_id, "approve", digest=digest)

    def reject(self, proposal_id: int, reason: str) -> None:
        self._call("agent.proposal", "reject", [proposal_id], reason)

    def undo(self, proposal_id: int) -> int:
        """Ask to undo an applied proposal. Returns the proposal that would do so."""
        return int(self.click("agent.proposal", proposal_id, "action_undo")["res_id"])

    def _call(self, model: str, method: str, *args: Any) -> Any:
        return self._send("/web/dataset/call_kw", model=model, method=method, args=args, kwargs={})

    def _send(self, path: str, **params: Any) -> Any:
        body = json.dumps({"jsonrpc": "2.0", "method": "call", "params": params}).encode()
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self._url + path, body, headers)
        with self._opener.open(request, timeout=TIMEOUT_SECONDS) as response:
            reply = json.load(response)
        if "error" in reply:
            raise Denied(reply["error"]["data"]["message"])
        return reply.get("result")
