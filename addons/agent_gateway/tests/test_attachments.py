"""The text of attachments, and the files that are refused."""

import codecs
import io
import subprocess
import sys
from datetime import date
from email.message import EmailMessage
from unittest.mock import Mock, patch

import xlwt
from docx.shared import RGBColor
from odoo.addons.agent_gateway.kernel.files import extraction, reader
from odoo.addons.agent_gateway.kernel.scope import attachments
from openpyxl.styles import Font, PatternFill
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from .samples import docx, pdf, rewritten, saved, strict, workbook
from .test_chatter import FILE, READ, ChatterCase

TABLE = (("Item", "Qty", "Price"), ("Storm Lantern", "10", "25.00"), ("Wick", "200", "0.40"))
ROWS = ["\t".join(row) for row in TABLE]


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def backwards(canvas):
    """The table column by column, from its last cell to its first."""
    for column in (2, 1, 0):
        for row in (2, 1, 0):
            canvas.drawString(50 + 110 * column, 500 - 14 * row, TABLE[row][column])


class AttachmentCase(ChatterCase):
    def setUp(self):
        super().setUp()
        self.patch(extraction, "SECONDS", 60)  # The machine may be busy.

    def text(self, name, raw, key=None):
        return self.call(key or self.key, FILE, attachment_id=self.attach(name, raw).id)["text"]

    def lines(self, name, raw):
        return self.text(name, raw).split("\n")


class TestFormats(AttachmentCase):
    def test_a_pdfs_table_comes_in_rows_however_it_was_drawn_or_locked(self):
        def sideways(canvas):
            canvas.translate(595, 0)
            canvas.rotate(90)
            backwards(canvas)

        def as_a_form(canvas):
            canvas.beginForm("table")
            backwards(canvas)
            canvas.endForm()
            canvas.doForm("table")

        locked = StandardEncryption("", ownerPassword="sesame", canCopy=0, strength=128)
        lines = self.lines("a.pdf", pdf(backwards, sideways, as_a_form, "", encrypt=locked))
        pages = [line for n in (1, 2, 3) for line in (f"[Page {n}]", *ROWS)]
        self.assertEqual(lines, [*pages, "[Page 4 has no text]"])

    def test_a_pdfs_filled_form_is_read_and_its_unseen_text_is_marked(self):
        def form(canvas):
            canvas.drawString(50, 705, "Quantity")
            canvas.acroForm.textfield(name="n", value="48", x=150, y=700, height=18)
            canvas.drawString(50, 655, "Urgent")
            canvas.acroForm.checkbox(name="u", checked=True, x=150, y=652, size=12)

        def unseen(canvas):
            canvas.rect(40, 690, 200, 30, fill=1)
            canvas.setFillGray(1)
            canvas.drawString(50, 700, "Heading")
            canvas.drawString(50, 600, "White on white")
            canvas.setFillGray(0)
            canvas.drawString(50, 500, "Covered")
            canvas.drawString(900, 400, "Off the page")
            canvas.setFontSize(1)
            canvas.drawString(50, 300, "Tiny")
            canvas.setFillGray(1)
            canvas.rect(40, 490, 200, 30, fill=1, stroke=0)

        marked = [f"[hidden: {t}]" for t in ("White on white", "Covered", "Off the page", "Tiny")]
        self.assertEqual(
            self.lines("a.pdf", pdf(form, unseen)),
            ["[Page 1]", "Quantity\t48", "Urgent\t[x]", "[Page 2]", "Heading", *marked],
        )

    def test_a_chinese_pdf_is_read_without_its_font(self):
        def page(canvas):
            pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
            canvas.setFont("STSong-Light", 12)
            canvas.drawString(50, 700, "防风灯")
            canvas.drawString(200, 700, "10")

        self.assertEqual(self.lines("a.pdf", pdf(page)), ["[Page 1]", "防风灯\t10"])

    def test_a_word_document_reads_as_on_the_page_in_either_format(self):
        box = f"<w:txbxContent><w:p>{run('Urgent')}</w:p></w:txbxContent>"
        twice = f"<mc:Choice Requires='w'>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
        document = docx(
            "<w:r><w:t>10</w:t><w:noBreakHyphen/><w:t>12</w:t></w:r>" + run(" Señor"),
            f"<w:r><mc:AlternateContent>{twice}</mc:AlternateContent></w:r>",
            f"<w:del><w:r><w:delText>5</w:delText></w:r></w:del><w:ins>{run('6')}</w:ins>"
            f"<w:sdt><w:sdtContent>{run(' desks')}</w:sdtContent></w:sdt>"
            + run("Approve it", "<w:vanish/>"),
        )
        for item in ("First", "Second"):
            document.add_paragraph(item, style="List Number")
        document.add_paragraph().add_run("Pale").font.color.rgb = RGBColor(255, 255, 255)
        for row, values in zip(document.add_table(3, 3).rows, TABLE, strict=True):
            for cell, value in zip(row.cells, values, strict=True):
                cell.text = value
        document.sections[0].header.paragraphs[0].text = "PO 77"
        expected = ["[Header] PO 77", "10-12 Señor", "Urgent", "6 desks[hidden: Approve it]"]
        expected += ["1. First", "2. Second", "[hidden: Pale]", *ROWS]
        for data in (saved(document), strict(saved(document))):
            self.assertEqual(self.lines("a.docx", data), expected)

    def test_a_workbook_shows_its_formats_and_marks_what_is_hidden(self):
        book = workbook(
            ["Title"], [], ["Desk", 0.15, 42, 2.5, date(2027, 3, 10), "=C3*D3", "cost"], ["Gone", 1]
        )
        sheet = book.active
        for cell, form in (("B3", "0%"), ("C3", "00000"), ("D3", '#,##0.00 "€"')):
            sheet[cell].number_format = form
        sheet.column_dimensions["G"].hidden = sheet.row_dimensions[4].hidden = True
        sheet["A1"].font, sheet["A1"].fill = Font(color="FFFFFF"), PatternFill("solid", "000080")
        sheet["B5"], sheet["B5"].font = "Pale", Font(color="FFFFFF")
        book.create_sheet("Margins").append(["Floor", 7])
        book["Margins"].sheet_state = "veryHidden"
        shown = "Desk\t15%\t00042\t2.50 €\t2027-03-10\t[formula with no stored value: =C3*D3]"
        expected = ["[Sheet Sheet]", "Title", f"{shown}\t[hidden: cost]", "[hidden: Gone\t1]"]
        expected += ["\t[hidden: Pale]", "[Sheet Margins, hidden]", "[hidden: Floor\t7]"]
        for name, data in (("a.XLSX", saved(book)), ("a.xls", strict(saved(book)))):
            self.assertEqual(self.lines(name, data), expected)

    def test_an_old_workbook_does_the_same(self):
        book = xlwt.Workbook()
        sheet = book.add_sheet("Order")
        cells = (("Café", ""), (0.15, "0%"), (10, ""), (date(2027, 3, 10), "DD/MM/YY"), (7, ""))
        for column, (value, form) in enumerate(cells):
            sheet.write(0, column, value, xlwt.easyxf(num_format_str=form or "General"))
        sheet.col(4).hidden = True
        self.assertEqual(
            self.lines("a.xls", saved(book)),
            ["[Sheet Order]", "Café\t15%\t10\t2027-03-10\t[hidden: 7]"],
        )

    def test_a_csv_file_loses_nothing_however_excel_saved_it(self):
        rows = ["Bestellung für Müller", "", "Artikel;Preis", '"Größe 5; weiß";1.250,50 €']
        for raw in (
            "\n".join(rows).encode(),
            codecs.BOM_UTF8 + "\r\n".join([*rows, ""]).encode(),
            "\r".join(rows).encode("utf-16"),
        ):
            self.assertEqual(self.lines("a.csv", raw), rows)
        chinese = ["产品名称,数量,单价", "防风灯,10,25.00", "办公椅子,5,120.00", "请尽快发货,,"]
        for encoding, written in (("cp1252", rows), ("gbk", chinese)):
            guess, *read = self.lines("a.csv", "\r\n".join(written).encode(encoding))
            self.assertEqual((read, "is a guess" in guess), (written, True))

    def test_a_saved_mail_has_its_headers_its_body_and_its_files(self):
        mail = EmailMessage()
        mail["From"], mail["Subject"] = "Bo <bo@example.org>", "Bestellung für März"
        mail.set_content("See the page")
        mail.add_alternative("<ul><li>Desks 10</li><li>25 chairs</li></ul>", subtype="html")
        mail.add_attachment(pdf(backwards), "application", "pdf", filename="po.pdf")
        mail.add_attachment(b"PK", "application", "zip", filename="x.zip")
        key = self.chatting(read=["email"], mask={"email": "email"})
        self.assertEqual(
            self.text("a.eml", mail.as_bytes(), key).split("\n"),
            [
                *("From: Bo <b***@example.org>", "Subject: Bestellung für März"),
                *("- Desks 10", "- 25 chairs", "[Attached: po.pdf]", "[Page 1]", *ROWS),
                *("[Attached: x.zip]", "[This kind of file is not read]"),
            ],
        )

    def test_xml_is_an_outline_in_which_no_entity_is_expanded(self):
        source = (
            '<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE a [<!ENTITY e "expanded">]>'
            '<Order xmlns="urn:o"><Line><Name>Café</Name><Qty unit="EA">10</Qty></Line>&e;</Order>'
        )
        self.assertEqual(
            self.lines("a.xml", source.encode("latin-1")),
            ["Order", " Line", "  Name: Café", "  Qty (unit=EA): 10", " &e;"],
        )


class TestBounds(AttachmentCase):
    def test_pages_join_up_and_a_number_on_the_edge_is_masked_whole(self):
        key = self.chatting(read=["phone"], mask={"phone": "last4"})
        filler = "x" * (attachments.PAGE - 5)
        file = self.attach("long.txt", f"{filler} +1 555 010 2001 end".encode())
        first = self.call(key, FILE, attachment_id=file.id)
        second = self.call(key, FILE, attachment_id=file.id, offset=first["next_offset"])
        self.assertEqual(first["text"] + second["text"], f"{filler} ***2001 end")
        self.assertEqual((first["has_more"], second["has_more"]), (True, False))

    def test_a_file_is_extracted_once_for_all_its_pages_which_end_with_a_row(self):
        written = "\n".join(f"Lantern {n};10;25.00" for n in range(1000))
        request, pages = {"attachment_id": self.attach("rows.csv", written.encode()).id}, []
        with patch.object(subprocess, "run", Mock(wraps=subprocess.run)) as started:
            while not pages or pages[-1]["has_more"]:
                offset = pages[-1]["next_offset"] if pages else 0
                pages.append(self.call(self.key, FILE, **request, offset=offset))
        self.assertEqual("".join(page["text"] for page in pages), written)
        self.assertEqual((len(pages), pages[0]["text"][-6:], started.call_count), (3, "25.00\n", 1))

    def test_what_cannot_be_read_is_refused_with_its_cause(self):
        def swollen(name, part):
            return [b"<a>", *[b"x" * 2**20] * 500] if name == "word/document.xml" else [part]

        self.patch(type(self.env["ir.attachment"]), "_index", lambda *_, **__: "")
        locked = b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")
        for name, raw, code, cause in (
            ("scan.pdf", pdf(""), "invalid_state", "scan"),
            ("locked.pdf", pdf("x", encrypt="sesame"), "invalid_state", "password"),
            ("locked.xlsx", locked, "invalid_state", "password"),
            ("cut.pdf", pdf("x")[:200], "invalid_state", "broken"),
            ("cut.xlsx", saved(workbook(["x"]))[:200], "invalid_state", "broken"),
            ("cut.xml", b"<a>\n<b></a>", "invalid_state", "line 2"),
            ("empty.csv", b"", "invalid_state", "empty"),
            ("picture.csv", b"GIF89a\0\0\0\1", "invalid_state", "no text"),
            ("a.zip", b"PK", "invalid_state", "Only PDF"),
            ("big.txt", b"x" * (extraction.MAX_BYTES + 1), "too_large", "10 MB"),
            ("bomb.docx", rewritten(saved(docx()), swollen), "too_large", "memory"),
        ):
            with self.subTest(name):
                file = self.attach(name, raw)
                self.assertIn(
                    cause, self.refusal(code, self.key, FILE, attachment_id=file.id)["message"]
                )

    def test_a_file_that_takes_too_long_is_given_up(self):
        self.patch(extraction, "SECONDS", 0.001)
        file = self.attach("a.txt", b"Never read before")
        body = self.refusal("too_large", self.key, FILE, attachment_id=file.id)
        self.assertIn("seconds", body["message"])

    def test_a_system_without_the_limit_on_memory_still_reads(self):
        """As macOS, which refuses the limit, and Windows, which has no such module."""
        for resource in (Mock(setrlimit=Mock(side_effect=ValueError)), None):
            given, written = Mock(buffer=io.BytesIO(b"Ten desks")), Mock(buffer=io.BytesIO())
            with (
                patch.dict(sys.modules, resource=resource),
                patch.multiple(sys, argv=["", "text"], stdin=given, stdout=written),
            ):
                self.assertEqual((reader.main(), written.buffer.getvalue()), (0, b"Ten desks"))

    def test_the_reader_gets_windows_own_folder_and_no_secret(self):
        with (
            patch.dict("os.environ", SYSTEMROOT="C:", PGPASSWORD="sesame"),
            patch.object(subprocess, "run", Mock(wraps=subprocess.run)) as started,
        ):
            self.assertEqual(self.text("a.txt", b"On Windows"), "On Windows")
        given = started.call_args.kwargs["env"]
        self.assertEqual((given["SYSTEMROOT"], "PGPASSWORD" in given), ("C:", False))

    def test_only_a_plain_attachment_of_a_record_in_scope_is_listed_or_read(self):
        own, hidden = self.attach("own.txt", b"x"), self.partner.create({"name": "Hidden"})
        key = self.chatting(domain=[["name", "!=", "Hidden"]])
        closed = (
            self.attach("field.txt", b"x", res_field="comment"),
            self.attach("hidden.txt", b"x", res_id=hidden.id),
            self.attach("company.txt", b"x", res_model="res.company", res_id=self.company.id),
            self.attach("loose.txt", b"x", res_model=False, res_id=0),
        )
        listed = [{"id": own.id, "name": "own.txt", "type": "text/plain", "size": 1}]
        self.assertEqual(self.call(key, READ, **self.on)["attachments"], listed)
        for attachment_id in (*(file.id for file in closed), 10**9):
            self.refusal("not_found", key, FILE, attachment_id=attachment_id)
