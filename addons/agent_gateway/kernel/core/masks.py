"""The five ways to hide a value."""

import re
from typing import Any

from .canonical import keyed

REDACTED = "***"
STRATEGIES = ("email", "last4", "initials", "hash", "redact")
# The other strategies keep a part of the value, which has a meaning for text only.
ANY_TYPE = ("hash", "redact")

ADDRESS = re.compile(r"""[^\s<>"(),;@]{0,254}@[^\s<>"(),;.]+\.[^\s<>"(),;]*""")
_PLAIN_ADDRESS = re.compile(r"([^\s@<>]+)@([\w.-]+)")


def mask(strategy: str, value: Any, secret: str) -> str | None:
    """Hide a value. An empty one stays null, except under ``redact``, which tells nothing."""
    if strategy == "redact":
        return REDACTED
    if value is None or value == "":
        return None
    if strategy == "hash":
        return "#" + keyed(secret, "mask", value)[:16]
    return {"email": _email, "last4": _last4, "initials": initials}[strategy](str(value))


def _email(text: str) -> str:
    match = _PLAIN_ADDRESS.fullmatch(text.strip())
    if not match:
        return REDACTED
    local, domain = match.groups()
    return f"{local[0] if len(local) > 1 else ''}{REDACTED}@{domain}"


def _last4(text: str) -> str:
    characters = "".join(filter(str.isalnum, text))
    return REDACTED + characters[-4:] if len(characters) > 4 else REDACTED


def initials(text: str) -> str:
    return " ".join(word[0].upper() + "." for word in text.split()[:8]) or REDACTED
