"""A text as it reads once its escapes are decoded, with the way back to what was written."""

import bisect
import html
import re
import unicodedata
from urllib.parse import unquote

_LAYERS = 6  # A link that is quoted in a link has its escapes escaped.
_ESCAPE = re.compile(
    r"(?:%[0-9a-fA-F]{2})+|&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-z]{2,8});|\\u00[0-9a-fA-F]{2}"
    r"|(?<=[a-z])=3D|=\r?\n(?!\n)|\\(?=/)|[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
_PLAIN = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # The full-width forms.
    **dict.fromkeys((0xA0, 0x3000, 0x202F, 0x205F, *range(0x2000, 0x200B)), ord(" ")),
    **dict.fromkeys((0x2212, *range(0x2010, 0x2016)), ord("-")),
    **{c: 48 + unicodedata.decimal(chr(c)) for c in range(0x660, 0x1000) if chr(c).isdecimal()},
}


def _decoded(escape: str) -> str:
    if escape[0] == "%":
        return unquote(escape)
    if escape[0] == "&":
        return html.unescape(escape)
    if escape.startswith("\\u"):
        return chr(int(escape[2:], 16))
    return "=" if escape == "=3D" else ""


class Decoded:
    """``text`` has plain digits, spaces and dashes too."""

    def __init__(self, written: str) -> None:
        # For each layer, where each escape began and ended: when decoded, and before that.
        self._layers: list[list[tuple[int, int, int, int]]] = []
        for _ in range(_LAYERS):
            layer, pieces, last, length = [], [], 0, 0
            for found in _ESCAPE.finditer(written):
                if (plain := _decoded(found[0])) != found[0]:
                    length += found.start() - last
                    layer.append((length, length + len(plain), *found.span()))
                    pieces += [written[last : found.start()], plain]
                    length, last = length + len(plain), found.end()
            if not layer:
                break
            self._layers.append(layer)
            written = "".join([*pieces, written[last:]])
        self.text = written.translate(_PLAIN)

    def written_span(self, start: int, end: int) -> tuple[int, int]:
        """Where a part of ``text`` came from. An escape is never cut."""
        for layer in reversed(self._layers):
            start, end = _source(layer, start)[0], _source(layer, end - 1)[1]
        return start, end

    def place_of(self, written: int) -> int:
        """About where a place in what was written lies in ``text``."""
        for layer in self._layers:
            if before := bisect.bisect_right(layer, written, key=lambda escape: escape[3]):
                _, end, _, written_end = layer[before - 1]
                written += end - written_end
        return written


def _source(layer: list[tuple[int, int, int, int]], place: int) -> tuple[int, int]:
    if not (before := bisect.bisect_right(layer, place, key=lambda escape: escape[0])):
        return place, place + 1
    _, end, written_start, written_end = layer[before - 1]
    if place < end:
        return written_start, written_end
    return place - end + written_end, place - end + written_end + 1
