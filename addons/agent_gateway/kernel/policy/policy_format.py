"""The keys of a policy file, their defaults, and how the top of a file reaches its agents."""

import copy
from collections.abc import Iterator
from typing import Any

from ..core.canonical import Json, compact
from ..core.masks import STRATEGIES
from ..core.sentences import _lt
from .reader import Path, Problem

VERSION = 2
MAX_PAGE = 1000
MAX_TTL_DAYS = 90
LOOKUPS_PER_DAY = 200
STORED_MB_PER_DAY = 50
CHATTER = ("read", "attachments", "note", "activity")
"""What most roles may do in a record's chatter."""
CHATTER_WORDS = (*CHATTER, "attach", "message")
_MAX_COUNT = 2**31 - 1


def keys(**properties: Json) -> Json:
    return {"type": "object", "properties": properties}


def named(values: Json, *, keep_case: bool = False) -> Json:
    return {"type": "object", "values": values, "keep_case": keep_case}


def number(minimum: float, maximum: float = _MAX_COUNT, kind: str = "integer") -> Json:
    return {"type": kind, "minimum": minimum, "maximum": maximum}


def _choice(*values: str) -> Json:
    return {"type": "string", "enum": values}


TEXT = {"type": "string", "keep_case": True}
TEXTS = {"type": "array", "items": TEXT}
_NAMES = {"type": "array", "items": {"type": "string"}}
FLAG = {"type": "boolean"}
_MODE = _choice("read-only", "read-write")
_DENY = keys(models=_NAMES, fields=_NAMES)
_APPROVAL = keys(
    required=FLAG,
    by=_choice("approvers", "operator", "operator_first"),
    ttl_seconds=number(1, MAX_TTL_DAYS * 86400),
    apply=_choice("on_approval", "on_commit"),
    operator_may_approve=FLAG,
    ask_password=FLAG,
    secret_env=TEXT,
)
_DEFAULTABLE = {
    "mode": _MODE,
    "max_records": number(1, MAX_PAGE),
    "quota": keys(
        calls_per_minute=number(0),
        writes_per_day=number(0),
        rows_per_day=number(0),
        lookups_per_day=number(0),
        calls_at_once=number(1, 1000),
        stored_mb_per_day=number(0, 1_000_000),
        operator_calls_per_minute=number(1),
        tools=named(number(1)),
    ),
}
_RULE = keys(
    mode=_MODE,
    search=FLAG,
    read=_NAMES,
    write=_NAMES,
    create=_NAMES,
    mask=named(_choice(*STRATEGIES)),
    domain={"type": "any"},
    own=FLAG,
    archived=FLAG,
    lookup=_NAMES,
    chatter={"type": "array", "items": _choice(*CHATTER_WORDS)},
    actions=_NAMES,
    after_confirmation=_NAMES,
)
AGENT_KEYS = {
    **_DEFAULTABLE,
    "deny": _DENY,
    "approval": _APPROVAL,
    "roles": _NAMES,
    "roles_copied": _NAMES,
    "tools": _NAMES,
    "companies": TEXTS,
    "lang": TEXT,
    "timezone": TEXT,
    "approvers": TEXTS,
    "groups": TEXTS,
    "trusted_automations": TEXTS,
    "trusted_hosts": _NAMES,
    "models": named(_RULE),
}

DEFAULTS: Json = {
    "mode": "read-only",
    "max_records": 50,
    "lang": "en_US",
    "timezone": "UTC",
    "quota": {"calls_per_minute": 600, "writes_per_day": 500, "rows_per_day": 200_000},
    "approval": {
        "required": True,
        "ttl_seconds": 86400,
        "apply": "on_approval",
        "operator_may_approve": True,
        "ask_password": False,
    },
}


def file_format(agent_keys: Json) -> Json:
    top = keys(
        version=number(1, VERSION),
        defaults=keys(**_DEFAULTABLE),
        deny=_DENY,
        agents=named(keys(**agent_keys), keep_case=True),
        approval=_APPROVAL,
        audit=keys(path=TEXT),
        proposals=keys(path=TEXT),
    )
    return {**top, "required": ("agents",)}


def stated(content: Json, name: str) -> Json:
    """What a file says of one agent. The agent's own keys win over those at the top."""
    shared = {**content.get("defaults", {}), "approval": content.get("approval", {})}
    return merged(shared, content["agents"][name])


def agent_documents(content: Json, lang: str) -> dict[str, Json]:
    """Each agent's section with the defaults copied in. Denials add up."""
    documents = {}
    for name, own in content["agents"].items():
        document = merged({**DEFAULTS, "lang": lang}, stated(content, name))
        document["approval"].pop("secret_env", None)
        document["deny"] = {
            kind: sorted(
                {*content.get("deny", {}).get(kind, ()), *own.get("deny", {}).get(kind, ())}
            )
            for kind in ("models", "fields")
        }
        documents[name] = document
    return documents


def merged(base: Json, own: Json) -> Json:
    result = copy.deepcopy(base)
    for key, value in own.items():
        nested = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if nested else copy.deepcopy(value)
    return result


def ignored_keys(content: Json) -> list[str]:
    """Notices for the keys that named files and secrets outside Odoo."""
    sections = [content, *content["agents"].values()]
    found = {
        "approval.secret_env": any("secret_env" in s.get("approval", {}) for s in sections),
        "audit.path": "path" in content.get("audit", {}),
        "proposals.path": "path" in content.get("proposals", {}),
    }
    return [f"{key} is ignored: Odoo now holds this." for key, given in found.items() if given]


def differences(old: Json, new: Json, place: str = "") -> Iterator[str]:
    """What changes between two agent documents, one line for each value."""
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        if isinstance(before or after, dict):
            yield from differences(before or {}, after or {}, f"{place}{key} > ")
        elif before != after:
            yield f"{place}{key}: {_shown(before)} -> {_shown(after)}"


def _shown(value: Any) -> str:
    if value is None:
        return "(not set)"
    return value if isinstance(value, str) else compact(value)


def out_of_range(value: Any, shape: Json, path: Path = ()) -> Iterator[Problem]:
    """The numbers of a document, made in the forms, that a file could not hold."""
    if isinstance(value, dict):
        for key, item in value.items():
            inner = shape.get("properties", {}).get(key) or shape.get("values", {})
            yield from out_of_range(item, inner, (*path, key))
    elif "minimum" in shape and not shape["minimum"] <= value <= shape["maximum"]:
        bounds = {"value": value, "low": shape["minimum"], "high": shape["maximum"]}
        yield Problem(path, _lt("%(value)s is not between %(low)s and %(high)s.", **bounds))
