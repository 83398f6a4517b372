"""The authorization server: ``oauthlib`` runs the protocol, and this answers its questions."""

import json
import logging
import re
from typing import Any
from urllib.parse import urlencode

from oauthlib import oauth2
from oauthlib.common import Request
from odoo.addons.agent_gateway.api import Env, Json, Records

from . import addresses, registration, settings, tokens

# Below this level it logs the tokens that it issues.
logging.getLogger("oauthlib").setLevel(logging.INFO)

PATH = "/agent_gateway/oauth"
# oauthlib makes every parameter an attribute of the request, beside its own.
PARAMETERS = (
    *("response_type", "client_id", "client_secret", "redirect_uri", "state", "resource"),
    *("code_challenge", "code_challenge_method", "grant_type", "code", "code_verifier"),
    *("refresh_token", "token"),
)
MAX_PARAMETER = 4000


class InvalidTarget(oauth2.OAuth2Error):
    error = "invalid_target"
    description = "This is not the address of this Odoo's connector."


def metadata(env: Env) -> Json:
    """RFC 8414."""
    issuer, connectors = settings.issuer(env), settings.connectors(env)
    return {
        "issuer": issuer,
        "authorization_endpoint": f"{issuer}{PATH}/authorize",
        "token_endpoint": f"{issuer}{PATH}/token",
        "registration_endpoint": f"{issuer}{PATH}/register",
        "revocation_endpoint": f"{issuer}{PATH}/revoke",
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "scopes_supported": ["odoo", "offline_access"],
        "token_endpoint_auth_methods_supported": registration.METHODS,
        "revocation_endpoint_auth_methods_supported": registration.METHODS,
        "client_id_metadata_document_supported": settings.fetches_documents(env),
        "authorization_response_iss_parameter_supported": True,
        **({"protected_resources": connectors} if connectors else {}),
    }


def parameters(sent: Any) -> Json:
    """The known ones of a query or a form. An empty one counts as absent."""
    for name in PARAMETERS:
        values = sent.getlist(name)
        # RFC 8707 lets a client repeat `resource`. A token is for one, however often it is named.
        distinct = {addresses.connector(v) or v for v in values} if name == "resource" else values
        if len(distinct) > 1 or not all(
            v.isprintable() and len(v) <= MAX_PARAMETER for v in values
        ):
            raise oauth2.InvalidRequestFatalError(f"{name} is repeated, too long or not text.")
    return {name: sent[name] for name in PARAMETERS if sent.get(name)}


class Server(oauth2.RequestValidator):
    """For one request. A scope means nothing here: the agent's policy says what a token can do."""

    def __init__(self, env: Env, given: Json) -> None:
        self.env, self.given = env, given
        self.request = Request("/", "POST", given)
        self.client: Records = env["agent.oauth.client"]._trusted()
        self.presented: Records = None
        """The code or refresh token, once it is found good."""
        self.choice: Json = {}
        self.bearer = oauth2.BearerToken(
            self,
            token_generator=lambda _: tokens.new_secret("access"),
            refresh_token_generator=lambda _: tokens.new_secret("refresh"),
            expires_in=int(tokens.LIFE["access"].total_seconds()),
        )
        self.codes = oauth2.AuthorizationCodeGrant(
            self, post_auth=[self._check_asked], post_token=[self._check_presented]
        )

    # What the controllers ask for

    def check(self) -> None:
        """Raises ``FatalClientError`` where the person must not be sent back to the client."""
        self.codes.validate_authorization_request(self.request)

    def allow(self, agent: Records, company: Records) -> str:
        """The address that takes a new code to the client."""
        self.choice = {"agent_id": agent.id, "company_id": company.id, "user_id": self.env.uid}
        self.choice["consent"] = agent.page
        headers, _, _ = self.codes.create_authorization_response(self.request, self.bearer)
        return self._signed(headers["Location"])

    def deny(self, error: oauth2.OAuth2Error) -> str:
        error.state = self.request.state
        return self._signed(error.in_uri(self.request.redirect_uri))

    def _signed(self, url: str) -> str:
        return f"{url}&{urlencode({'iss': settings.issuer(self.env)})}"

    def token(self) -> tuple[Json, int]:
        refreshing = oauth2.RefreshTokenGrant(self, post_token=[self._check_presented])
        grant = refreshing if self.request.grant_type == "refresh_token" else self.codes
        _, body, status = grant.create_token_response(self.request, self.bearer)
        return json.loads(body), status

    def revoke(self) -> tuple[Json, int]:
        endpoint = oauth2.RevocationEndpoint(self)
        _, body, status = endpoint.create_revocation_response("/", body=self.given)
        return json.loads(body or "{}"), status

    # Checks that oauthlib lacks

    def _check_asked(self, request: Request) -> Json:
        is_hashed = re.fullmatch(r"[\w-]{43}", request.code_challenge, re.ASCII)
        if request.code_challenge_method != "S256" or not is_hashed:
            raise oauth2.InvalidRequestError("PKCE with S256 is required.")
        if not self._audience():
            raise InvalidTarget
        return {}

    def _audience(self) -> str | None:
        return addresses.audience(self.given.get("resource"), settings.connectors(self.env))

    def _check_presented(self, _request: Request) -> None:
        asked = self.given.get("resource")
        if asked and self.presented.audience not in addresses.audiences(asked):
            raise InvalidTarget
        if not tokens.still_holds(self.presented):
            raise oauth2.InvalidGrantError("This person can no longer connect to this agent.")

    # oauthlib's questions

    def validate_client_id(self, client_id: str, request: Request) -> bool:
        if "://" in client_id:
            self.client = registration.from_document(self.env, client_id)
        else:
            self.client = self.client._identified(client_id)
        return bool(self.client)

    def validate_redirect_uri(self, _client_id: str, url: str, _request: Request) -> bool:
        if not addresses.is_listed(url, settings.hosts(self.env)):
            raise registration.unusable([url])
        return addresses.is_registered(url, self.client._redirects())

    def get_default_redirect_uri(self, _client_id: str, _request: Request) -> str | None:
        first, *others = self.client._redirects() or [""]
        is_usable = not others and addresses.is_listed(first, settings.hosts(self.env))
        return self.presented.redirect_uri if self.presented else first if is_usable else None

    def validate_response_type(self, _client_id: str, response_type: str, *_more: object) -> bool:
        return response_type == "code"

    def save_authorization_code(self, _client_id: str, code: Json, request: Request) -> None:
        asked = {"redirect_uri": request.redirect_uri, "challenge": request.code_challenge}
        whose = {"client_id": self.client.id, "audience": self._audience(), **self.choice}
        tokens.store(self.env, "code", code["code"], asked | whose)

    def authenticate_client(self, request: Request) -> bool:
        """Also for a client that has no secret, which PKCE and rotation protect."""
        self.client = self.client._identified(request.client_id)
        request.client = oauth2.Client(request.client_id)
        return bool(self.client and self.client._accepts(request.client_secret))

    def validate_code(self, _client_id: str, code: str, *_more: object) -> bool:
        self.presented = tokens.present(self.client, "code", code)
        return bool(self.presented)

    def validate_refresh_token(self, secret: str, *_more: object) -> bool:
        self.presented = tokens.present(self.client, "refresh", secret)
        return bool(self.presented)

    def get_code_challenge(self, *_more: object) -> str:
        return str(self.presented.challenge)

    def confirm_redirect_uri(self, _client_id: str, _code: str, url: str, *_more: object) -> bool:
        if url != self.presented.redirect_uri:
            raise oauth2.InvalidGrantError("The code was issued for another redirect_uri.")
        return True

    def save_bearer_token(self, issued: Json, _request: Request) -> None:
        tokens.exchange(self.presented, issued["access_token"], issued["refresh_token"])

    def revoke_token(self, secret: str, *_more: object) -> None:
        tokens.revoke(self.client, secret)

    def get_code_challenge_method(self, *_more: object) -> str:
        return "S256"

    def _yes(self, *_more: object) -> bool:
        return True

    def _nothing(self, *_more: object) -> None:
        return None

    is_pkce_required = validate_grant_type = validate_scopes = _yes
    get_default_scopes = get_original_scopes = invalidate_authorization_code = _nothing
