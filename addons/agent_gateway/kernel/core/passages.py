"""Whether a value appears in a text, however either is spaced, cased or punctuated."""

import re
import unicodedata
from functools import cached_property

from . import phones

_NUMBER = re.compile(r"\d+(?:[.,'\u2019]\d+)*")
_LONG_ENOUGH = 8
"""From this many letters and digits on, a match inside other words is no accident."""


def _words(text: str) -> list[str]:
    visible = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return re.findall(r"[^\W_]+", "".join(visible).casefold())


class Passage:
    def __init__(self, text: str) -> None:
        self._text, words = text, _words(text)
        self._spaced, self._squeezed = f" {' '.join(words)} ", "".join(words)

    @cached_property
    def _numbers(self) -> set[float]:
        """Each figure, read with either sign as its decimal point."""
        found = set()
        for figure in _NUMBER.findall(self._text):
            for point in ".,":
                plain = re.sub(rf"[^\d{point}]", "", figure).replace(",", ".")
                if plain.count(".") <= 1:
                    found.add(float(plain))
        return found

    def holds(self, value: str | float) -> bool:
        if not isinstance(value, str):
            return abs(value) in self._numbers
        words = _words(value)
        squeezed = "".join(words)
        if phones.is_number(value):  # It may stand with or without its country code.
            squeezed = squeezed[-_LONG_ENOUGH:]
        # Some scripts have no spaces between their words.
        if len(squeezed) >= _LONG_ENOUGH or any(map(_is_wide, squeezed)):
            return squeezed in self._squeezed
        return bool(words) and f" {' '.join(words)} " in self._spaced


def _is_wide(char: str) -> bool:
    return unicodedata.east_asian_width(char) == "W"
