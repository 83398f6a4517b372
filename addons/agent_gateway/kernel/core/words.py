"""What people type into a search, as patterns that forgive how a name is spelt in Odoo.

The patterns spell out every letter's cases and accents, so they mean the same in Python and in any
PostgreSQL, whatever its locale and extensions.
"""

import difflib
import functools
import itertools
import re
import unicodedata
from collections import defaultdict

MAX_WORDS = 12
MAX_GRAMS = 16
_MARKS = re.compile("[\u0300-\u036f]")
_PUNCTUATION = "-.,_'\u2019\"/():;!?&\u2013\u2014"
_SPLIT = re.compile(rf"[{_PUNCTUATION}\[\]\s]+")
_INSIDE_A_WORD = "[-._'\u2019/\u0300-\u036f]*"
_BETWEEN_PARTS = f"[{_PUNCTUATION}\\[\\] \u00a0\u0300-\u036f]*"
_END = "(?:$|[^a-zA-Z])"
# Letters that Unicode does not derive from a plain one.
_STROKED = str.maketrans("øđłħ\N{LATIN SMALL LETTER DOTLESS I}ðς", "odlhidσ")  # noqa: RUF001
_PAIRS = {"ss": "ß", "ae": "äæ", "oe": "öøœ", "ue": "ü", "aa": "å"}
_AS_PAIR = {letter: pair for pair, letters in _PAIRS.items() for letter in letters}
_UNITS = re.compile("|".join([*_PAIRS, "."]))
_CONNECTORS = frozenset(
    {"at", "of", "from", "in", "for", "the", "and", "de", "del", "en", "y", "von", "bei", "chez"}
)
_PLURALS = (("ies", ("y", "ie")), ("ves", ("f", "fe", "ve")), ("es", ("", "e")), ("s", ("",)))


@functools.lru_cache(maxsize=10_000)
def _plain(letter: str) -> str:
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", letter.lower())).translate(_STROKED)
    return bare if len(bare) == 1 else letter


def fold(text: str) -> str:
    """Without case, accents and punctuation."""
    plain = text.lower() if text.isascii() else "".join(map(_plain, _composed(text)))
    return " ".join(_SPLIT.sub(" ", plain).split())


def _composed(text: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFC", text).lower())


@functools.cache
def _spellings() -> dict[str, str]:
    found: defaultdict[str, str] = defaultdict(str)
    for letter in map(chr, itertools.chain(range(0x30, 0x2000), range(0xFF10, 0xFF5B))):
        if letter.isalnum() and _plain(letter).isalnum():
            found[_plain(letter.lower()[0])] += letter
    return dict(found)


def _letter(letter: str) -> str:
    if not letter.isalnum() and letter == letter.upper():
        return re.escape(letter)
    spellings = _spellings().get(_plain(letter), "") + letter + letter.upper()[0]
    return f"[{''.join(dict.fromkeys(spellings))}]"


def _unit(unit: str) -> str:
    """A letter, or two that another spelling has as one, as in Mueller and Müller."""
    pair = _AS_PAIR.get(unit, unit)
    if len(pair) == 1:
        return _letter(unit)
    joined = _PAIRS[pair] + "".join(letter.upper() for letter in _PAIRS[pair] if letter != "ß")
    single = _letter(unit) if len(unit) == 1 else f"[{joined}]"
    return f"(?:{_letter(pair[0])}{_INSIDE_A_WORD}{_letter(pair[1])}|{single})"


def spelt(part: str) -> str:
    units = _UNITS.findall(part)
    gaps = (
        _BETWEEN_PARTS if before[-1].isdigit() or after[0].isdigit() else _INSIDE_A_WORD
        for before, after in itertools.pairwise(units)
    )
    return "".join(gap + _unit(unit) for gap, unit in zip(["", *gaps], units, strict=False))


def _inflected(part: str) -> str:
    """What was typed anywhere in a word, or its singular or plural at the end of one."""
    if len(part) < 4 or not part.isalpha():
        return spelt(part)
    for ending, singulars in _PLURALS:
        if part.endswith(ending) and len(part) - len(ending) >= 3 and not part.endswith("ss"):
            others = "|".join(f"{spelt(singular)}{_END}" for singular in singulars)
            return f"{spelt(part.removesuffix(ending))}{_INSIDE_A_WORD}(?:{spelt(ending)}|{others})"
    plural = {"y": "ies", "f": "ves"}.get(part[-1])
    if not plural:
        return spelt(part)
    return f"{spelt(part[:-1])}{_INSIDE_A_WORD}(?:{spelt(part[-1])}|{spelt(plural)})"


def _typed(query: str) -> list[str]:
    words = [word for word in re.split(r"[\s,;]+", _composed(query)) if _SPLIT.sub("", word)]
    return [word for word in words if word not in _CONNECTORS] or words


def patterns(query: str) -> list[str]:
    """One for each word, the most telling first. A record has to match them all."""
    words = _typed(query)
    if not words:
        return [re.escape(query.strip())]
    if len(words) > MAX_WORDS:
        words = [_composed(query)]
    parts = (list(filter(None, _SPLIT.split(word))) for word in dict.fromkeys(words))
    return [
        _BETWEEN_PARTS.join([*map(spelt, own[:-1]), _inflected(own[-1])])
        for own in sorted(parts, key=lambda own: -len("".join(own)))
    ]


def grams(query: str) -> list[str]:
    """Short pieces, many of which a misspelt name still has."""
    text = fold(" ".join(_typed(query)))
    size = 2 if len(text) <= 8 else 3
    found = list(dict.fromkeys(text[n : n + size] for n in range(len(text) - size + 1)))
    return found[:: len(found) // MAX_GRAMS + 1]


def _ratio(first: str, second: str) -> float:
    return difflib.SequenceMatcher(None, first, second, autojunk=False).ratio()


def likeness(query: str, text: str) -> float:
    """From 0 to 1: how nearly a text holds the words of a query."""
    wanted, held = fold(" ".join(_typed(query))).split(), fold(text[:200]).split()
    if not (wanted and held):
        return 0
    found = sum(len(word) * max(_ratio(word, other) for other in held) for word in wanted)
    return max(found / len("".join(wanted)), _ratio("".join(wanted), "".join(held)))
