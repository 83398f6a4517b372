"""Masks for free text. They go by the shape of what is written, never by a stored value."""

import base64
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from . import phone_shapes
from .escapes import Decoded
from .masks import mask

REMOVED = "…"
# How far beyond a range a value that begins in it is followed. A token can be that long.
_REACH = 8000
_MARGIN = 400  # The same for a phone with its label, on either side.
# A link that signs its reader in. Mail filters write its "=" as "-3D" or "*3D".
_TOKEN = re.compile(
    r"(?:(?:token|hash|signature)(?:=|[-*]3D)|token[\"']? ?[:=]\s{0,2}[\"']?(?=[\w-]{16}))"
    r"(?P<value>[\w.~+/-]+(?:\n[0-9a-f-]{6,}\b)?=*)",
    re.IGNORECASE | re.ASCII,
)
_LINK = re.compile(r"(?:https?(?::|-3A)|www\.)[^\s<>\"]+", re.IGNORECASE)
# Odoo also puts a token into a link's path, as for a rating or a survey.
_IN_A_PATH = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12,}", re.IGNORECASE)
_PACKED = re.compile(r"(?<==)[A-Za-z0-9+/_-]{24,}|[A-Za-z0-9_-]{24,}")
_EMAIL = re.compile(
    r"(?<![\w.+'%-])[\w.+'%-]+@[\w-]+(?:\.[\w-]+)*\.(?:[A-Za-z]{2,}|[^\W\d_]{2,})[\w-]*"
)
# Chinese and Japanese have no spaces, so their words stand right beside an address.
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_ANY_NUMBER = re.compile(r"\(?\+?\d(?:[ ()./-]{0,3}\d){6,}")


class Masks(NamedTuple):
    """``email`` and ``phone`` are strategies that need no secret, or None for no mask."""

    email: str | None = None
    phone: str | None = None
    countries: Callable[[], Sequence[str]] = tuple
    """Gives the codes of those whose national forms count. Few texts need to ask."""


class Masked(NamedTuple):
    text: str
    values: int
    """How many were masked or removed."""


def covered(
    text: str, masks: Masks, start: int = 0, end: int | None = None
) -> list[tuple[int, int, str]]:
    """The places of the values in and around a range of a text, each with what stands in for it."""
    end = len(text) if end is None else end
    decoded = Decoded(text[: end + _REACH])
    low, high = (decoded.place_of(place) for place in (start, end))
    found = _values(decoded.text, masks, max(low - _MARGIN, 0), high + _MARGIN)
    places = ((*decoded.written_span(first, last), stand_in) for first, last, stand_in in found)
    return sorted(places, key=lambda place: (place[0], -place[1]))


def masked(text: str, masks: Masks, start: int = 0, end: int | None = None) -> Masked:
    """A range of a text. A value on its edge belongs to the range in which it begins."""
    pieces, place, count = [], start, 0
    for first, last, stand_in in covered(text, masks, start, end):
        if end is not None and first >= end:
            break
        if first >= place:
            pieces += [text[place:first], stand_in]
            count += 1
        place = max(place, last)
    return Masked("".join([*pieces, text[place:end]]), count)


def without_tokens(text: str) -> str:
    return masked(text, Masks()).text


def for_audit(text: str) -> str:
    """An argument has no label or row to go by, so any long number in it counts as a phone."""
    text = Decoded(masked(text, Masks(email="email")).text).text
    return _ANY_NUMBER.sub(lambda found: mask("last4", found[0], "") or "", text)


def _values(text: str, masks: Masks, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    yield from ((*span, REMOVED) for span in _tokens(text))
    if masks.email and "@" in text:
        for found in _EMAIL.finditer(_UNSPACED.sub(" ", text)):
            yield (*found.span(), mask(masks.email, found[0], "") or "")
    if masks.phone and _ANY_NUMBER.search(text, start):
        for first, last in phone_shapes.find(text, masks.countries(), start, end):
            yield first, last, mask(masks.phone, text[first:last], "") or ""


def _tokens(text: str) -> Iterator[tuple[int, int]]:
    yield from (found.span("value") for found in _TOKEN.finditer(text))
    for link in _LINK.finditer(text):
        yield from (found.span() for found in _IN_A_PATH.finditer(text, *link.span()))
        packed = _PACKED.finditer(text, *link.span())
        yield from (found.span() for found in packed if _packs_a_token(found[0]))


def _packs_a_token(text: str) -> bool:
    """A service that counts clicks puts the true link into its own, in base 64."""
    for skipped in range(4):
        own = text[skipped : len(text) - (len(text) - skipped) % 4]
        inner = Decoded(base64.urlsafe_b64decode(own).decode("latin-1")).text
        if _TOKEN.search(inner) or _IN_A_PATH.search(inner):
            return True
    return False
