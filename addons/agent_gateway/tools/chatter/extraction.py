"""A file's bytes on stdin, its text on stdout. A process of its own can be held to bounds."""

import importlib
import io
import json
import os
import sys
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

UNREADABLE = 3
MAX_MEMORY = 384 * 2**20
MAX_TEXT = 1_000_000
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_AFTER = {f"{_WORD}tab": "\t", f"{_WORD}br": "\n", f"{_WORD}p": "\n"}


class Unreadable(Exception):
    pass


def pdf(data: bytes) -> Iterator[str]:
    reader = importlib.import_module(sys.argv[2]).PdfReader(io.BytesIO(data))
    if reader.is_encrypted:
        raise Unreadable("This PDF is encrypted.")
    has_text = False
    for number, page in enumerate(reader.pages, 1):
        text = page.extract_text().strip()
        has_text = has_text or bool(text)
        yield f"[Page {number}]\n{text}\n" if text else f"[Page {number} has no text]\n"
    if not has_text:
        raise Unreadable("This PDF has no text. It is probably a scan.")


def docx(data: bytes) -> Iterator[str]:
    with zipfile.ZipFile(io.BytesIO(data)).open("word/document.xml") as file:
        for _event, element in ElementTree.iterparse(file):
            is_tab_stop = f"{_WORD}pos" in element.attrib
            after = "" if is_tab_stop else _AFTER.get(element.tag, "")
            yield element.text or "" if element.tag == f"{_WORD}t" else after
            element.clear()


def xlsx(data: bytes) -> Iterator[str]:
    library = importlib.import_module("openpyxl")
    for sheet in library.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
        yield f"[Sheet {sheet.title}]\n"
        sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
        for row in sheet.iter_rows(values_only=True):
            if line := "\t".join("" if cell is None else str(cell) for cell in row).rstrip():
                yield f"{line}\n"


def text(data: bytes) -> Iterator[str]:
    try:
        yield from (f"{line}\n" for line in data.decode(json.detect_encoding(data)).splitlines())
    except UnicodeError:
        raise Unreadable("This text is not saved as UTF-8 or UTF-16.") from None


def _extract(kind: str, data: bytes) -> str:
    pieces, length = [], 0
    for piece in {"pdf": pdf, "docx": docx, "xlsx": xlsx, "text": text}[kind](data):
        pieces.append(piece)
        if (length := length + len(piece)) > MAX_TEXT:
            return f"{''.join(pieces)[:MAX_TEXT]}\n[The rest of this file is not read]"
    return "".join(pieces).strip()


def main() -> int:
    if os.name == "posix":
        resource = importlib.import_module("resource")
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    try:
        found, status = _extract(sys.argv[1], sys.stdin.buffer.read()), 0
    except MemoryError:
        raise
    except Unreadable as error:
        found, status = str(error), UNREADABLE
    except Exception:
        found, status = "This file is broken or encrypted.", UNREADABLE
    sys.stdout.buffer.write(found.replace("\0", "").encode(errors="replace"))
    return status


if __name__ == "__main__":
    sys.exit(main())
