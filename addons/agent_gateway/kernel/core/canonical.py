"""One spelling for each JSON value, so that equal values have equal hashes."""

import hashlib
import hmac
import json
from typing import Any

Json = dict[str, Any]

canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False).encode
compact = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def keyed(secret: str, purpose: str, value: Any) -> str:
    """An HMAC of a value. The purpose keeps one use's output from being valid in another."""
    return hmac.new(secret.encode(), canonical([purpose, value]).encode(), "sha256").hexdigest()
