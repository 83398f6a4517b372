"""Handling of text that an agent wrote: storing it, showing it, and answering its typos."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

from .sentences import Joined, _lt

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# Blank or zero-width on screen, though Unicode files them as letters, marks or symbols.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
_HIDDEN_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Co", "Cn", "Zl", "Zp", "Zs"})


def reveal(text: str) -> str:
    """Spell out invisible, control and bidirectional characters, as in ``[U+202E]``."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(f"[U+{ord(char):04X}]" if _is_hidden(char) else char for char in text)


def _is_hidden(char: str) -> bool:
    if char in " \n":
        return False
    return unicodedata.category(char) in _HIDDEN_CATEGORIES or bool(_BLANK.match(char))


def is_blank(text: str) -> bool:
    return all(char.isspace() or _is_hidden(char) for char in text)


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def quote(name: object) -> str:
    """A name from outside, safe and short enough to repeat in a message."""
    return "'" + reveal(cut(str(name), 64)) + "'"


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence naming the one of ``known`` for which this is a plausible slip, if any is."""
    spelling, typed = {other.lower(): other for other in known}, name[:64].lower()
    same = (typed, f"{typed}_id", f"{typed}_ids", f"{typed.removesuffix('s')}_ids", typed[:-1])
    nearest = [
        *(other for other in same if other in spelling),
        *difflib.get_close_matches(typed, spelling, n=1, cutoff=0.8),
        *(other for other in spelling if sorted(other) == sorted(typed)),
    ]
    return (
        Joined(" ", _lt("Did you mean '%(name)s'?", name=spelling[nearest[0]])) if nearest else ""
    )


def inert(text: str) -> str:
    """``text`` with an apostrophe before it if a spreadsheet would take it for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", "{=")) else text
