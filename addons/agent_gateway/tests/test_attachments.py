"""The text of attachments, and the files that are refused."""

import codecs
import io
import zipfile

import openpyxl
from odoo.addons.agent_gateway.tools.chatter import attachments
from reportlab.pdfgen.canvas import Canvas

from .test_chatter import FILE, READ, ChatterCase

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def pdf(*pages, **options):
    canvas = Canvas(file := io.BytesIO(), **options)
    for text in pages:
        canvas.drawString(50, 700, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def docx(*pieces):
    with (
        zipfile.ZipFile(
            file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        for piece in (f'<w:document xmlns:w="{WORD}">', *pieces, "</w:document>"):
            part.write(piece.encode())
    return file.getvalue()


def xlsx(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


class TestAttachments(ChatterCase):
    def text(self, name, raw, key=None):
        return self.call(key or self.key, FILE, attachment_id=self.attach(name, raw).id)["text"]

    def test_each_kind_gives_its_text(self):
        words = "<w:p><w:t>Ten </w:t><w:t>desks</w:t></w:p><w:p><w:t>Señor</w:t></w:p>"
        self.assertEqual(self.text("a.docx", docx(words)), "Ten desks\nSeñor")
        self.assertEqual(
            self.text("a.XLSX", xlsx(["Desk", 10], [], [None, 2.5])),
            "[Sheet Sheet]\nDesk\t10\n\t2.5",
        )
        self.assertEqual(
            self.text("a.pdf", pdf("Ten desks", "")), "[Page 1]\nTen desks\n[Page 2 has no text]"
        )
        for raw in (
            b"caf\xc3\xa9;1\n2",
            codecs.BOM_UTF8 + "café;1\r\n2\r\n".encode(),
            "café;1\r\n2".encode("utf-16"),
        ):
            self.assertEqual(self.text("a.csv", raw), "café;1\n2")

    def test_pages_join_up_and_a_number_on_the_edge_is_masked_whole(self):
        key = self.chatting(read=["phone"], mask={"phone": "last4"})
        filler = "x" * (attachments.PAGE - 5)
        file = self.attach("long.txt", f"{filler} +1 555 010 2001 end".encode())
        first = self.call(key, FILE, attachment_id=file.id)
        second = self.call(key, FILE, attachment_id=file.id, offset=first["next_offset"])
        self.assertEqual(first["text"] + second["text"], f"{filler} ***2001 end")
        self.assertEqual((first["has_more"], second["has_more"]), (True, False))

    def test_what_cannot_be_read_is_refused_with_its_cause(self):
        bomb = docx("<w:t>", *["x" * 2**20] * 500, "</w:t>")
        for name, raw, code, cause in (
            ("scan.pdf", pdf(""), "invalid_state", "scan"),
            ("locked.pdf", pdf("x", encrypt="sesame"), "invalid_state", "encrypted"),
            ("cut.pdf", pdf("x")[:200], "invalid_state", "broken"),
            ("cut.xlsx", xlsx(["x"])[:200], "invalid_state", "broken"),
            ("old.csv", "café".encode("cp1252"), "invalid_state", "UTF-8"),
            ("a.zip", docx(""), "invalid_state", "Only PDF"),
            ("big.txt", b"x" * (attachments.MAX_BYTES + 1), "too_large", "10 MB"),
        ):
            with self.subTest(name):
                file = self.attach(name, raw)
                self.assertIn(
                    cause, self.refusal(code, self.key, FILE, attachment_id=file.id)["message"]
                )
        self.patch(type(self.env["ir.attachment"]), "_index", lambda *_, **__: "")
        self.refusal("too_large", self.key, FILE, attachment_id=self.attach("bomb.docx", bomb).id)

    def test_a_file_that_takes_too_long_is_given_up(self):
        self.patch(attachments, "SECONDS", 0.001)
        self.refusal("too_large", self.key, FILE, attachment_id=self.attach("a.txt", b"x").id)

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
