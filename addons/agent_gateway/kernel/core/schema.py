"""Builders for tool schemas. Input schemas made with them are accepted by every MCP client."""

from .canonical import Json

MAX_ID = 2**31 - 1
_IN_ANY_RESULT = {
    "chosen": {"type": "array"},
    "masked_values": {"type": "integer"},
    "labels": {"type": "object"},
    "view": {"type": "string"},
    "notes": {"type": "array"},
    "company": {"type": "object"},
}


def arguments(required: Json | None = None, optional: Json | None = None) -> Json:
    """A closed object."""
    schema: Json = {
        "type": "object",
        "properties": {**(required or {}), **(optional or {})},
        "additionalProperties": False,
    }
    if required:
        schema["required"] = list(required)
    return schema


def _typed(kind: str, description: str, **keywords: object) -> Json:
    return {"type": kind, **({"description": description} if description else {}), **keywords}


def text(description: str = "", *, max_length: int = 200) -> Json:
    return _typed("string", description, maxLength=max_length)


def choice(*values: str, description: str = "") -> Json:
    return _typed("string", description, enum=list(values))


def day(description: str = "") -> Json:
    """A calendar day; the tool receives it as ``YYYY-MM-DD``."""
    return _typed("string", description, format="date")


def flag(description: str = "") -> Json:
    return _typed("boolean", description)


def json_text(description: str) -> Json:
    """A list or object that no portable schema describes; the tool receives it parsed."""
    return _typed("string", description, contentMediaType="application/json")


def record_id(description: str = "") -> Json:
    return _typed("integer", description, minimum=1, maximum=MAX_ID)


def integer(description: str = "", **bounds: int) -> Json:
    return _typed("integer", description, **bounds)


def number(description: str = "", **bounds: float) -> Json:
    return _typed("number", description, **bounds)


def array(items: Json, description: str = "", *, max_items: int) -> Json:
    return _typed("array", description, items=items, minItems=1, maxItems=max_items)


def brief(schema: Json) -> Json:
    """Without the bounds that no ordinary call comes near. They cost a model's context on every
    turn, and a call beyond one is refused with its figure."""
    kept = {
        word: value
        for word, value in schema.items()
        if word not in ("minimum", "minItems", "maxLength", "contentMediaType")
        and not (word in ("maximum", "maxItems") and value >= 10)
    }
    if "items" in schema:
        kept["items"] = brief(schema["items"])
    if "properties" in schema:
        kept["properties"] = {name: brief(own) for name, own in schema["properties"].items()}
    return kept


def result(**properties: Json) -> Json:
    """An output schema. Clients validate every reply against it, so it stays shallow."""
    return {"type": "object", "properties": {**_IN_ANY_RESULT, **properties}}


def page(name: str, description: str, **properties: Json) -> Json:
    """The output schema of a list."""
    rows = {name: _typed("array", description)}
    counts = {"returned": {"type": "integer"}, "has_more": {"type": "boolean"}}
    link = {"list_url": _typed("string", "opens these in Odoo, where the user can act on them")}
    return {**result(**rows, **counts, **link, **properties), "required": [name, *counts]}


def found(name: str, description: str, **properties: Json) -> Json:
    """The output schema of a search by text."""
    near = _typed("array", "near matches, if nothing matches; ask the user before you use one")
    masked = _typed("array", "masked fields, which could hold a match")
    return page(name, description, did_you_mean=near, not_searched=masked, **properties)


PAGING = {"limit": integer(minimum=1), "offset": integer(minimum=0, maximum=1_000_000)}
PERIOD = {"date_from": day(), "date_to": day()}
IDEMPOTENCY_KEY = text()
