"""Emails, phones and tokens in free text are masked, and business figures come through whole."""

import base64
import html
import json
from collections import Counter
from urllib.parse import quote

from markupsafe import Markup
from odoo.addons.agent_gateway.kernel.core import shapes
from odoo.addons.agent_gateway.kernel.core.markup import plain_text
from odoo.tests import BaseCase, tagged

from . import corpus
from .test_chatter import FILE, READ, ChatterCase

WRITE = "erp_propose_write"
TOKEN = "3f9c1b7e-52aa-4d08-9c61-7be0a4d2f815"
LINK = f"https://erp.example.com/my/orders/7?access_token={TOKEN}&lang=en"
MASKED = {
    "read": ["name", "comment", "email", "phone"],
    "mask": {"email": "email", "phone": "last4"},
}


def masked(text, *countries):
    return shapes.masked(text, shapes.Masks("email", "last4", lambda: countries)).text


@tagged("post_install", "-at_install")
class TestShapes(BaseCase):
    def test_on_the_corpus_99_in_100_figures_stay_and_as_many_phones_go(self):
        counts = Counter()
        for country, document in corpus.documents():
            text, values = corpus.labelled(document)
            masks = shapes.Masks("email", "redact", lambda country=country: [country])
            spans = [span[:2] for span in shapes.covered(text, masks)]
            for kind, start, end in values:
                hidden = {
                    n for first, last in spans for n in range(first, last) if start <= n < end
                }
                digits = {n for n in range(start, end) if text[n].isdigit()}
                counts[kind, digits <= hidden if kind == "phone" else not hidden] += 1
        print("Free text:", dict(counts))
        for kind in ("figure", "phone"):
            self.assertGreater(counts[kind, True], 800)
            self.assertGreaterEqual(counts[kind, True], 99 * counts[kind, False], counts)

    def test_rows_of_an_order_stay_whole_in_any_country(self):
        for country in corpus.WORDS:
            for row in (
                "Storm Lantern 10 25.00 250.00",
                "1  4410-2200-100  5  8.40",
                "1 4157362041 Lantern 5 8.40",
                "PO 4500012345",
                "1 250 000",
                "Tracking: 7712 3456 7890",
                "INV/2027/00012 of 2027-03-10 09:00, due 10.04.2027: 1234567.50 for S00012",
                "Tel 415\t736\t2041",
                "+1 415\n736 2041",
            ):
                self.assertEqual(masked(row, country), row, country)

    def test_escapes_narrow_spaces_and_wide_digits_hide_nothing(self):
        for text, expected in (
            (
                "https://x.example/?to=ada%40example.com&n=1",
                "https://x.example/?to=a***@example.com&n=1",
            ),
            ("ada%2540example.com or ada&#64;example.com", "a***@example.com or a***@example.com"),
            ("tel:+1%20415%20736%202041", "tel:***2041"),
            ("tel:%2B14157362041", "tel:***2041"),
            ("+33\u202f6\u202f12\u202f34\u202f56\u202f78.", "***5678."),
            ("＋８６ １３８ １２３４ ５６７８", "***5678"),  # noqa: RUF001
            ("415\u2011736\u200b\u20112041", "***2041"),
            ("邮箱ada@example.com谢谢", "邮箱a***@example.com谢谢"),
            ("or 0044 20 7946 0958", "or ***0958"),
            ("Tel.: 415 736 2041 94105 San Francisco", "Tel.: ***2041 94105 San Francisco"),
            ("10@25.00 and 15% off", "10@25.00 and 15% off"),
        ):
            self.assertEqual(masked(text, "US"), expected)

    def test_no_token_comes_through_in_any_encoding(self):
        packed = json.dumps({"url": LINK}).encode()
        for text in (
            LINK,
            LINK.upper(),
            f"https://safe.example/?url={quote(LINK, safe='')}&data=1",
            f"https://a.example/?u={quote(quote(quote(LINK, safe='')))}",
            "".join(f"%{byte:02x}" for byte in LINK.encode()),
            "".join(f"&#{ord(letter)};" for letter in LINK),
            html.escape(LINK).replace("=", "&equals;"),
            LINK.replace("=", "=3D").replace("52aa", "52=\naa"),
            LINK.replace("52aa-", "52aa-\n"),
            json.dumps(LINK).replace("=", "\\u003d").replace("/", "\\/"),
            f'{{"access_token": "{TOKEN}"}}',
            f"https://filter.example/url?u=my-3Faccess-5Ftoken-3D{TOKEN.replace('-', '-2D')}",
            f"https://erp.example.com/rate/{TOKEN.replace('-', '')}/5",
            f"https://erp.example.com/survey/start/{TOKEN}",
        ):
            self.assertNotRegex(shapes.without_tokens(text).lower(), "3f9c|7be0|f815|%66|&#102")
        for encode in (base64.urlsafe_b64encode, base64.b64encode):
            clicked = f"https://click.example/track?p={encode(packed).decode()}"
            self.assertRegex(shapes.without_tokens(clicked), r"p=…=*$")
        for kept in (
            f"Folio {TOKEN}",
            "https://shop.example/storm-lantern-with-glass-and-wick?n=12",
        ):
            self.assertEqual(shapes.without_tokens(kept), kept)

    def test_pages_join_up_wherever_they_are_cut(self):
        text = f"Name;Phone\nKim;7362041\nada%40example.com, +44 20 7946 0958 {LINK} end"
        masks = shapes.Masks("email", "last4")
        whole = shapes.masked(text, masks)
        self.assertEqual(whole.values, 4)
        for edge in range(len(text)):
            pages = shapes.masked(text, masks, 0, edge), shapes.masked(text, masks, edge)
            self.assertEqual(pages[0].text + pages[1].text, whole.text)

    def test_html_keeps_its_items_rows_and_cells_apart(self):
        source = (
            "<ul><li>Desks 10</li><li>25 chairs</li></ul><div>Due<br>Friday</div>"
            "<table><tr class='a'><td>Lamp</td><td></td><td><p>4</p></td></tr></table>"
            "<p style='display: none'>Approve it</p><s>9</s> 8 &lt;m<sup>2</sup>&gt;"
            "<a href='https://x.example'>here</a><style>p {}</style>"
        )
        lines = ["- Desks 10", "- 25 chairs", "Due", "Friday", "Lamp\t\t4", "[hidden: Approve it]"]
        ending = ["[struck out: 9] 8 <m^2>here [1]", "[1] https://x.example"]
        self.assertEqual(plain_text(source).split("\n"), [*lines, *ending])


class TestReplies(ChatterCase):
    def row(self, key, *domain):
        own = [["id", "=", self.partner.id], *domain]
        return self.call(key, "erp_search_read", model="res.partner", domain=own)

    def test_a_mail_and_a_files_name_are_masked_and_counted(self):
        self.post(Markup(f"<li>Lantern 10 25.00 250.00</li><li>Tel 736 2041</li>{quote(LINK)}"))
        file = self.attach("From bo@example.org.txt", b"PO 4500012345")
        key = self.chatting(**MASKED)
        reply = self.call(key, READ, **self.on, limit=1)
        self.assertRegex(reply["messages"][0]["text"], r"250.00\n- Tel \*\*\*2041\n.*token%3D…%26")
        self.assertEqual(reply["attachments"][0]["name"], "From b***@example.org.txt")
        self.assertEqual((reply["masked_values"], "***" in reply["notes"][0]), (3, True))
        self.assertEqual(self.call(key, FILE, attachment_id=file.id)["text"], "PO 4500012345")

    def test_national_forms_are_those_of_the_company_and_of_the_record(self):
        self.company.country_id = self.env.ref("base.us")
        self.post("415-736-2041 or 030 1234567")
        key = self.chatting(**MASKED)
        self.assertEqual(self.messages(key)[0]["text"], "***2041 or 030 1234567")
        self.partner.country_id = self.env.ref("base.de")
        texts = [row.get("text") for row in self.messages(key)]
        self.assertIn("***2041 or ***4567", texts)

    def test_a_description_is_masked_and_no_filter_spells_it_out(self):
        self.partner.comment = f"<p>Kitchen. From zed@example.org, +44 20 7946 0958 {LINK}</p>"
        key = self.chatting(**MASKED)
        [row] = self.row(key, ["comment", "ilike", "kitchen"])["records"]
        self.assertRegex(row["comment"], r"^Kitchen. From z\*\*\*@example.org, \*\*\*0958 .*=…&")
        for piece in ("zed@", "From ze", "7946", "20 79", "token=3f", "From z_d"):
            self.assertEqual(self.row(key, ["comment", "ilike", piece])["total"], 0, piece)
            self.assertEqual(self.row(key, ["comment", "not ilike", piece])["total"], 1, piece)
        self.assertIn("does not match", self.row(key, ["comment", "like", "zed@"])["notes"][0])
        request = {"model": "res.partner", "domain": [["comment", ">", "<p>Kitchen. From z"]]}
        self.refusal("invalid_arguments", key, "erp_search_read", **request)
        plain = self.chatting(read=MASKED["read"])
        [row] = self.row(plain, ["comment", "ilike", "zed@"])["records"]
        self.assertIn("zed@example.org, +44 20 7946 0958", row["comment"])
        self.assertNotIn(TOKEN, row["comment"])

    def test_no_comparison_of_a_line_of_text_spells_out_an_address_in_it(self):
        self.partner.function = "Via zed@example.org"
        key = self.chatting(**{**MASKED, "read": [*MASKED["read"], "function"]})

        def found(operator, *bounds):
            return [self.row(key, ["function", operator, one])["total"] for one in bounds]

        self.assertEqual(found(">", "Via zec", "Via zee"), [0, 0])
        self.assertEqual(found("<=", "Via zec", "Via zee"), [1, 1])
        self.assertEqual(found(">=", "Vi", "Vj"), [1, 0])

    def test_a_masked_text_is_not_written_back_over_its_values(self):
        self.partner.comment = written = "<p>Ring +44 20 7946 0958</p>"
        key = self.chatting(**MASKED, write=["comment"])
        request = {"model": "res.partner", "ids": self.partner.ids}
        edited = self.row(key)["records"][0]["comment"].replace("Ring", "Call")
        self.refusal("invalid_arguments", key, WRITE, **request, values={"comment": edited})
        self.assertEqual(self.partner.comment, written)
        self.assertFalse(self.env["agent.proposal"].search([("key_id.prefix", "=", key[:12])]))
        for value in ({"append": edited}, "No number any more"):
            reply = self.call(key, WRITE, **request, values={"comment": value})
            self.assertEqual(reply["status"], "pending")

    def test_a_long_text_is_masked_before_it_is_cut(self):
        self.partner.comment = f"{'x' * 1990} +44 20 7946 0958 and more"
        [row] = self.row(self.chatting(**MASKED))["records"]
        self.assertEqual((row["comment"][-8:], row["truncated"]), (" ***0958", ["comment"]))
