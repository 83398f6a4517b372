"""One of a short list, by the name that a person would say."""

import re
from collections.abc import Mapping

from . import words
from .errors import Refusal
from .text import quote

MAX_LISTED = 30


def choose(noun: str, typed: str, names: Mapping[int, str | None]) -> int:
    """A whole name beats a part of one. A slip chooses nothing."""
    known = {key: name for key, name in names.items() if name}
    wanted, patterns = words.fold(typed).removesuffix("s"), words.patterns(typed)
    found = [key for key, name in known.items() if words.fold(name).removesuffix("s") == wanted]
    found = found or [key for key in known if all(re.search(word, known[key]) for word in patterns)]
    if len(found) == 1:
        return found[0]
    listed = ", ".join(quote(known[key]) for key in (found or list(known))[:MAX_LISTED]) or "none"
    if found:
        raise Refusal("ambiguous", f"More than one {noun} matches: {listed}. Ask the user which.")
    raise Refusal("not_found", f"No {noun} of that name is available here. There are: {listed}.")
