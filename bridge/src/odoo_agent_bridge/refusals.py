"""Refusals: the addon's, passed on as they are, and the bridge's own in the same shape."""

import json
import logging
import uuid
from typing import Any

Json = dict[str, Any]

_REPEAT = " The call may have run. Repeat it with the same idempotency_key: that cannot duplicate."
_MESSAGES = {
    "unknown_host": "The host name in {url} was not found. Check ODOO_URL and this machine's DNS.",
    "no_connection": "Nothing accepts connections at {url}. Start Odoo, or correct ODOO_URL.",
    "connect_timeout": "No connection to {url} within {detail} s. Check ODOO_URL and the firewall.",
    "bad_certificate": "The certificate of {url} is not trusted ({detail}). Use the host name that "
    "it was issued for, and for a private authority set ODOO_CA_FILE to its PEM file.",
    "no_tls": "{url} did not complete a TLS handshake. Check the scheme and port in ODOO_URL.",
    "redirect": "{url} redirects to {detail}, and the key never follows a redirect. If that is "
    "your Odoo, set ODOO_URL to its base address.",
    "blocked": "{url} answered HTTP {detail}. Let its proxy pass POST /xmlrpc/2/agent_gateway.",
    "not_odoo": "{url} did not answer as Odoo does (HTTP {detail}). Set ODOO_URL to Odoo's base "
    "address, without /odoo or /web.",
    "not_installed": "The Odoo at {url} has no gateway. Install the addon agent_gateway there.",
    "several_databases": "The Odoo at {url} has several databases (or none) and cannot choose. Add "
    "agent_gateway to server_wide_modules in odoo.conf, or set dbfilter, and restart Odoo.",
    "server_error": "{url} failed with {detail}; its log has the reason." + _REPEAT,
    "no_reply": "Odoo did not answer within {detail} s (ODOO_TIMEOUT)." + _REPEAT,
    "reply_lost": "The connection to {url} ended without a whole reply." + _REPEAT,
    "too_large": "The request is over 1 MB, or over the proxy's limit. Send less in one call.",
    "bad_json": "The arguments must be one JSON object: {detail}.",
    "no_key": "Send the agent's key in the header 'Authorization: Bearer KEY'.",
}
_PASSING = {"unknown_host", "no_connection", "server_error", "reply_lost"}

log = logging.getLogger(__name__)


class Refusal(Exception):
    """A call that gave no result. ``body`` has error, message, retryable and call_id."""

    def __init__(self, body: Json) -> None:
        super().__init__(body["message"])
        self.body = body


def refusal(
    cause: str, url: str = "", detail: object = "", error: str = "odoo_unreachable"
) -> Refusal:
    """Make one of the bridge's own refusals, and log it: Odoo's audit may never have seen it."""
    message, call_id = _MESSAGES[cause].format(url=url, detail=detail), uuid.uuid4().hex
    log.warning("%s (call %s)", message, call_id)
    body = {"error": error, "message": message, "call_id": call_id, "cause": cause}
    return Refusal({**body, "retryable": error == "timeout" or cause in _PASSING})


def to_text(value: object) -> str:
    """Compact JSON with letters as they are, for fewer tokens. A lone surrogate stays escaped."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace").decode()
