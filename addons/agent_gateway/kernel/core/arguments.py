"""Turn what a client sent into the one form that a tool's schema describes, or refuse it.

Messages name the argument and never repeat its value, which may be a guess at a masked one.
"""

import ast
import datetime
import functools
import json
import math
import re
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from .canonical import Json
from .errors import Refusal, invalid
from .text import UNSTORABLE, quote, suggest

MAX_STRUCTURE_TEXT = 100_000
MAX_NESTING = 8
MAX_NUMBER = 2**53
# What n8n adds to every call, and its model cannot remove.
_CLIENTS_OWN = frozenset({"toolCallId", "sessionId", "chatInput"})
_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,18})?")


@functools.cache
def _validator(text: str) -> Draft202012Validator:
    """Checking a schema is slow, and tools are gathered again whenever Odoo empties its caches."""
    Draft202012Validator.check_schema(schema := json.loads(text))
    return Draft202012Validator(schema)


class Arguments:
    """The normaliser and validator of one input schema."""

    def __init__(self, schema: Json) -> None:
        self.schema = schema
        self._validator = _validator(json.dumps(schema))

    def parse(self, sent: Any) -> Json:
        arguments: Json = _normalise({} if sent is None else sent, self.schema, "")
        for error in self._validator.iter_errors(arguments):
            # JSON text is published as a string and handed on parsed.
            if "contentMediaType" not in error.schema:  # type: ignore[operator]
                raise _explain(error)
        return arguments


def _normalise(value: Any, schema: Json, place: str) -> Any:
    if "contentMediaType" in schema:
        return _plain(_structure(value, place), place, MAX_NESTING)
    kind = schema["type"]
    if kind == "object":
        return _object(_structure(value, place), schema, place)
    if kind == "array":
        return _array(value, schema, place)
    if kind == "string":
        return _string(value, schema, place)
    if kind == "boolean":
        return to_boolean(value, place)
    return to_number(value, place, whole=kind == "integer")


def _object(value: Any, schema: Json, place: str) -> Json:
    if not isinstance(value, dict):
        raise invalid(f"{place or 'The arguments'} must be an object.")
    properties, result = schema["properties"], {}
    for name, item in value.items():
        if name not in properties:
            if not place and (name in _CLIENTS_OWN or (name, item) == ("action", "sendMessage")):
                continue
            raise invalid(
                f"{quote(name)} is not an argument{' of ' + place if place else ''}."
                f"{suggest(str(name), properties)} Accepted: {', '.join(properties) or 'none'}."
            )
        if _is_filler(item):
            continue
        item = _normalise(item, properties[name], f"{place}.{name}" if place else name)
        is_no_id = item == 0 and properties[name].get("minimum") == 1
        if (item != [] and not is_no_id) or name in schema.get("required", ()):
            result[name] = item
    return result


def _is_filler(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _array(value: Any, schema: Json, place: str) -> list[Any]:
    items = _structure(value, place)
    if not isinstance(items, list | tuple):
        raise invalid(f"{place} must be a list.")
    if len(items) > schema.get("maxItems", len(items)):
        raise Refusal("too_large", f"{place} takes at most {schema['maxItems']} items.")
    return [_normalise(item, schema["items"], f"{place}[{n}]") for n, item in enumerate(items)]


def _structure(value: Any, place: str) -> Any:
    """A list or object, which may have come as JSON text or in Python's spelling."""
    if not isinstance(value, str):
        return value
    if len(value) > MAX_STRUCTURE_TEXT:
        raise Refusal("too_large", f"{place} is longer than {MAX_STRUCTURE_TEXT} characters.")
    for parse in (json.loads, ast.literal_eval):
        try:
            return parse(value.strip())
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            continue
    raise invalid(f"{place or 'The arguments'} does not parse. Send a JSON list or object.")


def parse_structure(value: Any, place: str) -> Any:
    """JSON or Python text, or a real list or object, as plain JSON values."""
    return _plain(_structure(value, place), place, MAX_NESTING)


def _plain(value: Any, place: str, depth: int) -> Any:
    if depth < 0:
        raise Refusal("too_large", f"{place} is nested more than {MAX_NESTING} levels deep.")
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return to_number(value, place)
    if isinstance(value, list | tuple):
        return [_plain(item, place, depth - 1) for item in value]
    if isinstance(value, dict):
        return {to_text(key, place): _plain(item, place, depth - 1) for key, item in value.items()}
    return to_text(value, place)


def _string(value: Any, schema: Json, place: str) -> str:
    text = to_text(value, place)
    if "enum" in schema:
        return text.strip().lower()
    if schema.get("format") == "date":
        return to_date(text, place).isoformat()
    return text


def to_text(value: Any, place: str) -> str:
    if not isinstance(value, str):
        raise invalid(f"{place} must be text.")
    if UNSTORABLE.search(value):
        raise invalid(f"{place} holds a NUL or an unpaired surrogate. Remove it.")
    return value


def to_number(value: Any, place: str, *, whole: bool = False) -> int | float:
    """A finite number. Whole ones become ``int``, so that 1 and 1.0 are one request."""
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
        value = float(value) if "." in value else int(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise invalid(f"{place} must be {'an integer' if whole else 'a number'}.")
    if abs(value) > MAX_NUMBER or math.isnan(value):
        raise invalid(f"{place} must be a finite number between -2^53 and 2^53.")
    if value == int(value):
        return int(value)
    if whole:
        raise invalid(f"{place} must be an integer.")
    return float(value)


def to_boolean(value: Any, place: str) -> bool:
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    if not isinstance(value, bool):
        raise invalid(f"{place} must be true or false.")
    return value


def to_date(value: Any, place: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(to_text(value, place).strip())
    except ValueError:
        raise invalid(f"{place} must be a day, written YYYY-MM-DD.") from None


def _explain(error: ValidationError) -> Refusal:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
    place = "".join(steps).lstrip(".")
    rule: Any = error.validator_value
    if error.validator == "required":
        missing = next(name for name in rule if name not in error.instance)  # type: ignore[operator]
        return invalid(f"{place + '.' if place else ''}{missing} is required.")
    if error.validator == "enum":
        return invalid(f"{place} must be one of: {', '.join(rule)}.")
    if error.validator == "maxLength":
        return Refusal("too_large", f"{place} is longer than {rule} characters.")
    if error.validator == "minimum" and place.endswith("_id") and error.instance == 0:
        return invalid(f"{place} 0 is not an id. Search for the record first.")
    wording = {
        "minimum": f"must be at least {rule}",
        "exclusiveMinimum": f"must be more than {rule}",
        "maximum": f"must be at most {rule}",
        "minItems": "must not be empty",
    }
    return invalid(f"{place} {wording.get(str(error.validator), 'does not fit the schema')}.")
