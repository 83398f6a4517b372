"""A file's bytes on stdin, its text on stdout. A process of its own can be held to bounds."""

import contextlib
import importlib
import io
import sys
import zipfile
from pathlib import PurePath

from .common import Lines, Unreadable

UNREADABLE = 3
MAX_MEMORY = 384 * 2**20
MAX_TEXT = 1_000_000
FORMATS = "PDF, DOCX, XLSX, XLS, CSV, EML, XML, HTML and text"
_OFFICE = "application/vnd.openxmlformats-officedocument."
_BY_ENDING = {
    **{f".{kind}": kind for kind in ("pdf", "docx", "xlsx", "xls", "eml", "xml", "html")},
    **dict.fromkeys((".txt", ".csv", ".tsv"), "text"),
    ".xlsm": "xlsx",
    ".htm": "html",
}
_BY_TYPE = {
    "application/pdf": "pdf",
    f"{_OFFICE}wordprocessingml.document": "docx",
    f"{_OFFICE}spreadsheetml.sheet": "xlsx",
    "application/vnd.ms-excel": "xls",
    "message/rfc822": "eml",
    **dict.fromkeys(("application/xml", "text/xml"), "xml"),
    "text/html": "html",
}
# The module and the function of each kind. A process imports only the library that it needs.
_READERS = {
    "pdf": ("pdf", "read"),
    "docx": ("word", "read"),
    **{kind: ("sheets", kind) for kind in ("xlsx", "xls")},
    **{kind: ("texts", kind) for kind in ("text", "html", "xml", "eml")},
}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def kind_of(name: str, mimetype: str) -> str | None:
    """The name counts first: Windows sends a CSV file with the type of a workbook."""
    mimetype = mimetype.partition(";")[0].strip().lower()
    found = _BY_ENDING.get(PurePath(name.strip()).suffix.lower()) or _BY_TYPE.get(mimetype)
    return found or ("text" if mimetype.startswith("text/") else None)


def _lines(kind: str, data: bytes) -> Lines:
    if not data:
        raise Unreadable("This file is empty.")
    if data.startswith(_COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise Unreadable("This file is encrypted, and needs a password.")
    if kind in ("xls", "xlsx"):  # Programs save either under the other's name.
        kind = "xlsx" if zipfile.is_zipfile(io.BytesIO(data)) else kind
        kind = "xls" if data.startswith(_COMPOUND_FILE) else kind
    module, function = _READERS[kind]
    try:
        read = getattr(importlib.import_module(f".{module}", __package__), function)
    except ImportError as error:
        raise Unreadable(f"The server lacks the library {error.name}, which reads it.") from None
    try:
        yield from read(data, _attached) if kind == "eml" else read(data)
    except (MemoryError, Unreadable):
        raise
    except Exception as error:
        raise Unreadable(f"This file is broken, or is no {kind.upper()} file.") from error


def _attached(name: str, mimetype: str, data: bytes) -> Lines:
    if not (kind := kind_of(name, mimetype)):
        yield "[This kind of file is not read]"
        return
    try:
        yield from _lines(kind, data)
    except Unreadable as error:
        yield f"[{error}]"


def _text(kind: str, data: bytes) -> str:
    lines, length = [], 0
    for line in _lines(kind, data):
        lines.append(line)
        if (length := length + len(line) + 1) > MAX_TEXT:
            return "\n".join(lines)[:MAX_TEXT] + "\n[The rest of this file is not read]"
    if not (text := "\n".join(lines).strip("\n").rstrip()):
        raise Unreadable("This file has no text.")
    return text


def main() -> int:
    # Windows has no such limit, and macOS refuses it. The limit on time holds there too.
    with contextlib.suppress(ImportError, ValueError, OSError):
        resource = importlib.import_module("resource")
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    try:
        found, status = _text(sys.argv[1], sys.stdin.buffer.read()), 0
    except Unreadable as error:
        found, status = str(error), UNREADABLE
        print(repr(error.__cause__), file=sys.stderr)
    # PDFium gives a character beyond the basic plane as the two halves that UTF-16 has.
    whole = found.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    sys.stdout.buffer.write(whole.replace("\0", "").encode())
    return status


if __name__ == "__main__":
    sys.exit(main())
