"""A record or a colleague given by name, where a tool would else need a search first."""

import itertools

from hypothesis import given, settings, strategies
from odoo.addons.agent_gateway.kernel.core import names
from odoo.addons.agent_gateway.kernel.core.errors import Refusal
from odoo.addons.agent_gateway.kernel.scope import choosing
from odoo.tests import BaseCase, tagged

from .common import ProposalCase

NOTE, REMIND, READ = "odoo_log_note", "odoo_schedule_activity", "odoo_read_messages"
WRITE = "erp_propose_write"


class TestNames(ProposalCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.approver.name = "Wilma Okonkwo"
        cls.key = cls.naming()

    @classmethod
    def naming(cls, **rule):
        rule = {**cls.RULE, "chatter": ["read", "note", "activity"], **rule}
        return cls.make_key(mode="read-write", models={"res.partner": rule})

    def requests(self, name):
        on = {"model": "res.partner", "name": name}
        reminder = {"summary": "Call", "due": "2099-01-05", "user": "okonkwo"}
        return {
            READ: on,
            NOTE: {**on, "text": "She rang", "idempotency_key": "note"},
            REMIND: {**on, **reminder, "idempotency_key": "reminder"},
            WRITE: {**on, "values": {"function": "Director"}},
        }

    def counts(self):
        models = ("mail.message", "mail.activity", "agent.proposal")
        return [self.env[model].search_count([]) for model in models]

    def refusals(self, code, name, key=None):
        before, requests = self.counts(), self.requests(name)
        found = [self.refusal(code, key or self.key, tool, **requests[tool]) for tool in requests]
        self.assertEqual(self.counts(), before)
        return found

    def test_each_tool_reaches_the_record_in_one_call(self):
        requests = self.requests("buyer, ada")
        replies = {tool: self.call(self.key, tool, **requests[tool]) for tool in requests}
        self.assertIn("She rang", self.partner.message_ids[0].body)
        self.assertEqual(self.partner.activity_ids.user_id, self.approver)
        self.assertIn(
            "She rang", self.call(self.key, READ, **requests[READ])["messages"][0]["text"]
        )
        self.approve(replies[WRITE]["proposal_id"], self.approver)
        self.assertEqual(self.partner.function, "Director")

    def test_two_of_one_name_are_told_apart_and_neither_is_written(self):
        self.partner.create({"name": "Ada Buyer", "city": "Lyon"})
        for refusal in self.refusals("ambiguous", "Ada Buyer"):
            self.assertEqual({row["city"] for row in refusal["candidates"]}, {None, "Lyon"})

    def test_a_slip_is_offered_and_not_taken(self):
        for refusal in self.refusals("not_found", "Ada Buyre"):
            self.assertEqual(refusal["did_you_mean"][0]["id"], self.partner.id)

    def test_a_record_out_of_scope_is_answered_as_one_that_does_not_exist(self):
        absent = [one["message"] for one in self.refusals("not_found", "Zebulon Quince")]
        self.partner.create({"name": "Zebulon Quince", "city": "Forbidden City"})
        hidden = self.refusals("not_found", "Zebulon Quince")
        self.assertEqual([one["message"] for one in hidden], absent)
        self.assertFalse(any("did_you_mean" in one for one in hidden))

    def test_a_masked_name_finds_nothing(self):
        self.refusals("policy_denied", "Ada Buyer", self.naming(mask={"name": "hash"}))

    def test_an_id_and_a_name_that_disagree_are_refused(self):
        other, before = self.partner.create({"name": "Bo Seller"}), self.counts()
        requests = self.requests("Ada Buyer")
        self.refusal("invalid_arguments", self.key, NOTE, **requests[NOTE], id=other.id)
        self.refusal("invalid_arguments", self.key, WRITE, **requests[WRITE], ids=other.ids)
        self.assertEqual(self.counts()[1:], before[1:])
        self.assertNotIn("She rang", "".join((other | self.partner).message_ids.mapped("body")))


class TestContacts(ProposalCase):
    GET = "odoo_get_partner"

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.key = cls.role_key("crm", tried=False)
        cls.firm = cls.partner.create({"name": "Tamarack Leeds Ltd", "is_company": True})
        names = ("Joanna Kleeman", "Mary-Ann Lee", "Ann Williams", "Jürgen Müller", "深圳华强电子")
        cls.people = cls.partner.create([{"name": n, "parent_id": cls.firm.id} for n in names])

    def chosen(self, name):
        reply = self.call(self.key, self.GET, name=name)
        self.assertEqual(reply["chosen"][0]["name"], reply["partner"]["name"])
        return reply["partner"]["name"]

    def test_whole_words_choose_whatever_their_case_and_accents(self):
        for typed, name in (
            ("tamarack", "Tamarack Leeds Ltd"),
            ("JURGEN MULLER", "Jürgen Müller"),
            ("Mueller", "Jürgen Müller"),
            ("Joanna at Tamarack", "Joanna Kleeman"),
            ("Tamarack Leeds Ltd, Ann Williams", "Ann Williams"),
            ("mary ann lee", "Mary-Ann Lee"),
            ("r-1", "Ada Buyer"),
            ("+1 (555) 010-2001", "Ada Buyer"),
        ):
            self.assertEqual(self.chosen(typed), name, typed)

    def test_a_part_of_a_word_a_plural_or_the_companys_word_is_only_offered(self):
        for typed in ("Ann Lee", "Ann William", "Ann Leeds", "Tamar", "华强"):
            refusal = self.refusal("not_found", self.key, self.GET, name=typed)
            self.assertTrue(refusal["did_you_mean"], typed)

    def test_too_many_records_with_those_words_choose_none(self):
        self.patch(choosing, "MAX_CHOICES", 1)
        self.partner.create([{"name": "Annex Williamson"}, {"name": "Williams, Ann"}])
        self.refusal("ambiguous", self.key, self.GET, name="Williams Ann")


@tagged("post_install", "-at_install")
class TestNearTwins(BaseCase):
    """Catalogues in which every name has twins that differ from it in one detail."""

    DETAILS = (
        ("Copper Pipe {}", ("1.5mm", "15mm", "150mm", "0.15mm", ".5mm", "5mm", "15m", "15 cm")),
        ("Hex Bolt {}", ("M8 x 10", "M8 x 100", "M10 x 8", "M80 x 10", "M8 x 1.0", "M18x10")),
        ("Valve {}", ('1/2"', '1 1/2"', '12"', '2"', "1/2'", '1.2"', '2/1"', '11/2"')),
        ("Rice {}", ("5 kg", "5 g", "5 x 10 kg", "50 kg", "1 005 kg", "0,5 kg", "25 kg")),
        ("Freezer {}", ("-18", "18", "18+", "180", "18-20", "A18", "18A")),
        ("{} Mat", ("Slip", "Non-Slip", "Anti Slip", "Slipper", "Slip Free", "Nonslip")),
        ("Cable {}", ("with Plug", "without Plug", "with Plugin", "with no Plug")),
        ("{} Water", ("Filtered", "Unfiltered", "Prefiltered", "Not Filtered", "Re-Filtered")),
        ("Adapter {}", ("USB to HDMI", "HDMI to USB", "USB-C to HDMI", "USB to HDMI2")),
        ("Part {}", ("4410-2200", "4410-2200-100", "441-02200", "2200-4410", "04410-2200")),
        ("Cell Type {}", ("A", "AA", "AAA", "A+", "A-", "AT")),
        ("Boot {}", ("Size 10", "Size 5 Pack 10", "Size 10.5", "Size 100")),
    )
    NAMES = [form.format(detail) for form, details in DETAILS for detail in details]
    TYPINGS = (str, str.upper, str.lower, lambda name: f" {name.replace(' ', '  ')} ")

    @settings(max_examples=60, derandomize=True, deadline=None, database=None)
    @given(strategies.sets(strategies.sampled_from(NAMES), min_size=20), strategies.data())
    def test_a_name_chooses_itself_and_one_that_is_missing_chooses_nothing(self, kept, data):
        catalogue = dict(enumerate(sorted(kept)))
        name = data.draw(strategies.sampled_from(self.NAMES))
        typed = data.draw(strategies.sampled_from(self.TYPINGS))(name)
        if name in kept:
            self.assertEqual(catalogue[names.choose("product", typed, catalogue)], name)
        else:
            with self.assertRaisesRegex(Refusal, "No product"):
                names.choose("product", typed, catalogue)

    def test_no_twin_fits_another(self):
        for form, details in self.DETAILS:
            for typed, stored in itertools.permutations(map(form.format, details), 2):
                self.assertFalse(names.fit(typed, names.Name(stored)), (typed, stored))

    def test_what_fits_is_among_what_the_database_is_asked_for(self):
        for typed, stored in (
            *((name.upper(), name) for name in self.NAMES),
            ("hex bolts m8x10", "Hex Bolt M8 × 10"),  # noqa: RUF001
            ("pipe 15 mm", "Copper Pipe 15mm"),
            ("pipe 1,5mm", "Copper Pipe 1.5 mm"),
            ("valve 1½", "Valve 1 1/2"),
            ("bag 1000", "Bag 1 000"),
            ("shelf", "Oak Shelves"),
            ("batteries", "Battery AA"),
            ("boxes", "Storage Box"),
            ("strasse", "Straße Sign"),
            ("Müller", "Mueller Oil"),
            ("obriens", "O'Brien's Tea"),
            ("acme sa", "Acme S.A."),
            ("nuts and bolts", "Nuts & Bolts"),
            ("ＡＢ１２", "AB-12"),  # noqa: RUF001
            ("istanbul", "İSTANBUL Rug"),
        ):
            self.assertTrue(names.fit(typed, names.Name(stored)), typed)
            for pattern in names.patterns(typed):
                self.assertRegex(stored, pattern, typed)
