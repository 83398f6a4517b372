"""Masks for free text. They go by the shape of what is written, never by a stored value."""

import re

from .masks import mask

# A link that signs its reader in.
_TOKEN = re.compile(r"(token|hash)=[\w.%-]+")
_EMAIL = re.compile(r"(?<![\w.+'%-])[\w.+'%-]+@[\w-]+(?:\.[\w-]+)+")
_NO_PHONE = (
    r"(?:19|20)\d\d-[01]\d-[0-3]\d(?:[ T]\d\d:\d\d(?::\d\d)?)?",
    r"[0-3]?\d[./-][0-3]?\d[./-](?:19|20)\d\d",
    r"(?<=[A-Z]/)(?:19|20)\d\d(?:/\d+)+",  # A document's number.
    r"\d+\.\d\d(?![ .-]\d)",  # An amount.
)
_PHONE = re.compile(
    rf"(?<![\d+])(?:(?:{'|'.join(_NO_PHONE)})(?![./-]?\d)"
    r"|(?P<phone>\(?\+?\d(?:[ \u00a0()./\u2010-\u2015-]{0,3}\d){6,}))"
)


def without_tokens(text: str) -> str:
    return _TOKEN.sub(r"\1=…", text)


def masked(text: str, email: str | None, phone: str | None) -> str:
    """``email`` and ``phone`` are strategies that need no secret, or None for no mask."""
    text = without_tokens(text)
    if email:
        text = _EMAIL.sub(lambda found: mask(email, found[0], "") or "", text)
    if phone:
        text = _PHONE.sub(lambda f: (f["phone"] and mask(phone, f[0], "")) or f[0], text)
    return text
