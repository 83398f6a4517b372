"""The summary of a call's arguments that goes into the audit.

An argument can repeat a value that the agent was not meant to see, by a guess or from its user,
so the summary is masked like a reply.
"""

from typing import Any

from ..core.canonical import Json, compact
from ..core.domain import CHILD_OF, OPERATORS
from ..core.masks import REDACTED, initials, mask
from ..core.text import cut
from ..policy.compiled import Grant, Policy

MAX_LENGTH = 1000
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
        elif name == "values":
            shown[name] = _values(value, grant, policy, secret)
        elif name == "changes" and isinstance(value, list):
            shown[name] = [_step(step, policy, secret) for step in value[:20]]
        else:
            shown[name] = _free(value, schema["properties"][name], policy)
    return cut(compact(shown), MAX_LENGTH)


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
    """Free text is reduced to its initials whenever the agent has a mask."""
    if isinstance(value, list):
        return [_free(item, schema.get("items", {}), policy) for item in value[:20]]
    if isinstance(value, dict):
        properties = schema.get("properties", {})
        return {key: _free(item, properties.get(key, {}), policy) for key, item in value.items()}
    if not isinstance(value, str) or "enum" in schema or "format" in schema:
        return value
    return initials(value) if policy.has_masks else cut(value, 80)
