"""Links that take a person to where they go on: a list, a pivot, or the record to act on.

A list's link has its records' ids if the reply had them all. Otherwise it has the question, which
is asked again when a person opens it. So a link costs no query and gives no filter away.
"""

import base64
import hmac
import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlencode

from ..core.canonical import Json, compact, keyed
from ..core.domain import Domain
from ..orm.types import Env, Records
from .access import Access
from .bounds import Bounds

_SIGNATURE = 16


@dataclass(frozen=True)
class Listing:
    """What a reply is about."""

    model: str
    search: Callable[..., Records]
    """Finds its records again, up to a ``limit``."""
    ids: list[int] | None = None
    """All of its records, if the reply has them."""
    group_by: Sequence[str] | None = None
    """For a total."""
    measures: Sequence[str] = ()


def matches(scope: Bounds, domain: Domain, ids: list[int] | None = None) -> None:
    scope.call.listing = Listing(scope.grant.model, partial(scope.search, domain), ids)


def total(scope: Bounds, domain: Domain, group_by: Sequence[str], measures: Sequence[str]) -> None:
    search = partial(scope.search, domain)
    scope.call.listing = Listing(scope.grant.model, search, None, group_by, measures)


def list_url(call: Access, listing: Listing, tool: str, arguments: Json) -> str:
    caller = call.caller
    content: list[object]
    if listing.ids is None:
        asked = {name: v for name, v in arguments.items() if name not in ("limit", "offset")}
        content = [caller.agent_id, caller.company_id, caller.operator_id, tool, asked]
    else:
        content = [listing.model, listing.ids]
    packed = base64.urlsafe_b64encode(zlib.compress(compact(content).encode())).decode().rstrip("=")
    return url(call.env, "agent_list", of=f"{packed}.{_signature(call.secret, packed)}")


def content_of(env: Env, token: object) -> list[object] | None:
    """What ``list_url`` packed, or None if this database did not make the link."""
    packed, _, signature = str(token).partition(".")
    expected = _signature(env["agent.secret"]._get(), packed)
    if not hmac.compare_digest(expected.encode(), signature.encode()):
        return None
    return list(json.loads(zlib.decompress(base64.urlsafe_b64decode(f"{packed}=="))))


def _signature(secret: str, packed: str) -> str:
    return keyed(secret, "list", packed)[-_SIGNATURE:]


def url(env: Env, path: str, **query: str) -> str:
    """A page of Odoo's web client, which asks the person to sign in if need be."""
    base = env["agent.secret"].get_base_url()
    return f"{base}/odoo/{path}?{urlencode({'db': env.cr.dbname, **query})}"
