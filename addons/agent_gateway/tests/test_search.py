"""The search that forgives, whole values under a mask, and likely duplicates."""

import json
import re
import unicodedata
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st
from odoo.addons.agent_gateway.kernel.core import phones, words
from odoo.addons.agent_gateway.kernel.policy import files
from odoo.addons.agent_gateway.kernel.scope import resembling
from odoo.exceptions import UserError

from .common import GatewayCase

SEARCH = "odoo_search_partner"
OURS = [["ref", "=like", "#%"]]
EMAIL, PHONE = "doug.fletch@example.com", "(603)-996-3829"


class SearchCase(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.firm, cls.cafe, cls.parts, cls.irish, cls.city = cls.contacts(
            "Dako Addict", "Café Müller", "Battery & Shelves Co.", "Seán O'Brien", "東京商事"
        )
        [cls.person] = cls.contacts("Douglas Fletcher", email=EMAIL, phone=PHONE)
        cls.person.parent_id = cls.firm
        cls.key = cls.searcher()

    @classmethod
    def contacts(cls, *names, **values):
        return cls.env["res.partner"].create([{"name": n, "ref": "#", **values} for n in names])

    @classmethod
    def searcher(cls, quota=None, **rule):
        return cls.make_key(
            mode="read-write",
            tools=[SEARCH, "erp_search_read", "erp_describe", "erp_propose_create"],
            quota=quota or {},
            models={"res.partner": {"read": ["name"], "domain": OURS, **rule}},
        )

    def found(self, key=None, under="partners", **arguments):
        rows = self.call(key or self.key, SEARCH, **arguments)[under]
        return self.env["res.partner"].browse(row["id"] for row in rows)


class TestSearch(SearchCase):
    def test_words_match_in_any_order_spelling_and_number(self):
        for expected, queries in (
            (self.cafe, ("Cafe Muller", "MUELLER cafe", "café, müller", "Cafe\u0301")),
            (self.person, ("Douglas at Dako Addict", "Dako Addict, Douglas Fletcher", "dako doug")),
            (self.firm, ("Dako Addict", "addicts", "dako-addict")),
            (self.parts, ("batteries", "shelf battery", "Battery and Shelves")),
            (self.irish, ("sean obrien", "O\u2019Brien", "o brien")),
            (self.city, ("東京",)),
        ):
            for query in queries:
                with self.subTest(query):
                    self.assertEqual(self.found(query=query), expected)

    def test_a_slip_is_offered_and_is_no_match(self):
        for query, meant in (
            ("Dako Adict", self.firm),
            ("DakoAddict", self.firm),
            ("Duglas Flecher", self.person),
            ("Duglas at Dako Addict", self.person),
            ("Caffe Miller", self.cafe),
        ):
            with self.subTest(query):
                self.assertFalse(self.found(query=query))
                self.assertEqual(self.found(under="did_you_mean", query=query)[:1], meant)
        reply = self.call(self.key, SEARCH, query="Zebulon Quartz")
        self.assertEqual(reply["did_you_mean"], [])
        self.assertEqual(reply["not_searched"], ["email", "phone", "vat"])
        self.assertNotIn("did_you_mean", self.call(self.key, SEARCH, query="Dako", offset=9))

    def test_a_company_outside_the_scope_does_not_find_its_people(self):
        self.firm.ref = "hidden"
        self.assertFalse(self.found(query="Douglas Dako"))
        self.assertFalse(self.found(under="did_you_mean", query="Dako Adict"))

    def test_a_readable_phone_is_found_by_its_digits(self):
        numbers = {"phone", "mobile"} & set(self.person._fields)
        key = self.searcher(read=["name", *numbers])
        self.cafe[min(numbers)] = "+33 6 12 34 56 78"
        for argument in ("query", "phone"):
            for text, expected in (
                ("6039963829", self.person),
                ("+1 603 996 3829", self.person),
                ("996-3829", self.person),
                ("06.12.34.56.78", self.cafe),
                ("+44 603 996 3828", self.cafe.browse()),
            ):
                self.assertEqual(self.found(key, **{argument: text}), expected, text)

    def test_a_masked_value_is_not_searched_and_the_reply_says_so(self):
        for arguments in ({"query": EMAIL}, {"email": EMAIL}, {"email": EMAIL, "query": "Müller"}):
            reply = self.call(self.key, SEARCH, **arguments)
            self.assertIn("email", reply["not_searched"])
            self.assertNotIn("Fletcher", json.dumps(reply["partners"]))

    def test_any_text_finds_itself_in_python_and_in_postgresql(self):
        @settings(max_examples=150, derandomize=True, database=None, deadline=None)
        @given(
            st.text(st.characters(exclude_categories=("C", "Z", "M")) | st.just(" "), min_size=1)
        )
        def check(text):
            text = unicodedata.normalize("NFC", text)
            for pattern in words.patterns(text) if text.strip() else ():
                self.cr.execute("SELECT %s ~ %s", [text, pattern])
                self.assertEqual((self.cr.fetchone()[0], bool(re.search(pattern, text))), (1, 1))

        check()

    def test_colleagues_are_found_and_nobody_else(self):
        key = self.make_key(tools=["odoo_search_user"])
        south = self.env["res.company"].create({"name": "South"})
        colleague = self.make_user("base.group_user")
        others = self.make_user("base.group_portal") | self.make_user(
            "base.group_user", companies=south
        )
        self.agent_of(key).extra_group_ids = self.env.ref("base.group_user")
        (colleague | others | self.agent_of(key).user_id).name = "Zoë Quartz"
        row = [{"id": colleague.id, "name": "Zoë Quartz"}]
        self.assertEqual(self.call(key, "odoo_search_user", query="quartz zoe")["users"], row)
        self.assertEqual(self.call(key, "odoo_search_user", query="Quarts")["did_you_mean"], row)
        self.refusal("policy_denied", self.key, "odoo_search_user")

    def test_what_a_client_adds_or_fills_in_is_dropped(self):
        added = {
            "toolCallId": "call_1",
            "sessionId": "s",
            "action": "sendMessage",
            "chatInput": "x",
        }
        self.assertEqual(self.found(query="Müller", limit=0, email="", **added), self.cafe)
        self.refusal("invalid_arguments", self.key, SEARCH, action="delete")


class TestLookup(SearchCase):
    def test_the_whole_value_finds_and_no_part_of_it_does(self):
        key = self.searcher(lookup=["email", "phone"])
        for name, wholes, parts in (
            ("email", (EMAIL, f" {EMAIL.upper()} "), ("fletch@example.com", "doug%@example.com")),
            ("phone", ("6039963829", "+1 603 996 3829"), ("9963829", "039963829 1", "603996382")),
        ):
            for argument in (name, "query"):
                for text in (*wholes, *parts):
                    found = self.found(key, **{argument: text})
                    self.assertEqual(found.ids, self.person.ids if text in wholes else [], text)
        self.assertNotIn(EMAIL, json.dumps(self.call(key, SEARCH, email=EMAIL)))
        read = {"model": "res.partner", "domain": [["email", "=", EMAIL]]}
        self.assertEqual(self.call(key, "erp_search_read", **read)["total"], 1)
        read["domain"] = [["email", "ilike", "doug"]]
        self.refusal("policy_denied", key, "erp_search_read", **read)

    def test_a_country_code_is_all_that_may_be_left_out(self):
        for typed, matches in (("2079460958", 1), ("02079460958", 1), ("079460958", 0)):
            self.assertEqual(bool(re.search(phones.whole(typed), "+442079460958")), matches, typed)

    def test_each_is_charged_and_audited_whether_or_not_it_matches(self):
        key = self.searcher({"lookups_per_day": 2}, lookup=["email"])
        self.found(key, query="Douglas")
        self.found(key, email="wrong@example.com")
        self.found(key, query=EMAIL)
        body = self.refusal("quota_exceeded", key, SEARCH, email=EMAIL)
        self.assertNotIn("Fletcher", json.dumps(body))
        self.assertEqual(self.found(key, query="Douglas"), self.person)
        self.assertEqual(self.call(key, "erp_describe")["quota"]["lookups_per_day"]["left"], 0)
        summaries = self.entries(self.agent_of(key), tool=SEARCH).mapped("summary")
        self.assertEqual(["res.partner.email" in one for one in summaries], [0, 1, 1, 1, 0])
        self.assertNotIn(EMAIL, str(summaries))

    def test_the_import_says_what_it_opens_and_the_export_keeps_it(self):
        agents = self.env["agent.agent"]
        text = "agents: {finder: {models: {res.partner: {lookup: [%s], archived: true}}}}"
        report = files.load(agents, (text % "Email").encode())
        self.assertIn("test whole values of email, up to 200 a day", str(report))
        exported = files.dump(agents._named("finder"))
        self.assertEqual(files.load(agents, exported.encode()).changes, {"finder": []})
        self.assertIn("archived: true", exported)
        with self.assertRaisesRegex(UserError, "no stored line of text"):
            files.load(agents, (text % "color").encode())


class TestDuplicates(SearchCase):
    def propose(self, values, **rule):
        key = self.searcher(create=["name", "ref", "email"], **rule)
        request = {"model": "res.partner", "values": {"ref": "#", **values}, "idempotency_key": "1"}
        reply = self.call(key, "erp_propose_create", **request)
        warned = [w["id"] for w in reply.get("warnings", ()) if w["code"] == "likely_duplicate"]
        approver = self.make_user("agent_gateway.group_approver", "base.group_partner_manager")
        return warned, self.env["agent.proposal"].with_user(approver).browse(
            reply["proposal_id"]
        ).review

    def test_nearly_the_same_name_warns_both(self):
        for name in ("Dako Adict", "addict, dako"):
            warned, review = self.propose({"name": name})
            self.assertEqual(warned, self.firm.ids)
            self.assertIn(f"/odoo/res.partner/{self.firm.id}", review)
        warned, review = self.propose({"name": "Douglas Quartz"})
        self.assertEqual((warned, "Likely duplicate" in review), ([], False))

    def test_a_hidden_email_warns_the_approver_alone_unless_it_may_be_looked_up(self):
        for rule, expected in (
            ({}, []),
            ({"lookup": ["email"]}, self.person.ids),
            ({"lookup": ["email"], "quota": {"lookups_per_day": 0}}, []),
            ({"read": ["name", "email"]}, self.person.ids),
        ):
            warned, review = self.propose({"name": "Someone New", "email": EMAIL.upper()}, **rule)
            self.assertEqual(warned, expected, rule)
            self.assertIn("Douglas Fletcher", review)

    def test_a_contact_outside_the_scope_does_not_warn_the_agent(self):
        self.firm.ref = "hidden"
        self.assertEqual(self.propose({"name": "Dako Addict"})[0], [])

    def test_a_list_finds_each_steps_duplicate_in_one_pass_over_the_contacts(self):
        [listed] = self.contacts("Ledger", email="Desk <a@ledger.example>, b@ledger.example")
        [abroad] = self.contacts("Quay", phone="+32 2 290 00 07 ext. 4")
        twins = [
            ({"name": "Muller, Cafe"}, self.cafe),
            ({"name": "東京商事"}, self.city),
            ({"name": "One", "email": "B@Ledger.example"}, listed),
            ({"name": "Two", "phone": "02/290.00.07"}, abroad),
            ({"name": "Three", "phone": "+1 603 996 3829"}, self.person),
        ]
        others = [{"name": "Four", "phone": "+33 1 290 00 07"}, {"name": "!!", "email": "b@l.ex"}]
        fields = ["name", "ref", "email", "phone"]
        rule = {"read": fields, "create": fields, "domain": OURS}
        key = self.make_key(
            mode="read-write", tools=["erp_propose_changes"], models={"res.partner": rule}
        )
        steps = [
            {"op": "create", "model": "res.partner", "values": {"ref": "#", **values}}
            for values in [*(values for values, _ in twins), *others]
        ]
        with (
            patch.object(resembling, "_ROWS_AT_ONCE", 3),
            patch.object(resembling, "_batches", wraps=resembling._batches) as passes,
        ):
            reply = self.call(key, "erp_propose_changes", changes=steps, idempotency_key="1")
        self.assertEqual([w["id"] for w in reply["warnings"]], [twin.id for _, twin in twins])
        self.assertEqual(passes.call_count, 1)
