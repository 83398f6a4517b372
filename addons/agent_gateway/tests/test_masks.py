"""A mask cannot be undone."""

import json
import random
from unittest.mock import patch

from odoo.exceptions import UserError, ValidationError

from .common import GatewayCase
from .test_filters import generated_domain

EMAIL, PHONE, VAT = "qmarked.one@example.com", "+1 555 867 2001", "ZXMARK77001234"
MASKS = {"email": "email", "phone": "last4", "vat": "last4"}
RULE = {
    "read": ["name", "city", "parent_id", "color", *MASKS],
    "write": ["phone", "email", "function", "street"],
    "mask": MASKS,
    "domain": [["zip", "=", "masks"]],
}
TOOLS = ["odoo_search_partner", "erp_search_read", "erp_aggregate", "erp_describe"]


class TestMasks(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        partners = cls.env["res.partner"].with_context(no_vat_validation=True)
        values = {"email": EMAIL, "phone": PHONE, "vat": VAT, "zip": "masks", "city": "Bern"}
        cls.marked = partners.create({"name": "Mark Edwards", "is_company": True, **values})
        cls.nameless = partners.browse(partners.name_create(EMAIL)[0])
        cls.nameless.write({"zip": "masks", "is_company": True})
        cls.outsider = partners.create({"name": "Aaa Outsider", "is_company": True})
        cls.children = partners.create(
            [
                {"name": f"Child {n}", "parent_id": parent.id, "zip": "masks", "type": "other"}
                for n, parent in enumerate((cls.marked, cls.nameless, cls.outsider))
            ]
        )
        cls.outsider.zip = False  # Odoo copied its first contact's.
        tools = [*TOOLS, "erp_propose_write", "erp_proposal_status"]
        cls.key = cls.make_key(mode="read-write", tools=tools, models={"res.partner": RULE})

    def reply(self, tool, arguments):
        reply = self.send("call_tool", key=self.key, tool=tool, arguments=arguments)
        reply.get("refusal", {}).pop("call_id", None)
        reply.get("result", {}).pop("quota", None)
        return reply

    def row(self, key, record):
        request = {"model": "res.partner", "domain": [["id", "=", record.id]]}
        return self.call(key, "erp_search_read", **request)["records"][0]

    def test_the_five_strategies(self):
        masks = {"email": "email", "phone": "last4", "name": "initials", "vat": "hash"}
        masks["color"] = "redact"
        key = self.make_key(models={"res.partner": {"read": [*masks, "parent_id"], "mask": masks}})
        row, child = self.row(key, self.marked), self.row(key, self.children[0])
        self.assertEqual(
            [row[name] for name in ("email", "phone", "name", "color")],
            ["q***@example.com", "***2001", "M. E.", "***"],
        )
        self.assertEqual(child["parent_id"]["name"], "M. E.")
        self.assertRegex(row["vat"], "^#[0-9a-f]{16}$")
        self.assertEqual(child["vat"], row["vat"])
        self.env["ir.config_parameter"].set_param("agent_gateway.secret", "another")
        self.assertNotEqual(self.row(key, self.marked)["vat"], row["vat"])

    def test_only_an_explicit_read_lifts_a_default_mask(self):
        for rule, email in (({"read": ["city"]}, "q***@example.com"), ({"read": ["email"]}, EMAIL)):
            key = self.make_key(tools=["odoo_search_partner"], models={"res.partner": rule})
            [found, *_] = self.call(key, "odoo_search_partner", query="Mark Edw")["partners"]
            self.assertEqual((found["email"], found["phone"]), (email, "***2001"))

    def test_a_denied_field_leaves_the_fixed_tools_too(self):
        key = self.make_key(tools=["odoo_search_partner"], deny={"fields": ["cit*"]})
        self.assertNotIn("city", self.call(key, "odoo_search_partner", limit=1)["partners"][0])

    def test_a_masked_field_cannot_filter_sort_or_group(self):
        for tool, arguments in (
            ("erp_search_read", {"domain": [["vat", "=like", "Z%"]]}),
            ("erp_search_read", {"domain": ["|", ["id", "=", 1], "!", ["email", "=", None]]}),
            ("erp_search_read", {"order": "phone"}),
            ("erp_aggregate", {"group_by": ["vat"]}),
            ("erp_aggregate", {"measures": ["email:max"]}),
        ):
            self.refusal("policy_denied", self.key, tool, model="res.partner", **arguments)

    def test_a_policy_that_leaves_a_twin_readable_is_refused(self):
        fields = self.env["res.partner"]._fields
        for masked, twins in {
            "email": ["email_normalized", "email_formatted", "display_name"],
            "email_normalized": ["email"],
            "phone": ["phone_sanitized", "phone_mobile_search"],
            "street": ["contact_address"],
            "name": ["complete_name", "commercial_company_name", "parent_name"],
            "vat": ["peppol_endpoint", "partner_vat_placeholder", "same_vat_partner_id"],
        }.items():
            for twin in filter(fields.__contains__, twins):
                rule = {"read": [masked, twin], "mask": {masked: "redact"}}
                with self.assertRaisesRegex(UserError, f"{twin} would give away the masked"):
                    self.make_agent(name="twin", models={"res.partner": rule})
        self.assertFalse(self.env["agent.agent"]._named("twin"))

    def test_a_guess_at_a_hidden_value_gets_the_same_answer_right_or_wrong(self):
        self.marked.street = "Spy"
        for name, right, old in (("phone", PHONE, "***2001"), ("street", "Spy", "***")):
            for guess in (right, "wrong"):
                request = {"model": "res.partner", "ids": self.marked.ids, "values": {name: guess}}
                [entry] = self.call(self.key, "erp_propose_write", **request)["diff"]
                self.assertEqual(entry["changes"], {name: {"from": old, "to": guess}})

    def test_a_business_rule_that_is_all_values_says_nothing_of_them(self):
        def refuse(partner, values):
            other = self.outsider.with_env(partner.env)
            raise ValidationError(
                f"{partner.name} ({partner.vat}, {partner.email}) is {other.name}"
            )

        request = {"model": "res.partner", "ids": self.marked.ids, "values": {"function": "x"}}
        with patch.object(type(self.marked), "_fields_sync", refuse):
            body = self.refusal("business_rule", self.key, "erp_propose_write", **request)
        self.assertRegex(body["message"], "^A rule in Odoo refuses these values")

    def test_a_business_rule_loses_hidden_numbers_and_keeps_its_own(self):
        def refuse(partner, values):
            hidden = partner.partner_latitude
            raise ValidationError(f"Max 500: {hidden}, {hidden:,.2f} or {hidden * 7:.0f}.")

        self.marked.partner_latitude = 1234.567
        request = {"model": "res.partner", "ids": self.marked.ids, "values": {"function": "x"}}
        with patch.object(type(self.marked), "_fields_sync", refuse):
            body = self.refusal("business_rule", self.key, "erp_propose_write", **request)
        self.assertRegex(body["message"], r"^Max 500: …, … or …\. \(An admin")

    def test_a_guess_at_an_address_that_is_a_name_is_a_proposal_like_any_other(self):
        rule = {"read": ["name"], "write": ["name"]}
        key = self.make_key(mode="read-write", models={"res.partner": rule})
        for guess in (EMAIL, "wrong@example.com"):
            request = {"model": "res.partner", "ids": self.nameless.ids, "values": {"name": guess}}
            self.assertEqual(self.call(key, "erp_propose_write", **request)["status"], "pending")

    def test_a_name_with_an_at_sign_that_is_no_address_is_found(self):
        self.marked.name = "Bed@Home B.V."
        found = self.call(self.key, "odoo_search_partner", query="bed@home")["partners"]
        self.assertEqual([row["name"] for row in found], ["Bed@Home B.V."])

    def generated_calls(self, seed, count):
        rng = random.Random(seed)
        texts = [EMAIL, "qmarked", "qother", PHONE, VAT, "Mark", "r", "Bern", "Outsider", None]
        names = ["name", "name", "name", "city", "city", "parent_id", "email", "vat", "website"]
        values = {"name": texts, "city": texts, "parent_id": [*self.children.parent_id.ids, EMAIL]}
        for _ in range(count):
            tool, chosen = rng.choice([*TOOLS, *TOOLS[:3] * 3]), values
            if rng.random() < 0.15:
                chosen = dict.fromkeys(["email", "vat", "display_name", "parent_id.vat"], texts)
            request = {"model": "res.partner"}
            if tool == "odoo_search_partner":
                request = {"query": rng.choice(texts)}
            elif tool != "erp_describe":
                request["domain"] = generated_domain(rng, chosen, 2) if rng.random() < 0.6 else []
                shaping = rng.choice(names)
                if tool == "erp_aggregate":
                    request["group_by"] = [shaping]
                else:
                    request["order"] = f"{shaping} {rng.choice(['asc', 'desc'])}"
            yield tool, request

    def test_changing_only_hidden_values_never_changes_a_reply(self):
        calls = list(self.generated_calls(5, 200))
        before = [self.reply(*call) for call in calls]
        self.marked.write(
            {
                "email": "qother.two@example.com",
                "phone": "+44 20 7946 2001",
                "vat": "AAOTHER99991234",
                "website": "https://hidden.example.com",
            }
        )
        self.nameless.write({"name": "qother@example.com", "email": "qother@example.com"})
        self.outsider.write({"name": "Zzz Renamed", "city": "Bern"})
        for call, expected in zip(calls, before, strict=True):
            self.assertEqual(self.reply(*call), expected, call)
        self.assertGreater(sum(bool(r.get("result", {}).get("returned")) for r in before), 50)

    def test_the_marked_partner_appears_in_no_reply_error_or_audit_entry(self):
        request = {"model": "res.partner", "ids": [self.marked.id, self.nameless.id]}
        calls = [
            *self.generated_calls(8, 120),
            ("erp_propose_write", {**request, "values": {"email": "new@example.com"}}),
            ("erp_propose_write", {**request, "values": {"phone": "1"}, "reason": f"was {PHONE}"}),
            ("erp_propose_write", {**request, "values": {"vat": VAT}}),
            ("erp_proposal_status", {}),
        ]
        replies = [self.reply(*call) for call in calls]
        self.assertEqual(replies[-1]["result"]["returned"], 2)
        entries = self.entries(self.agent_of(self.key)).read(["summary", "tool", "error"])
        self.assertIn("***2001", json.dumps(replies))
        for mark in ("qmarked", "555 867", "ZXMARK"):
            self.assertNotIn(mark, json.dumps([replies, entries]))
