"""Whether a typed name stands for a stored one. Searching forgives, and this does not.

A name is a row of words, and a word is a row of pieces: runs of letters, and whole numbers. So
"15 mm" and "15mm" have the same pieces, and neither has those of "1.5mm" or "150mm".
"""

import enum
import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from . import words
from .errors import Refusal
from .text import quote

MAX_LISTED = 30
_SPACES = r"\s,;:!?()\[\]{}|\u2014\u3001\u3002\u201c\u201e\u00ab\u00bb"
_JOINTS = r"\-_/\\.*\u2010-\u2013"
_SIGNS = "+#%°\"'<>=±&"
_NUMBER = (
    r"(?:(?<![^\s(])[-.])?"  # Its minus, or the point of ".5".
    r"(?:(?<!\w)\d{1,3}(?: \d{3}(?!\d))+|\d+(?: \d+(?=/\d))?)(?:[.,/:]\d+)*"
)
_LETTER = rf"[^{_SPACES}{_JOINTS}{_SIGNS}\d]"
_PIECE = re.compile(
    rf"{_NUMBER}|{_LETTER}+|[{_SIGNS}]|(?<=[a-z\d])-(?=[\s,)]|$)|(?P<gap>[{_SPACES}])"
)
# The marks in "O'Brien" and "S.A.", and the quotes around a word, which are no inches.
_SILENT = re.compile(r"(?<=[^\W\d])'|(?<=\b[^\W\d])\.(?=[^\W\d]\b)|(?<![\d\"'])[\"']")
_ALIKE = str.maketrans(
    {"\u2019": "'", "\u2018": "'", "\u2032": "'", "\u201d": '"', "\u2033": '"', "\u2044": "/"}
    | {"\u00d7": " x ", "\u2212": "-", "\u00ad": "", "\u200b": "", "\u2122": "", "\u00ae": ""}
)
_TWO_LETTERS = str.maketrans(
    {"ä": "ae", "æ": "ae", "ö": "oe", "ø": "oe", "œ": "oe", "ü": "ue", "å": "aa"}
)
_FILLERS = frozenset({"the", "and", "&", "of", "at", "from", "bei", "chez"})
_AT = re.compile(r",|\(| (?:at|of|from|bei|chez|-) ", re.IGNORECASE)
_DIRECTIONS = frozenset({"to", ">", "zu", "auf", "nach", "vers"})
_DENY_NEXT = frozenset(
    {"no", "non", "not", "without", "anti", "ex", "excl", "excluding", "un", "sin", "sans", "sem"}
    | {"ohne", "nicht", "kein", "keine", "senza", "zonder", "niet", "nao", "bez", "без", "не"}
)
_DENY_PREVIOUS = frozenset({"free", "less", "frei", "vrij", "excluded"})
_PLURALS = (("ies", "y"), ("ves", "f"), ("ves", "fe"), ("es", ""), ("s", ""))
_SHORT_PLURALS = ("kgs", "lbs", "pcs", "hrs", "tvs")


class Fit(enum.IntEnum):
    """How well a name fits. A better fit beats any number of worse ones."""

    NONE = 0
    PART = 1
    """Whole words and whole numbers of the name."""
    ALL = 2
    """All of its words, in another order or number."""
    WHOLE = 3


@dataclass(frozen=True)
class Name:
    """What one record is called."""

    text: str
    codes: Sequence[str] = ()
    """Each counts only when it is given whole."""
    variant: str = ""
    owner: str = ""
    """A contact's company, whose name alone does not stand for the contact."""


class _Piece(NamedTuple):
    text: str
    forms: frozenset[str]
    word: int
    """The place of its word in the name."""

    @property
    def is_number(self) -> bool:
        return self.text[-1].isdigit()


def _normal(text: str) -> str:
    apart = re.sub(r"(?<=\d)(?=[\u00bc-\u00be\u2150-\u215e])", " ", text).translate(_ALIKE)
    composed = unicodedata.normalize("NFKC", apart).translate(_ALIKE).lower()
    return _SILENT.sub("", " ".join(composed.replace("\u0307", "").split()))


@functools.lru_cache(maxsize=4096)
def _forms(text: str, plurals: bool) -> frozenset[str]:
    """Two pieces are the same if they share a form."""
    if text[-1].isdigit():  # A comma before three digits may mark thousands, so it stays.
        return frozenset({re.sub(r",(?!\d{3}(?!\d))", ".", re.sub(r" (?=\d{3})", "", text))})
    spelt = {words.fold(one.casefold()) or one for one in (text, text.translate(_TWO_LETTERS))}
    singulars = (
        one.removesuffix(ending) + singular
        for one, (ending, singular) in itertools.product(spelt if plurals else (), _PLURALS)
        if one.endswith(ending) and not one.endswith("ss")
        if len(one) - len(ending) + len(singular) >= 3 or one in _SHORT_PLURALS
        if ending != "es" or one.endswith(("ses", "xes", "zes", "ches", "shes", "oes"))
    )
    return frozenset({*spelt, *singulars})


def _pieces(text: str, plurals: bool = False) -> list[_Piece]:
    found, word = [], 0
    for match in _PIECE.finditer(_normal(text)):
        if match["gap"] or match[0] == "&":
            word += 1
        else:
            found.append(_Piece(match[0], _forms(match[0], plurals), word))
    return found


def _telling(pieces: list[_Piece]) -> list[_Piece]:
    """Without words such as "the" and "at". At a name's end they may be a code, and stay."""
    sizes = {word: len(list(own)) for word, own in itertools.groupby(p.word for p in pieces)}
    return [
        piece
        for piece in pieces
        if piece.text not in _FILLERS
        or sizes[piece.word] > 1
        or piece is pieces[-1]
        or (piece is pieces[0] and piece.text != "the")
    ]


def _same(first: Sequence[_Piece], second: Sequence[_Piece]) -> bool:
    return len(first) == len(second) and all(
        a.forms & b.forms for a, b in zip(first, second, strict=True)
    )


def patterns(typed: str) -> list[str]:
    """For the database: every name that fits holds all of these, and few others do."""
    found = []
    for piece in _telling(_pieces(typed.strip().partition("\n")[0], plurals=True)):
        if piece.is_number and not re.search("[/ ]", piece.text):
            digits = max(re.findall(r"\d+", piece.text), key=len)
            found.append(f"(?:^|[^0-9]){words.spelt(digits)}(?:$|[^0-9])")
        elif piece.text[0].isalpha() and piece.text != "x":  # That may be stored as a sign.
            plain = words.fold(piece.text.casefold())
            is_plural = len(_forms(plain, plurals=True)) > 1
            stem = re.sub("(?<=..)(ie|ve|e)?s$", "", piece.text) if is_plural else piece.text
            # The stored word may be the plural, as "shelves" is of "shelf".
            found.append(f"(?:^|[^a-zA-Z]){words.spelt(re.sub('(?<=..)(y|fe?)$', '', stem))}")
    return sorted(set(found), key=lambda one: (-len(one), one))[: words.MAX_WORDS]


def fit(typed: str, name: Name, *, plurals: bool = True) -> Fit:
    """``plurals`` is for things. Ms Williams is not Ms William."""
    whole, codes = _pieces(typed), name.codes
    named = (name.text, f"{name.text} {name.variant}", f"{name.owner}, {name.text}")
    coded = [f"[{code}] {text}" for code in codes for text in named[:2]]
    if whole and any(_same(whole, _pieces(text)) for text in (*named, *codes, *coded)):
        return Fit.WHOLE
    if "\n" in typed.strip():  # A line's description has the product in its first row.
        first = fit(typed.strip().partition("\n")[0], name, plurals=plurals)
        return Fit.ALL if first is Fit.WHOLE else Fit.NONE
    own = _telling(_pieces(f"{name.text}, {name.variant}", plurals))
    after = own[-1].word + 1 if own else 0
    owner = [p._replace(word=after + p.word) for p in _telling(_pieces(name.owner))]
    held = [*own, *owner]
    for number, code in enumerate(codes, 1):  # A code is one word, with a place below zero.
        held += [piece._replace(word=-number) for piece in _pieces(code)]
    wanted = _telling(_pieces(typed, plurals))
    places = next((one for one in _placings(wanted, held) if _keeps_sense(wanted, held, one)), None)
    if not places:
        return Fit.NONE
    covered = sum(place < len(own) for place in places)
    if own and covered == len(own):
        return Fit.ALL
    borrows = any(len(own) <= place < len(own) + len(owner) for place in places)
    # "Ann Lee" is not Ann Smith of Lee Ltd, but "Ann at Lee" is.
    return Fit.NONE if borrows and not (covered and _AT.search(typed)) else Fit.PART


def _placings(wanted: list[_Piece], held: list[_Piece]) -> Iterator[list[int]]:
    """The ways to find each typed word in the name, so that no word of the name is cut."""
    starts = [n for n in range(len(held)) if not n or held[n - 1].word != held[n].word]
    ends = {*starts, len(held)}
    pending: list[list[int]] = [[]]
    for _ in range(2000):  # A name of many equal words has too many ways to try them all.
        if not pending:
            return
        places = pending.pop()
        if (done := len(places)) == len(wanted):
            if places and places[-1] + 1 in ends:
                yield places
            continue
        options = starts
        if done and (wanted[done - 1].word == wanted[done].word or places[-1] + 1 not in ends):
            options = [places[-1] + 1] if places[-1] + 1 < len(held) else []
        pending += [
            [*places, place]
            for place in reversed(options)
            if place not in places and wanted[done].forms & held[place].forms
        ]


def _keeps_sense(wanted: list[_Piece], held: list[_Piece], places: list[int]) -> bool:
    """Numbers keep their order and their units, and no word loses its "non" or its "free"."""

    def at(place: int) -> _Piece | None:
        return held[place] if 0 <= place < len(held) else None

    for place in places:
        for other, denials in ((place - 1, _DENY_NEXT), (place + 1, _DENY_PREVIOUS)):
            if other not in places and (beside := at(other)) and beside.forms & denials:
                return False
    for n, piece in enumerate(wanted):
        step = 1 if piece.forms & _DENY_NEXT else -1 if piece.forms & _DENY_PREVIOUS else 0
        if step and 0 <= n + step < len(wanted) and places[n + step] != places[n] + step:
            return False
    if any(piece.text in _DIRECTIONS for piece in wanted) and places != sorted(places):
        return False
    numbers = [n for n, piece in enumerate(wanted) if piece.is_number]
    # A code may stand before the name or after it.
    ordered = [places[n] for n in numbers if held[places[n]].word >= 0]
    if ordered != sorted(ordered):
        return False
    for n in numbers:
        has_unit = n + 1 < len(wanted) and places[n + 1] == places[n] + 1
        for step in () if has_unit else (1, -1):
            if 0 <= n + step < len(wanted) and places[n + step] != places[n] + step:
                rival = at(places[n + step] - step)
                if rival and rival.is_number and not wanted[n + step].is_number:
                    return False  # The word beside it belongs to another number: "5 x 10 kg".
    return True


def best(fits: Mapping[int, Fit]) -> list[int]:
    """Those that fit best, if any fits."""
    top = max(fits.values(), default=Fit.NONE)
    return [key for key, one in fits.items() if one and one is top]


def choose(noun: str, typed: str, names: Mapping[int, str | None], *, plurals: bool = True) -> int:
    """One of a short list, such as the stages or the units."""
    known = {key: name for key, name in names.items() if name}
    found = [key for key, name in known.items() if name.casefold() == typed.strip().casefold()]
    found = found or best({key: fit(typed, Name(known[key]), plurals=plurals) for key in known})
    if len(found) == 1:
        return found[0]
    listed = ", ".join(quote(known[key]) for key in (found or list(known))[:MAX_LISTED]) or "none"
    if found:
        raise Refusal("ambiguous", f"More than one {noun} matches: {listed}. Ask the user which.")
    raise Refusal("not_found", f"No {noun} of that name is available here. There are: {listed}.")
