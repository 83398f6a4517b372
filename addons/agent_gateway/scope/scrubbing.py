"""A business rule's own sentence, less the values that the agent may not see.

Whatever a sentence quotes was read in this transaction, and so is in the cache.
"""

import re
from collections.abc import Iterator
from typing import Any

from .. import compat
from ..core.masks import ADDRESS, REDACTED
from ..orm.types import TEXT_TYPES, TIME_TYPES
from .access import Access

_ALWAYS_SEARCHED = ("res.partner", "res.partner.bank")
_LONG_NUMBER = re.compile(r"\+?\d(?:[ ()-]{0,2}\d){8,}")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_SHORTEST_SECRET = 4


def without_hidden_values(call: Access, sentence: str) -> str:
    hidden = set(_hidden_values(call))
    numbers = {abs(value) for value in hidden if isinstance(value, int | float)}
    texts = {str(value) for value in hidden if not isinstance(value, int | float)}
    for text in sorted(texts, key=len, reverse=True):
        if len(text) >= _SHORTEST_SECRET:
            sentence = sentence.replace(text, REDACTED)
    # Addresses and long numbers may have been reformatted on their way into the sentence.
    sentence = _LONG_NUMBER.sub(REDACTED, ADDRESS.sub(REDACTED, sentence))
    return _NUMBER.sub(lambda found: REDACTED if _spells(found[0], numbers) else found[0], sentence)


def _hidden_values(call: Access) -> Iterator[Any]:
    policy = call.policy
    for model in {*(grant.model for grant in policy.all_grants), *_ALWAYS_SEARCHED}:
        grants = [grant for grant in policy.all_grants if grant.model == model]
        clear = {name for grant in grants for name in grant.read if name not in grant.masks}
        masked = {name for grant in grants for name in grant.hidden}
        visible, cached = set(), set()
        for name, field in call.env[model]._fields.items():
            # Unless the policy names them, whole numbers are mostly ids, counts and positions.
            counts = field.type in ("integer", *TIME_TYPES) and name in masked
            if counts or field.type in (*TEXT_TYPES, "float", "monetary"):
                for record_id, value in compat.cached_values(call.env, field):
                    cached.add(value)
                    own = record_id in call.seen[model] or not isinstance(value, str)
                    if name in clear and own:
                        visible.add(value)
        yield from cached - visible


def _spells(written: str, numbers: set[float]) -> bool:
    """Whether digits are one of the numbers, with either decimal mark and rounded or not."""
    for mark, separator in (".,", ",."):
        whole, _, decimals = written.replace(separator, "").partition(mark)
        if mark not in decimals:
            value = float(f"{whole}.{decimals}")
            if any((round(n, len(decimals)) if decimals else n) == value for n in numbers):
                return True
    return False
