"""From what a person fills in on Try a Tool to the arguments that an agent would send."""

from collections.abc import Iterator

from ..kernel.core.canonical import Json
from ..kernel.declarations.tool import Tool
from ..kernel.orm.types import LIST_TYPES, Env, Field, Records

# The form has a picker or a table for each of these, and a rehearsal needs no key.
OWN_WIDGETS = ("model", "domain", "values", "lines", "idempotency_key")


def rows(env: Env, tool: Tool) -> Iterator[Json]:
    """One for each other argument. What the agent is told of it is only in English."""
    schema, is_english = tool.arguments.schema, (env.lang or "en").startswith("en")
    for name, own in schema["properties"].items():
        if name not in OWN_WIDGETS:
            needed = [env._("required")] if name in schema.get("required", ()) else []
            note = own.get("description", "") if is_english else ""
            yield {"name": name, "hint": f"{', '.join([_kind(env, own), *needed])}. {note}".strip()}


def _kind(env: Env, schema: Json) -> str:
    if "enum" in schema:
        return " | ".join(schema["enum"])
    if _is_flat_list(schema):
        return str(env._("%s, or several with commas", _kind(env, schema["items"])))
    kinds = {
        "string": env._("text"),
        "integer": env._("whole number"),
        "number": env._("number"),
        "boolean": env._("true or false"),
        "date": env._("day, as in 2027-03-31"),
    }
    kind = None if "contentMediaType" in schema else schema.get("format", schema["type"])
    return str(kinds.get(kind or "", "JSON"))


def _is_flat_list(schema: Json) -> bool:
    return bool(schema["type"] == "array" and schema["items"]["type"] != "object")


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def arguments(trial: Records, tool: Tool) -> Json:
    """Numbers stay as typed, since the gateway takes them as text from agents too."""
    offered = tool.arguments.schema["properties"]
    given: Json = {
        row.name: _items(row.value) if _is_flat_list(offered[row.name]) else row.value
        for row in trial.argument_ids
        if row.value and row.name in offered
    }
    fields = trial.env[trial.model]._fields if trial.model in trial.env else {}
    own = {
        "model": trial.model,
        "domain": trial.domain,
        "values": {
            r.field: _value(fields.get(r.field), r.value) for r in trial.value_ids if r.field
        },
        "lines": [_line(row) for row in trial.line_ids],
        "idempotency_key": "rehearsal",
    }
    return {**{name: value for name, value in own.items() if value and name in offered}, **given}


def _value(field: Field | None, typed: str) -> object:
    return _items(typed or "") if field and field.type in LIST_TYPES else typed or None


def _line(row: Records) -> Json:
    discount = {"discount": row.discount} if row.discount else {}
    return {"product": row.name or None, "quantity": row.quantity, **discount}
