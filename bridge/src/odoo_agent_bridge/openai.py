"""Tools as strict function definitions for OpenAI's Responses API."""

from .refusals import Json

# Strict mode does not take these. The addon still applies them.
_UNSUPPORTED = {"contentMediaType", "default", "minLength", "maxLength", "uniqueItems"}


def as_function(tool: Json) -> Json:
    """One MCP tool as one function."""
    named = {"type": "function", "name": tool["name"], "description": tool["description"]}
    return {**named, "parameters": _strict(tool["inputSchema"]), "strict": True}


def _strict(schema: Json, *, optional: bool = False) -> Json:
    """Every property is required, and an optional one nullable: the addon reads null as absent."""
    strict = {word: value for word, value in schema.items() if word not in _UNSUPPORTED}
    if "properties" in schema:
        strict["properties"] = {
            name: _strict(part, optional=name not in schema.get("required", ()))
            for name, part in schema["properties"].items()
        }
        strict.update(required=list(schema["properties"]), additionalProperties=False)
    if "items" in schema:
        strict["items"] = _strict(schema["items"])
    if optional:
        strict["type"] = [schema["type"], "null"]
        if "enum" in schema:
            strict["enum"] = [*schema["enum"], None]
    return strict
