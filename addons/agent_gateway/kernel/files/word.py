"""A Word document in reading order: headers, paragraphs, tables, text boxes and notes."""

import io
import itertools
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from ..core.markup import hidden
from .common import Lines, row

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_GONE = (qn("w:del"), qn("w:moveFrom"), _FALLBACK)  # A fallback repeats its text box.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_SMALLEST = 4  # Half points.


def usual_format(data: bytes) -> io.BytesIO:
    """The strict format of Word and Excel differs in its namespaces, which the libraries lack."""
    source = zipfile.ZipFile(io.BytesIO(data))
    if "_rels/.rels" not in source.namelist() or not _STRICT.search(source.read("_rels/.rels")):
        return io.BytesIO(data)
    with zipfile.ZipFile(converted := io.BytesIO(), "w") as target:
        for name in source.namelist():
            usual = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", source.read(name))
            target.writestr(name, usual)
    return converted


def read(data: bytes) -> Lines:
    document = docx.Document(usual_format(data))  # type: ignore[arg-type]
    reader = _Reader(document)
    yield from reader.related(RELATIONSHIP_TYPE.HEADER, "Header")
    yield from reader.blocks(document.element.body)
    yield from reader.related(RELATIONSHIP_TYPE.FOOTNOTES, "Footnotes")
    yield from reader.related(RELATIONSHIP_TYPE.ENDNOTES, "Endnotes")
    yield from reader.related(RELATIONSHIP_TYPE.FOOTER, "Footer")
    yield from reader.related(RELATIONSHIP_TYPE.COMMENTS, "Comments")


def _within(element: Any, *tags: str) -> Iterator[Any]:
    """The nearest of these elements, also inside a link, a control or a tracked insertion."""
    for child in element:
        if child.tag in map(qn, tags):
            yield child
        elif child.tag not in _GONE:
            yield from _within(child, *tags)


def _setting(element: Any, path: str, attribute: str = "w:val") -> str | None:
    """None where it is absent. One that is only switched on has no value of its own."""
    found = element.find("/".join(map(qn, path.split("/"))))
    return None if found is None else str(found.get(qn(attribute), "true"))


class _Reader:
    def __init__(self, document: Any) -> None:
        self.parts = [rel for rel in document.part.rels.values() if not rel.is_external]
        self.styles = {style.style_id: style.element for style in document.styles}
        self.has_background = _setting(document.element, "w:background", "w:color") is not None
        numbering = (r.target_part for r in self.parts if r.reltype == RELATIONSHIP_TYPE.NUMBERING)
        self.numbering = next((part.element for part in numbering), None)
        self.counts: dict[str, Counter[int]] = {}

    def related(self, kind: str, title: str) -> Lines:
        parts = (parse_xml(rel.target_part.blob) for rel in self.parts if rel.reltype == kind)
        for text in dict.fromkeys("\n".join(self.blocks(part)) for part in parts):
            if text:
                yield f"[{title}] {text}"

    def blocks(self, parent: Any) -> Lines:
        for block in _within(parent, "w:p", "w:tbl"):
            if block.tag == qn("w:tbl"):
                yield from filter(None, (row(self._cells(one)) for one in _within(block, "w:tr")))
                continue
            runs = [(self._mark(run, block), run.text) for run in _within(block, "w:r")]
            groups = itertools.groupby((run for run in runs if run[1]), key=lambda run: run[0])
            if (text := "".join(mark("".join(t for _, t in own)) for mark, own in groups)).strip():
                yield self._number(block) + text
            for box in _within(block, "w:txbxContent"):
                yield from self.blocks(box)

    def _cells(self, table_row: Any) -> Iterator[str]:
        """A cell that spans columns leaves the others empty, so that the next keep their place."""
        yield from [""] * min(int(_setting(table_row, "w:trPr/w:gridBefore") or 0), 64)
        for cell in _within(table_row, "w:tc"):
            yield "\n".join(self.blocks(cell))
            yield from [""] * min(int(_setting(cell, "w:tcPr/w:gridSpan") or 1) - 1, 64)

    def _styled(self, *names: str | None) -> Iterator[Any]:
        """These styles, each followed by those that it is based on."""
        for name in names:
            for _ in range(10):
                if (style := self.styles.get(name)) is None:
                    break
                yield style
                name = _setting(style, "w:basedOn")

    def _mark(self, run: Any, paragraph: Any) -> Any:
        styles = _setting(run, "w:rPr/w:rStyle"), _setting(paragraph, "w:pPr/w:pStyle")
        sources = [run, *self._styled(*styles)]

        def font(name: str) -> str:
            found = (_setting(source, f"w:rPr/w:{name}") for source in sources)
            return next(filter(None, found), "").lower()

        size = font("sz")
        if font("vanish") in ("true", "1", "on") or (size.isdigit() and int(size) < _SMALLEST):
            return hidden
        if font("color") == "ffffff" and not (font("highlight") or self._is_shaded(run, sources)):
            return hidden
        return _struck if font("strike") in ("true", "1", "on") else str

    def _is_shaded(self, run: Any, sources: list[Any]) -> bool:
        """Whether white text may have a colour behind it, as in a table's heading."""
        around = [*sources, *run.iterancestors()]
        paths = ("w:rPr/w:shd", "w:pPr/w:shd", "w:tcPr/w:shd", "w:tblPr/w:shd")
        fills = {
            (_setting(one, path, "w:fill") or "auto").lower() for one in around for path in paths
        }
        is_boxed = any(one.tag == qn("w:txbxContent") for one in around)
        return self.has_background or is_boxed or bool(fills - {"auto", "ffffff", "true"})

    def _number(self, paragraph: Any) -> str:
        """Word counts a list's items itself. Letters and Roman numerals are given as numbers."""
        sources = [paragraph, *self._styled(_setting(paragraph, "w:pPr/w:pStyle"))]
        own = next(filter(None, (_setting(s, "w:pPr/w:numPr/w:numId") for s in sources)), "0")
        if own == "0" or not own.isdigit() or self.numbering is None:
            return ""
        level = int(_setting(paragraph, "w:pPr/w:numPr/w:ilvl") or 0)
        kind = f"../w:num[@w:numId={own}]/w:abstractNumId/@w:val"
        found = self.numbering.xpath(f"w:abstractNum[@w:abstractNumId={kind}]/w:lvl")
        if level >= len(found) or _setting(found[level], "w:numFmt") == "bullet":
            return "- "
        counts = self.counts.setdefault(own, Counter())
        counts[level] += 1
        for deeper in range(level + 1, len(found)):
            counts[deeper] = 0

        def count(match: re.Match[str]) -> str:
            at = min(int(match[1]) - 1, level)
            return str(int(_setting(found[at], "w:start") or 1) + max(counts[at], 1) - 1)

        return re.sub(r"%([1-9])", count, _setting(found[level], "w:lvlText") or "") + " "


def _struck(text: str) -> str:
    return f"[struck out: {text.strip()}]" if text.strip() else text
