"""A PDF's pages as rows of text, from top to bottom, with a tab at each wide gap.

PDFium gives each character with its place. Its own text follows the order of drawing, in which a
table may come column by column, or backwards.
"""

import ctypes
import itertools
import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2
from pypdfium2 import raw

from ..core.markup import hidden
from .common import Lines, Unreadable

_LONGEST_SIDE = 900  # Pixels of the picture that tells what a person sees.
_LEAST_CONTRAST = 16  # Of 255 shades of grey.
_SMALLEST = 2  # Points.
_TALLEST_FIELD = 24  # A taller one has several lines, and belongs to the row of its first.
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_SPACE, _COLUMN = 0.15, 0.7  # Gaps, in heights of the text.


@dataclass
class _Word:
    """Its box is turned so that the word runs from left to right, with y upwards."""

    text: str
    left: float
    bottom: float
    right: float
    top: float
    turns: int
    first: int
    last: int
    """The indexes of its characters in the page."""
    is_hidden: bool = False

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def read(data: bytes) -> Lines:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("This PDF is encrypted, and needs a password.") from None
        raise
    document.init_forms()
    has_text = False
    for number in range(len(document)):
        lines = list(_lines(document[number]))
        has_text = has_text or bool(lines)
        yield f"[Page {number + 1}]" if lines else f"[Page {number + 1} has no text]"
        yield from lines
    if not has_text:
        raise Unreadable("This PDF has no text. It is probably a scan.")


def _lines(page: Any) -> Lines:
    characters = page.get_textpage()
    words = list(_words(characters))
    if words:
        picture = _Picture(page)
        for word in words:
            word.is_hidden = word.height < _SMALLEST or not picture.shows(characters, word)
    words += _entries(page)
    # Text that runs another way, as in a margin, follows the rest. Hidden text has rows of its own.
    for turns, _ in Counter(word.turns for word in words).most_common():
        own = [word for word in words if word.turns == turns]
        shown, unseen = (_rows([w for w in own if w.is_hidden is h]) for h in (False, True))
        for row in sorted([*shown, *unseen], key=lambda row: -row[0].middle):
            yield hidden(_joined(row)) if row[0].is_hidden else _joined(row)
    page.close()


def _words(characters: Any) -> Iterator[_Word]:
    word: _Word | None = None
    for index in range(characters.count_chars()):
        code = raw.FPDFText_GetUnicode(characters, index)
        letter = "-" if code == 2 else chr(code)  # PDFium's mark for a hyphen that ends a line.
        if letter.isspace() or letter < " ":
            if word:
                yield word
            word = None
            continue
        turns = round(raw.FPDFText_GetCharAngle(characters, index) / (math.pi / 2)) % 4
        left, bottom, right, top = characters.get_charbox(index, loose=True)
        for _ in range(turns):
            left, bottom, right, top = -top, left, -bottom, right
        new = _Word(letter, left, bottom, right, top, turns, index, index)
        if word and _continues(word, new):
            word.text, word.last = word.text + letter, index
            word.left, word.right = min(word.left, left), max(word.right, right)
            continue
        if word:
            yield word
        word = new
    if word:
        yield word


def _entries(page: Any) -> Iterator[_Word]:
    """The values in a form, and comments typed on the page, each as a word in its box."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        if (text := " ".join(_entry(page, note).split())) and raw.FPDFAnnot_GetRect(note, box):
            bottom, top = sorted((box.bottom, box.top))
            is_unseen = raw.FPDFAnnot_GetFlags(note) & _UNSEEN or top - bottom < _SMALLEST
            bottom = max(bottom, top - _TALLEST_FIELD)
            yield _Word(text, box.left, bottom, box.right, top, 0, 0, 0, bool(is_unseen))
        raw.FPDFPage_CloseAnnot(note)


def _entry(page: Any, note: Any) -> str:
    kind, form = raw.FPDFAnnot_GetSubtype(note), page.pdf.formenv
    if kind in (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_TEXT):
        text = _string(raw.FPDFAnnot_GetStringValue, note, b"Contents")
        return text and f"[comment: {text}]"
    if kind != raw.FPDF_ANNOT_WIDGET:
        return ""
    if not form:  # Merging files can drop a form and keep its fields.
        return _string(raw.FPDFAnnot_GetStringValue, note, b"V")
    if raw.FPDFAnnot_GetFormFieldType(form, note) in _TICKED:
        return "[x]" if raw.FPDFAnnot_IsChecked(form, note) else "[ ]"
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, note)


def _string(function: Callable[..., int], *arguments: Any) -> str:
    """PDFium first tells a text's size, and then fills a buffer with it."""
    buffer = ctypes.create_string_buffer(size := function(*arguments, None, 0))
    function(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")


def _continues(word: _Word, letter: _Word) -> bool:
    gap = letter.left - word.right
    if unicodedata.bidirectional(letter.text) in ("R", "AL"):
        gap = min(gap, word.left - letter.right, key=abs)
    is_level = abs(word.middle - letter.middle) < 0.2 * word.height
    # The letters of a ligature share one box.
    return is_level and word.turns == letter.turns and -word.height < gap < _SPACE * word.height


class _Picture:
    """The page as a person sees it, in shades of grey."""

    def __init__(self, page: Any) -> None:
        bitmap = page.render(scale=_LONGEST_SIDE / max(page.get_size()), grayscale=True)
        self.image, self.places = bitmap.to_pil(), bitmap.get_posconv(page)

    def shows(self, characters: Any, word: _Word) -> bool:
        """Not if it is off the page, covered, drawn without ink, or in its background's colour."""
        drawn = raw.FPDFText_GetTextObject(characters, word.first)
        mode = raw.FPDFTextObj_GetTextRenderMode(drawn)
        if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            return False
        ends = [characters.get_charbox(index, loose=True) for index in (word.first, word.last)]
        xs, ys = zip(
            *(self.places.to_bitmap(*b[n : n + 2]) for b in ends for n in (0, 2)), strict=True
        )
        left, right = max(min(xs), 0), min(max(xs) + 1, self.image.width)
        top, bottom = max(min(ys), 0), min(max(ys) + 1, self.image.height)
        if left >= right or top >= bottom:
            return False
        area = self.image.crop((left, top, right, bottom))
        darkest, lightest = area.getextrema()
        # A server may lack the font for another script, and would then draw nothing.
        is_drawn = word.text.isascii() or raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(drawn))
        if is_drawn and lightest - darkest < _LEAST_CONTRAST:
            return False
        colour = [ctypes.c_uint() for _ in "RGBA"]
        if mode != raw.FPDF_TEXTRENDERMODE_FILL or not raw.FPDFText_GetFillColor(
            characters, word.first, *colour
        ):
            return True
        red, green, blue, opacity = (part.value for part in colour)
        _, background = max(area.getcolors())
        ink = 0.3 * red + 0.59 * green + 0.11 * blue
        # In large bold type the ink itself may be the commonest shade, so the edge has a say too.
        edge = area.getpixel((0, 0))
        return max(abs(ink - background), abs(ink - edge)) * opacity / 255 >= _LEAST_CONTRAST


def _rows(words: list[_Word]) -> list[list[_Word]]:
    rows: list[list[_Word]] = []
    for word in sorted(words, key=lambda word: -word.middle):
        first = rows[-1][0] if rows else None
        if first and first.middle - word.middle <= 0.4 * min(first.height, word.height):
            rows[-1].append(word)
        else:
            rows.append([word])
    return [sorted(row, key=lambda word: word.left) for row in rows]


def _joined(row: list[_Word]) -> str:
    cells = [[row[0]]]
    for before, word in itertools.pairwise(row):
        if word.text == before.text and word.left - before.left < 0.1 * word.height:
            continue  # Some programs make bold type by drawing a word twice.
        if word.left - before.right > _COLUMN * min(before.height, word.height):
            cells.append([])
        cells[-1].append(word)
    return "\t".join(map(_cell, cells))


def _cell(words: list[_Word]) -> str:
    """Hebrew and Arabic are read from the right. PDFium has turned each word round already."""
    directions = Counter(map(unicodedata.bidirectional, "".join(word.text for word in words)))
    if directions["R"] + directions["AL"] > directions["L"]:
        return " ".join(word.text for word in reversed(words))
    text = words[0].text
    for before, word in itertools.pairwise(words):
        # A word that is drawn in two parts stays one. Two numbers never join.
        touches = abs(word.left - before.right) < 0.05 * word.height
        is_one = touches and not (text[-1].isdigit() and word.text[0].isdigit())
        text += word.text if is_one else f" {word.text}"
    return text
