"""The summary of a call's arguments that goes into the audit.

An argument can repeat a value that the agent was not meant to see, by a guess or from its user,
so the summary is masked like a reply.
"""

import contextlib
import re
from typing import Any

from ..core import shapes
from ..core.arguments import parse_structure
from ..core.canonical import Json, compact
from ..core.domain import CHILD_OF, OPERATORS
from ..core.errors import Refusal
from ..core.masks import REDACTED, initials, mask
from ..core.text import cut, reveal
from ..declarations.contacts import PARTNER
from ..declarations.installed import installed
from ..orm.types import Env
from ..policy.compiled import Grant, Policy

MAX_LENGTH = 1000
MAX_REASON = 300
_QUOTED = re.compile(r"(?<!\w)'(.+?)'(?!\w)")
_TECHNICAL = re.compile(r"[a-z]+([._][a-z0-9]+)+")
# Arguments that hold names from the schema or the caller's own labels, never business data.
_NAMES = frozenset(
    {"model", "action", "fields", "order", "group_by", "measures", "having", "idempotency_key"}
)


def summarise(arguments: Json, schema: Json, policy: Policy, secret: str) -> str:
    grant = policy.grants.get(arguments.get("model", ""))
    shown = {}
    for name, value in arguments.items():
        if name in _NAMES:
            shown[name] = value
        elif name == "domain" and isinstance(value, list):
            shown[name] = [_term(term, grant, policy) for term in value[:50]]
        elif name in ("email", "phone") and policy.has_masks:
            shown[name] = initials(str(value))
        elif name == "values":
            shown[name] = _values(value, grant, policy, secret)
        elif name == "changes" and isinstance(value, list):
            shown[name] = [_step(step, policy, secret) for step in value[:20]]
        else:
            shown[name] = _free(value, schema["properties"][name], policy)
    return cut(compact(shown), MAX_LENGTH)


def reason(refusal: Refusal, policy: Policy | None, summary: str | None = None) -> str:
    """What the agent was told, with the arguments that it repeats masked as in a summary.

    A name from the schema stays, and so does a word that the call's ``summary`` has in clear.
    """
    clear = set(re.findall(r"[a-z_]+", summary or ""))

    def masked(match: re.Match[str]) -> str:
        is_field = refusal.message.endswith(("may not write ", "may not set "), 0, match.start())
        if is_field or match[1] in clear or _TECHNICAL.fullmatch(match[1]):
            return match[0]
        return f"'{_text(match[1], policy)}'"

    return reveal(cut(_QUOTED.sub(masked, refusal.message), MAX_REASON))


def target(env: Env, tool: str, sent: Any) -> Json:
    """The model and ids in arguments that may be malformed."""
    given: Any = {}
    with contextlib.suppress(Refusal):
        given = parse_structure(sent, "") if isinstance(sent, str) else sent
    if not isinstance(given, dict):
        return {}
    named = {"ids": given.get("model"), "id": given.get("model"), "partner_id": PARTNER}
    catalogue = installed(env)
    if tool in catalogue.tools and (spec := catalogue.documents.get(catalogue.tools[tool].pack)):
        named = {spec.own_id: spec.model, spec.party_id: PARTNER}
    key = next((key for key in named if key in given), "ids")
    model, ids = named.get(key), given.get(key)
    if not (isinstance(model, str) and model in env):
        return {}
    ids = [i for i in (ids if isinstance(ids, list) else [ids])[:100] if type(i) is int]
    return {"model": model, "record_ids": ",".join(str(i) for i in ids if 0 < i < 2**31) or None}


def _text(text: str, policy: Policy | None) -> str:
    """Its initials where the policy has masks. Without any, the tools' own cover two shapes."""
    if policy is None or policy.has_own_masks:
        return initials(text)
    hidden = shapes.for_audit(text) if policy.has_masks else text
    return cut(hidden, 80)


def _values(values: Any, grant: Grant | None, policy: Policy, secret: str) -> Any:
    if not isinstance(values, dict):
        return REDACTED
    return {
        field: mask(grant.masks[field], item, secret)
        if grant and field in grant.masks
        else _value(field, item, grant, policy)
        for field, item in values.items()
    }


def _step(step: Any, policy: Policy, secret: str) -> Any:
    grant = policy.grants.get(str(step.get("model"))) if isinstance(step, dict) else None
    if not grant:
        return REDACTED
    return [
        grant.model,
        _free(step.get("id"), {}, policy),
        _values(step.get("values"), grant, policy, secret),
    ]


def _term(term: Any, grant: Grant | None, policy: Policy) -> Any:
    if term in ("&", "|", "!"):
        return term
    if isinstance(term, list) and len(term) == 3 and isinstance(term[0], str):
        operator = term[1] if term[1] in (*OPERATORS, CHILD_OF) else REDACTED
        return [cut(term[0], 64), operator, _value(term[0], term[2], grant, policy)]
    return REDACTED


def _value(field: str, value: Any, grant: Grant | None, policy: Policy) -> Any:
    if not grant or field not in grant.read or field in grant.masks:
        return REDACTED
    return _free(value, {}, policy)


def _free(value: Any, schema: Json, policy: Policy) -> Any:
    if isinstance(value, list):
        return [_free(item, schema.get("items", {}), policy) for item in value[:20]]
    if isinstance(value, dict):
        properties = schema.get("properties", {})
        return {key: _free(item, properties.get(key, {}), policy) for key, item in value.items()}
    if not isinstance(value, str) or "enum" in schema or "format" in schema:
        return value
    return _text(value, policy)
