"""Domains: what parses, what is refused, and that none leaves the scope."""

import random

from .common import GatewayCase, Refused

READ = [
    "name",
    "city",
    "color",
    "active",
    "type",
    "company_id",
    "create_date",
    "display_name",
    "parent_id",
]


def generated_domain(rng, values, depth=0):
    """A random domain over ``values`` (field to candidates), now and then a malformed one."""
    if depth < 3 and rng.random() < 0.5:
        operator = rng.choice("&||!")
        count = 1 if operator == "!" else rng.choices([2, 1, 0], [30, 1, 1])[0]
        return [
            operator,
            *(t for _ in range(count) for t in generated_domain(rng, values, depth + 1)),
        ]
    field = rng.choice(list(values))
    operator = rng.choice(["=", "=", "!=", "!=", "in", "not in", "ilike", "not ilike", ">", "<="])
    if field.endswith("id") and rng.random() < 0.3:
        operator = "child_of"
    value = rng.choice(values[field])
    return [[field, operator, [value, rng.choice(values[field])] if "in" in operator else value]]


class TestFilters(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.south = cls.env["res.company"].create({"name": "South"})
        common = {"ref": "filters", "city": "Lyon"}
        cls.ann, cls.bob, *cls.outside = cls.env["res.partner"].create(
            [
                {**common, "name": "Ann", "color": 1},
                {**common, "name": "Bob 100%", "color": 2, "company_id": cls.company.id},
                {**common, "name": "Other ref", "ref": "other"},
                {**common, "name": "Other company", "company_id": cls.south.id},
                {**common, "name": "Archived", "active": False},
                {**common, "name": "Hidden from the operator", "color": 9},
            ]
        )
        limited = cls.env["res.groups"].create({"name": "Not colour 9"})
        cls.env["ir.rule"].create(
            {
                "model_id": cls.env["ir.model"]._get_id("res.partner"),
                "domain_force": "[('color', '!=', 9)]",
                "groups": limited.ids,
            }
        )
        cls.env["ir.model.data"]._update_xmlids([{"xml_id": "test.limited", "record": limited}])
        cls.key = cls.make_key(
            operator=cls.make_user("base.group_user", "test.limited"),
            companies=[cls.company.name, "South"],
            timezone="Europe/Athens",
            tools=["erp_search_read", "erp_aggregate", "odoo_search_partner"],
            models={"res.partner": {"read": READ, "domain": [["ref", "=", "filters"]]}},
        )

    def found(self, domain, **more):
        reply = self.call(self.key, "erp_search_read", model="res.partner", domain=domain, **more)
        return self.env["res.partner"].browse(row["id"] for row in reply["records"])

    def refused(self, code, domain):
        request = {"model": "res.partner", "domain": domain}
        return self.refusal(code, self.key, "erp_search_read", **request)["message"]

    def test_json_python_spelling_and_implicit_and_all_parse(self):
        for domain in (
            [["city", "=", "Lyon"], ["color", "<", 2]],
            '[["city", "=", "Lyon"], ["color", "<", "2"]]',
            "[('active', '=', True), '!', ('color', '>=', 2)]",
            ["&", ["name", "ILIKE", "ann"], "|", ["company_id", "=", None], ["id", "in", []]],
        ):
            self.assertEqual(self.found(domain), self.ann, domain)

    def test_a_filter_that_does_not_parse_is_an_error_and_never_every_row(self):
        for domain in (
            '[["name","="',
            "__import__('os')",
            ["|"],
            ["|", ["name", "=", "Ann"]],
            [["name", "=", "Ann"], "!"],
            ["name", "=", "Ann"],
            [[1, "=", 1]],
            {},
            False,
            [["color", "ilike", "1"]],
            [["type", "=", "nope"]],
            [["name", "in", "Ann"]],
            [["name", "=like", "A\\"]],
            [["create_date", ">", "yesterday"]],
            [["company_id", "=", "South"]],
            [["city", "child_of", 1]],
            [["company_id.name.a.b", "=", 1]],
            [["company_id", "any", [["name", "=", "South"]]]],
            [["display_name", "ilike", "a"]],
        ):
            with self.subTest(domain):
                self.refused("invalid_arguments", domain)
        self.assertIn("not readable", self.refused("policy_denied", [["company_id.vat", "=", "1"]]))

    def test_the_stated_limits_hold(self):
        term = ["color", "=", 1]
        self.assertEqual(self.found(["|"] * 99 + [term] * 100), self.ann)
        self.assertIn("100 conditions", self.refused("too_large", [term] * 101))
        self.assertIn("10 levels", self.refused("too_large", ["!"] * 11 + [term]))
        self.assertIn("500 values", self.refused("too_large", [["id", "in", [1] * 501]]))

    def test_a_day_is_the_agents_day_and_an_offset_is_honoured(self):
        update = "UPDATE res_partner SET create_date = %s WHERE id = %s"
        self.cr.execute(update, ["2027-03-09 22:30", self.ann.id])
        self.cr.execute(update, ["2027-03-10 07:00", self.bob.id])
        for operator, value, expected in (
            ("=", "2027-03-10", self.ann | self.bob),
            ("<=", "2027-03-09", self.ann - self.ann),
            ("<=", "2027-03-10", self.ann | self.bob),
            ("=", "2027-03-10T09:00:00+02:00", self.bob),
            ("<", "2027-03-10 09:00:00", self.ann),
        ):
            self.assertEqual(self.found([["create_date", operator, value]]), expected, value)

    def test_a_query_is_text_and_not_a_pattern(self):
        reply = self.call(self.key, "odoo_search_partner", query="%")
        self.assertEqual([row["id"] for row in reply["partners"]], self.bob.ids)

    def test_order_is_checked_like_a_filter(self):
        self.assertEqual(self.found([], order="color DESC").ids, [self.bob.id, self.ann.id])
        for order, code in (("vat", "policy_denied"), ("id; DROP TABLE x", "invalid_arguments")):
            self.refusal(code, self.key, "erp_search_read", model="res.partner", order=order)

    def test_no_generated_domain_leaves_the_policy_the_company_or_the_operator(self):
        rng, allowed = random.Random(3), self.ann | self.bob
        values = {
            "id": [record.id for record in (*allowed, *self.outside)],
            "name": ["", "Other", "Archived", "%", None],
            "active": [True, False],
            "color": [0, 1, 9],
            "parent_id": [record.id for record in (*allowed, *self.outside)],
            "parent_id.name": ["Ann", "Other", "Hidden from the operator"],
            "parent_id.parent_id.color": [1, 9],
            "company_id.name": ["South", self.company.name],
            "company_id": [self.south.id, self.company.id, None],
        }
        results = set()
        self.bob.parent_id, self.outside[0].parent_id = self.outside[0], self.ann
        for _ in range(350):
            domain = generated_domain(rng, values)
            try:
                found = self.found(domain)
            except Refused as refusal:
                self.assertIn(refusal.error, ("invalid_arguments", "policy_denied"), domain)
                continue
            self.assertLessEqual(found, allowed, domain)
            counted = self.call(self.key, "erp_aggregate", model="res.partner", domain=domain)
            self.assertEqual(counted["groups"][0]["count"], len(found), domain)
            results.add(found)
        self.assertEqual(len(results), 4, "the generator should reach every subset")
