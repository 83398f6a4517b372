"""How a client finds where to sign in, and the doctor's walk along the same way."""

from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from .refusals import Json, Refusal, refusal
from .settings import Settings, is_loopback, is_secure, read_tls
from .transport import exchange

RESOURCE = "/.well-known/oauth-protected-resource"
SERVER = "/.well-known/oauth-authorization-server"
DOCUMENTS = "/agent_gateway/oauth/documents"
SCOPES = {"scopes_supported": ["odoo"]}  # Clients want one to ask for.


def address(settings: Settings) -> str:
    url = urlsplit(settings.resource)
    return url._replace(path=RESOURCE + url.path).geturl()


async def _get(settings: Settings, path: str) -> Json:
    with suppress(ValueError, TypeError):
        return dict((await exchange(settings, "GET", path)).json())
    return {}


async def describe(settings: Settings) -> Json:
    """RFC 9728. Odoo is asked for its public name, which ODOO_URL need not be."""
    if not (issuer := (await _get(settings, SERVER)).get("issuer")):
        raise refusal("no_sign_in", settings.origin)
    return {"resource": settings.resource, "authorization_servers": [issuer], **SCOPES}


async def check(settings: Settings) -> str:
    own, server = await describe(settings), await _get(settings, SERVER)
    resource, [issuer] = own["resource"], own["authorization_servers"]
    trial = [resource] if is_loopback(urlsplit(resource).hostname or "") else []
    if not is_secure(issuer):
        raise refusal("no_https", issuer)
    if resource not in server.get("protected_resources", trial):
        raise refusal("wrong_audience", resource)
    steps = {"wrong_issuer": (issuer + SERVER, server), "wrong_resource": (address(settings), own)}
    for cause, (url, expected) in steps.items():
        with suppress(Refusal):  # As a client asks: with none of ODOO_HEADERS.
            outside = replace(settings, origin=url, path="", headers={}, tls=read_tls())
            if await _get(outside, "") == expected:
                continue
        raise refusal(cause, issuer if expected is server else resource)
    lines = [f"OK: clients reach {resource}, and sign in at {issuer}"]
    for document in (await _get(settings, DOCUMENTS)).get("documents", ()):
        if not (document["fetched"] or document["stored"]):
            raise refusal("no_document", document["url"])
        if not document["fetched"]:
            lines.append(f"Odoo cannot fetch {document['url']}, and uses its stored copy.")
    return "\n".join(lines)
