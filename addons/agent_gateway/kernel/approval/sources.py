"""Where a proposal may have come from: the outside text that its key read shortly before.

It is for the approver alone. Which values matched would tell the agent of text that was masked.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TypedDict

from odoo.tools import html2plaintext

from ..core import phones
from ..core.canonical import Json
from ..core.passages import Passage
from ..orm.types import Env, Records
from ..scope import readings

MAX_COMPARED = 200
MAX_TEXT = 50_000
# A mail address, a link or an account number counts by itself within a longer value.
_DETAIL = re.compile(r"[\w.+-]{1,64}@[\w.-]+|https?://\S+|\d[\d ().-]{6,40}\d")
_NO_VALUES = re.compile(r"(.*_)?ids?|model|op|ref|action|add|remove|idempotency_key")


class Source(TypedDict):
    model: str
    id: int
    values: list[Any]
    """Those of the proposal that appear in it."""


def find(env: Env, key_id: int, payload: Json) -> list[Source]:
    """The latest first."""
    texts: dict[tuple[str, int], set[str]] = {}
    for reading in readings.recent(env, key_id):
        for record_id in reading.res_ids.split(","):
            texts.setdefault((reading.model, int(record_id)), set()).add(reading.text or "")
    if not texts:
        return []
    compared = list(texts)[:MAX_COMPARED]
    # sudo: the key has read these messages, and only the fact of a match is kept.
    messages = env["mail.message"].sudo().browse(i for m, i in compared if m == "mail.message")
    for message in messages.exists():
        body = html2plaintext((message.body or "")[: 10 * MAX_TEXT])[:MAX_TEXT]
        texts["mail.message", message.id].add(f"{message.subject or ''}\n{body}")
    values = list(dict.fromkeys(_values(payload)))
    found = {key: Passage("\n".join(texts[key])).holds for key in compared}
    return [
        Source(model=key[0], id=key[1], values=list(filter(found[key], values)))
        if key in found
        else Source(model=key[0], id=key[1], values=[])
        for key in texts
    ]


def _values(request: Any, *, are_fields: bool = False) -> Iterator[str | float]:
    """What the agent chose, less ids, names of things and figures too common to mean anything."""
    if isinstance(request, dict):
        for key, value in request.items():
            is_field = are_fields and not key.endswith(("_id", "_ids"))
            if is_field or not _NO_VALUES.fullmatch(key):
                yield from _values(value, are_fields=key == "values")
    elif isinstance(request, list):
        for item in request:
            yield from _values(item)
    elif isinstance(request, str):
        yield request
        yield from () if phones.is_number(request) else _DETAIL.findall(request)
    elif isinstance(request, int | float) and request not in (0, 1):
        yield request


def of(proposal: Records) -> list[Source]:
    found: list[Source] = json.loads(proposal._gateway_sudo().sources or "[]")
    return found
