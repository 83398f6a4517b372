"""Files as office programs save them, made by the libraries that Odoo comes with."""

import io
import zipfile

import docx as python_docx
import openpyxl
from docx.oxml import parse_xml
from reportlab.pdfgen.canvas import Canvas

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def pdf(*pages, **options):
    """A page is a text, or a function that draws on the canvas."""
    canvas = Canvas(file := io.BytesIO(), **options)
    for page in pages:
        if callable(page):
            page(canvas)
        else:
            canvas.drawString(50, 700, page)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def docx(*paragraphs):
    """A document with a paragraph for each piece of XML."""
    document = python_docx.Document()
    for inner in paragraphs:
        document.element.body.sectPr.addprevious(parse_xml(f"<w:p {NAMESPACES}>{inner}</w:p>"))
    return document


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def rewritten(data, change):
    """An Office file in which ``change`` has had each part's name and bytes."""
    source = zipfile.ZipFile(io.BytesIO(data))
    with zipfile.ZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as target:
        for name in source.namelist():
            with target.open(name, "w") as part:
                part.writelines(change(name, source.read(name)))
    return file.getvalue()


def strict(data):
    def change(_name, part):
        for kind in (b"wordprocessingml", b"spreadsheetml", b"officeDocument"):
            usual = b"http://schemas.openxmlformats.org/%s/2006/" % kind
            part = part.replace(usual, b"http://purl.oclc.org/ooxml/%s/" % kind)
        return [part]

    return rewritten(data, change)
