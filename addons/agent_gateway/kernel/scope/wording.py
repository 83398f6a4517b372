"""The fixed wording of a business rule's error: the text in its source code, without any value.

Nothing of the sentence itself is passed on. It only picks one of the texts that the raising code
holds, so a value in it, hidden or not, reformatted or not, has no way into the result.
"""

import ast
import functools
import linecache
import re
import traceback
from collections.abc import Iterator
from types import CodeType, FrameType

from odoo.tools.translate import code_translations

GAP = "…"
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-+0#]?\d*(?:\.\d+)?[sdrifg]|\{[\w.]*(?:[!:][^{}]*)?\}")
_FEWEST_LETTERS = 3
_FEWEST_LETTERS_INSIDE = 10


def fixed(error: Exception, sentence: str, lang: str) -> str | None:
    """The text that the sentence begins with, or else the longest that it holds."""
    *_, (frame, _line) = traceback.walk_tb(error.__traceback__)
    found = []
    for text in _texts(frame, lang):
        pieces = [piece.replace("%%", "%") for piece in _PLACEHOLDER.split(text.strip())]
        letters = sum(map(str.isalpha, "".join(pieces)))
        leads = bool(pieces[0]) and sentence.lstrip().startswith(pieces[0])
        if letters >= (_FEWEST_LETTERS if leads else _FEWEST_LETTERS_INSIDE) and _holds(
            sentence, pieces
        ):
            found.append((leads, letters, GAP.join(pieces)))
    return max(found)[-1] if found else None


def _holds(sentence: str, pieces: list[str]) -> bool:
    position = 0
    for piece in pieces:
        if (position := sentence.find(piece, position)) < 0:
            return False
        position += len(piece)
    return True


def _texts(frame: FrameType, lang: str) -> set[str]:
    """A helper may have built the sentence, so the whole file counts. An automation has none."""
    # A word or two from elsewhere in it could be a value, such as the label of a hidden state.
    phrases = (text for text in _in_file(frame.f_code.co_filename) if len(text.split()) > 2)
    texts = {*phrases, *_in_code(frame.f_code)}
    if addon := re.match(r"odoo\.addons\.(\w+)", str(frame.f_globals.get("__name__"))):
        translated = code_translations.get_python_translations(addon[1], lang)
        texts |= {translated.get(text) or text for text in texts}
    return texts


@functools.lru_cache(maxsize=32)
def _in_file(path: str) -> frozenset[str]:
    texts = set()
    for node in ast.walk(ast.parse("".join(linecache.getlines(path)))):
        if isinstance(node, ast.JoinedStr):
            parts = (p.value if isinstance(p, ast.Constant) else "{}" for p in node.values)
            texts.add("".join(map(str, parts)))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            texts.add(node.value)
    return frozenset(texts)


def _in_code(code: CodeType) -> Iterator[str]:
    return (constant for constant in code.co_consts if isinstance(constant, str))
