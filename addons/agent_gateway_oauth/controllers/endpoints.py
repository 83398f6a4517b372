"""What a client's program calls. Nobody is signed in here."""

from collections.abc import Callable
from typing import Any
from urllib.parse import unquote_plus

from oauthlib import oauth2
from odoo import http
from odoo.addons.agent_gateway.api import Json

from .. import registration
from ..server import PATH, Server, metadata, parameters

_current: Any = http.request  # A proxy, whose attributes a type checker cannot see.
# No cookie is read, so a page of any origin may call these and there is no form to forge.
_OPEN: Json = {"auth": "public", "cors": "*", "csrf": False, "save_session": False}


class Endpoints(http.Controller):
    @http.route("/.well-known/oauth-authorization-server", methods=["GET"], **_OPEN)
    def metadata(self, **_query: str) -> Any:
        return _reply(metadata(_current.env), 200)

    @http.route(f"{PATH}/documents", methods=["GET"], **_OPEN)
    def documents(self, **_query: str) -> Any:
        return _reply({"documents": registration.try_documents(_current.env)}, 200)

    @http.route(f"{PATH}/register", methods=["POST"], max_content_length=100_000, **_OPEN)
    def register(self, **_query: str) -> Any:
        sent = _current.httprequest
        try:
            client = registration.register(_current.env, sent.get_data(), sent.remote_addr)
        except registration.Rejected as no:
            return _reply({"error": no.error, "error_description": str(no)}, no.status)
        return _reply(client, 201)

    @http.route(f"{PATH}/token", methods=["POST"], max_content_length=100_000, **_OPEN)
    def token(self, **_form: str) -> Any:
        return _serve(Server.token)

    @http.route(f"{PATH}/revoke", methods=["POST"], max_content_length=100_000, **_OPEN)
    def revoke(self, **_form: str) -> Any:
        return _serve(Server.revoke)


def _serve(method: Callable[[Server], tuple[Json, int]]) -> Any:
    """A refusal is a reply and not an exception, so that a grant which it ends stays ended."""
    try:
        given = parameters(_current.httprequest.form)
        basic = _current.httprequest.authorization
        if basic and basic.type == "basic":
            pair = {"client_id": basic.username, "client_secret": basic.password}
            given |= {name: unquote_plus(value or "") for name, value in pair.items()}
        return _reply(*method(Server(_current.env, given)))
    except oauth2.OAuth2Error as error:
        return _reply(dict(error.twotuples), error.status_code)


def _reply(content: Json, status: int) -> Any:
    challenge = [("WWW-Authenticate", 'Basic realm="Odoo"')] if status == 401 else []
    return _current.make_json_response(
        content, [("Cache-Control", "no-store"), *challenge], status=status
    )
