"""Refusals: the addon's, passed on as they are, and the bridge's own in the same shape."""

import json
import logging
import tomllib
import uuid
from pathlib import Path
from typing import Any

Json = dict[str, Any]

TEXTS = tomllib.loads(Path(__file__).with_name("texts.toml").read_text("utf-8"))
_PASSING = {"unknown_host", "no_connection", "server_error", "reply_lost"}


class Refusal(Exception):
    """A call that gave no result. ``body`` has error, message, retryable and call_id."""

    def __init__(self, body: Json) -> None:
        super().__init__(body["message"])
        self.body = body


def refusal(
    cause: str, url: str = "", detail: object = "", error: str = "odoo_unreachable"
) -> Refusal:
    """Make one of the bridge's own refusals, and log it: Odoo's audit may never have seen it."""
    message, call_id = TEXTS["faults"][cause].format(url=url, detail=detail), uuid.uuid4().hex
    logging.getLogger(__name__).warning("%s (call %s)", message, call_id)
    body = {"error": error, "message": message, "call_id": call_id, "cause": cause}
    return Refusal({**body, "retryable": error == "timeout" or cause in _PASSING})


def to_text(value: object) -> str:
    """Compact JSON with letters as they are, for fewer tokens. A lone surrogate stays escaped."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace").decode()
