"""Html as the text that a person reads, and what it has that plain text does not show."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from lxml import etree

# Odoo stores sanitised Html, in which a "<" of the text is escaped.
_MARKUP = re.compile(r"<(?!(?:p|div|span|br)\s*/?>)(\w+)(?![^>]*\bdata-oe-version\b)")
_SILENT = frozenset({"head", "script", "style", "template"})
_BLOCKS = frozenset(
    {"address", "article", "blockquote", "br", "caption", "center", "dd", "div", "dt", "footer"}
    | {"h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "ol", "p", "pre", "section"}
    | {"table", "tr", "ul"}
)
_UNSEEN = re.compile(
    r"(?:^|;)(?:display:none|visibility:hidden|opacity:0(?:\.0*)?|color:transparent)(?:!|;|$)"
)
_TINY = re.compile(r"(?:^|;)font-size:(?:0(?:\.\d+)?p[xt]|1p[xt]|0(?:r?em|%)?)(?:!|;|$)")


def loses_markup(old: str | None, new: str | None) -> bool:
    return not Counter(_MARKUP.findall(old or "")) <= Counter(_MARKUP.findall(new or ""))


def hidden(text: str) -> str:
    """Marks text that a person who opens the mail or the file would not see."""
    return f"[hidden: {text.strip()}]" if text.strip() else text


def plain_text(html: str | None) -> str:
    """Each paragraph, item and table row is a line, with tabs between cells. Links come last."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True)
    root = etree.fromstring((html or " ").encode(errors="replace"), parser)
    if root is None:
        return ""
    links: dict[str, int] = {}
    text = _tidy(_of_element(root, links))
    return "\n".join([text, *(f"[{number}] {link}" for link, number in links.items())]).strip()


def _tidy(text: str) -> str:
    lines = (re.sub(" *\t *", "\t", line).strip(" ").rstrip() for line in text.split("\n"))
    return "\n".join(filter(None, lines))


def _of_element(element: Any, links: dict[str, int]) -> str:
    tag, style = element.tag, "".join(element.get("style", "").lower().split())
    if not isinstance(tag, str) or tag in _SILENT:
        return ""
    text = "".join(_inside(element, links, is_tiny=bool(_TINY.search(style))))
    link = element.get("href", "").strip() if tag == "a" else ""
    if link and not link.startswith("#") and link.removeprefix("mailto:") != text.strip():
        text += f" [{links.setdefault(link, len(links) + 1)}]"
    if tag in ("s", "del", "strike") and text.strip():
        text = f"[struck out: {text.strip()}]"
    if _UNSEEN.search(style) or element.get("hidden") is not None:
        text = hidden(text)
    if tag in ("td", "th"):
        # A table that only lays a mail out has whole paragraphs in its one cell.
        is_layout = len(element.getparent()) == 1 or element.find(".//table") is not None
        return f"{text}\n" if is_layout else _tidy(text).replace("\n", " | ") + "\t"
    if tag == "li":
        return f"\n- {_tidy(text)}\n"
    if tag in ("sup", "sub") and text.strip().isdigit():
        return f"{'^' if tag == 'sup' else '_'}{text}"  # Or the 2 of a note would join an amount.
    return f"\n{text}\n" if tag in _BLOCKS else text


def _inside(element: Any, links: dict[str, int], *, is_tiny: bool) -> Iterator[str]:
    keeps_lines = element.tag == "pre" or any(True for _ in element.iterancestors("pre"))

    def own(text: str | None) -> str:
        text = (
            (text or "") if keeps_lines else re.sub(r"[ \t\r\n]*[\r\n][ \t\r\n]*", " ", text or "")
        )
        return hidden(text) if is_tiny else text

    yield own(element.text)
    for child in element:
        yield _of_element(child, links)
        yield own(child.tail)
