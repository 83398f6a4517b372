"""Plain text, CSV, web pages, XML and saved mails."""

import email
import email.policy
from collections.abc import Callable
from typing import Any

from bs4 import UnicodeDammit
from lxml import etree

from ..core.markup import plain_text
from .common import Lines, Unreadable

_HEADERS = ("From", "To", "Cc", "Date", "Subject")


def _decoded(data: bytes) -> tuple[str, list[str]]:
    """The text, and a line that names its encoding where that is a guess."""
    # Excel has not saved Mac Roman for years, and Western text is often mistaken for it.
    found = UnicodeDammit(data, user_encodings=["utf-8"], exclude_encodings=["macroman"])
    text, encoding = found.unicode_markup or "", found.original_encoding or "utf-8"
    if text.count("\0") > 2 + len(text) // 1000:
        raise Unreadable("This file is no text, or is UTF-16 without a byte order mark.")
    guess = f"[Read as {encoding}, which is a guess. If letters look wrong, ask for UTF-8.]"
    return text, [] if encoding.startswith("utf") else [guess]


def text(data: bytes) -> Lines:
    """A CSV file stays as it was written, so no separator, decimal mark or title is misread."""
    written, guess = _decoded(data)
    yield from (*guess, *written.splitlines())


def html(data: bytes) -> Lines:
    written, guess = _decoded(data)
    yield from (*guess, plain_text(written))


def xml(data: bytes) -> Lines:
    """An outline with one element in a line, as of an electronic invoice."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    try:
        yield from _outline(etree.fromstring(data, parser), "")
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"This XML is broken at line {error.lineno}.") from None


def _outline(element: Any, indent: str) -> Lines:
    if isinstance(element.tag, str):
        given = ", ".join(f"{etree.QName(k).localname}={v}" for k, v in element.attrib.items())
        value = " ".join((element.text or "").split())
        if element.get("mimeCode"):
            value = "[an embedded file, which is not read]"
        name = etree.QName(element).localname + (f" ({given})" if given else "")
        yield f"{indent}{name}: {value}" if value else f"{indent}{name}"
        for child in element:
            yield from _outline(child, f"{indent} ")
    elif element.tag is etree.Entity:
        yield f"{indent}{element.text}"
    if tail := " ".join((element.tail or "").split()):
        yield f"{indent}{tail}"


def eml(data: bytes, read_attached: Callable[[str, str, bytes], Lines]) -> Lines:
    """Its headers, the body that a mail program would show, and the files that it carries."""
    mail: Any = email.message_from_bytes(data, policy=email.policy.default)
    yield from (f"{name}: {mail[name]}" for name in _HEADERS if mail[name])
    if body := mail.get_body(("html", "plain")):
        content = body.get_content()
        yield from (
            plain_text(content) if body.get_content_subtype() == "html" else content
        ).splitlines()
    for part in _attached(mail):
        name = part.get_filename() or part.get_content_type()
        is_mail = part.get_content_maintype() == "message"
        content = part.get_payload(0).as_bytes() if is_mail else part.get_payload(decode=True)
        yield f"[Attached: {name}]"
        yield from read_attached(name, part.get_content_type(), content or b"")


def _attached(part: Any) -> list[Any]:
    if part.get_content_maintype() == "multipart":
        return [found for child in part.iter_parts() for found in _attached(child)]
    return [part] if part.get_filename() or part.get_content_maintype() == "message" else []
