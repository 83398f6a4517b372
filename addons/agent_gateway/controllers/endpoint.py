"""The gateway's XML-RPC endpoint. Transport only: it finds the database and hands over."""

import json
import logging
import threading
import xmlrpc.client
from typing import Any
from xml.parsers.expat import ExpatError

from odoo import api, http
from odoo.modules.registry import Registry
from werkzeug.exceptions import RequestEntityTooLarge

from ..kernel import compat
from ..kernel.core.canonical import Json, compact
from ..kernel.core.errors import Refusal, invalid
from ..kernel.core.text import quote
from ..kernel.door.calls import METHODS

_logger = logging.getLogger(__name__)

_current: Any = http.request  # A proxy, whose attributes a type checker cannot see.

PROTOCOL = 1
MAX_BODY = 1_048_576


class Endpoint(http.Controller):
    @http.route(
        "/xmlrpc/2/agent_gateway",
        auth="none",
        methods=["POST"],
        csrf=False,
        save_session=False,
        readonly=False,
    )
    def agent_gateway(self, **_query: str) -> Any:
        try:
            reply = _dispatch(*_read_request())
        except Refusal as refusal:
            reply = compact({"refusal": refusal.reply(None)})
        except Exception:
            _logger.exception("The agent gateway could not serve a request")
            failure = Refusal("odoo_unreachable", "Odoo could not serve the call. Try again later.")
            reply = compact({"refusal": failure.reply(None)})
        body = xmlrpc.client.dumps((reply,), methodresponse=True)
        return http.Response(body, content_type="text/xml")


def _read_request() -> tuple[str, Json]:
    too_large = Refusal("too_large", "The request is larger than 1 MB. Send less at a time.")
    if (_current.httprequest.content_length or 0) > MAX_BODY:
        raise too_large
    try:
        body = _current.httprequest.get_data()
    except RequestEntityTooLarge:
        raise too_large from None
    if len(body) > MAX_BODY:
        raise too_large
    try:
        # XML-RPC has no use for a DTD, and one can define entities that expand without bound.
        if b"<!DOCTYPE" in body or b"\0" in body:
            raise ValueError("DTD")
        (text,), method = xmlrpc.client.loads(body)  # type: ignore[arg-type]
        request = json.loads(text)  # type: ignore[arg-type]
    except (ExpatError, xmlrpc.client.Error, ValueError, TypeError, LookupError, RecursionError):
        raise invalid("The request must be an XML-RPC call with one JSON string.") from None
    if method not in METHODS:
        raise invalid(f"{quote(method)} is not a method of the gateway: {', '.join(METHODS)}.")
    if not isinstance(request, dict):
        raise invalid("The request's JSON string must hold an object.")
    if request.get("protocol") != PROTOCOL:
        message = f"This addon speaks protocol {PROTOCOL}. Install the bridge of the same release."
        raise Refusal("odoo_unreachable", message, cause="protocol_mismatch")
    return method, request


def _dispatch(method: str, request: Json) -> str:
    # The cursor is closed here, so that Odoo does not commit on a connection that a restart broke.
    # Business code must not find the HTTP request, or a browser session that came with it.
    with _cursor(request.get("db")) as cr, http.borrow_request():
        # No user: until the key is known, the environment has nobody's rights.
        nobody: Any = None
        env = api.Environment(cr, nobody, {})
        compat.flush_as(env)
        if "agent.agent" not in env:
            message = "Agent Gateway is not installed in this database. Install it from Apps."
            raise Refusal("odoo_unreachable", message, cause="not_installed")
        reply = METHODS[method](env, request)
    env.registry.signal_changes()
    return reply


def _cursor(database: Any) -> Any:
    if database and database == _current.db:
        # The request's cursor has a snapshot and its session's environments. The pool takes its
        # connection back, and hands it out again with neither.
        _current.env.cr.close()
        return _current.registry.cursor()
    if not isinstance(database, str) or database not in http.db_list(force=True):
        message = f"This server has no database {quote(database)}. Check ODOO_DB and dbfilter."
        raise Refusal("odoo_unreachable", message, cause="unknown_database")
    threading.current_thread().dbname = database  # type: ignore[attr-defined]
    return Registry(database).check_signaling().cursor()
