"""What erp_search_read, erp_aggregate and erp_describe return."""

import base64
import json

from .common import GatewayCase

PIXEL = base64.b64encode(b'<svg xmlns="http://www.w3.org/2000/svg"/>')
READ = ["name", "phone", "comment", "is_company", "color", "country_id", "parent_id", "user_id"]
MINE = [["ref", "=", "reads"]]


class TestReads(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.spain = cls.env.ref("base.es")
        cls.hidden = cls.env["res.partner"].create({"name": "Hidden Holding", "is_company": True})
        cls.partners = cls.env["res.partner"].create(
            [
                {"name": f"Reader {n}", "ref": "reads", "color": n, "country_id": cls.spain.id}
                for n in range(1, 13)
            ]
        )
        rule = {"read": [*READ, "create_date", "child_ids"], "domain": MINE}
        cls.key = cls.make_key(max_records=10, timezone="Asia/Tokyo", models={"res.partner": rule})

    def read(self, **arguments):
        return self.call(self.key, "erp_search_read", model="res.partner", **arguments)

    def one(self, record, *fields):
        return self.read(domain=[["id", "=", record.id]], fields=list(fields))["records"][0]

    def test_a_page_is_capped_and_says_whether_there_is_more(self):
        first, rest = self.read(limit=500), self.read(offset=10)
        self.assertEqual((first["returned"], first["count"], first["has_more"]), (10, 10, True))
        self.assertEqual((rest["returned"], rest["has_more"]), (2, False))
        self.assertEqual([r["id"] for r in first["records"] + rest["records"]], self.partners.ids)
        self.assertEqual(first["company"], {"id": self.company.id, "name": self.company.name})

    def test_no_field_list_means_the_readable_fields_and_no_others(self):
        for fields in (None, [], "[]"):
            row = self.read(fields=fields)["records"][0]
            self.assertEqual(set(row), {"id", *READ, "create_date", "child_ids"})

    def test_empty_is_null_and_false_is_false(self):
        row = self.one(self.partners[0], "phone", "is_company", "parent_id")
        self.assertEqual((row["phone"], row["is_company"], row["parent_id"]), (None, False, None))
        self.assertIs(row["is_company"], False)

    def test_a_time_is_in_the_agents_zone_with_its_offset(self):
        self.cr.execute(
            "UPDATE res_partner SET create_date = '2027-03-10 20:00' WHERE ref = 'reads'"
        )
        row = self.one(self.partners[0], "create_date")
        self.assertEqual(row["create_date"], "2027-03-11T05:00:00+09:00")

    def test_a_related_record_is_named_only_inside_the_scope(self):
        first, second = self.partners[:2]
        first.write({"parent_id": self.hidden.id, "user_id": self.env.ref("base.user_admin").id})
        second.parent_id = first
        self.env["res.partner"].create({"name": "Hidden Child", "parent_id": first.id})
        row = self.one(first, "parent_id", "user_id", "country_id", "child_ids")
        self.assertEqual(row["parent_id"], {"id": self.hidden.id, "name": None})
        self.assertEqual(row["child_ids"], [{"id": second.id, "name": "Reader 2"}])
        self.assertEqual(row["user_id"]["name"], self.env.ref("base.user_admin").name)
        self.assertEqual(row["country_id"], {"id": self.spain.id, "name": "Spain"})

    def test_an_oversized_record_gives_a_bounded_reply_and_flags_the_cut(self):
        self.partners[0].write({"comment": "word " * 40_000, "image_1920": PIXEL})
        row = self.read(limit=1)["records"][0]
        self.assertEqual(row["truncated"], ["comment"])
        self.assertLess(len(json.dumps(row)), 3000)

    def test_guessed_names_are_answered_only_from_what_the_agent_may_see(self):
        def message(**arguments):
            arguments = {"model": "res.partner", **arguments}
            return self.refusal("policy_denied", self.key, "erp_search_read", **arguments)[
                "message"
            ]

        self.assertIn("Did you mean 'phone'?", message(fields=["phnoe"]))
        self.assertNotIn("email", message(fields=["emial"]))
        self.assertEqual(message(fields=["vat"]).replace("vat", "vut"), message(fields=["vut"]))
        self.assertIn("Did you mean 'res.partner'?", message(model="res.partners"))
        self.assertNotIn("account.move", message(model="account.invoice"))

    def test_an_operator_without_the_right_gets_an_error_and_not_an_empty_list(self):
        key = self.make_key(
            operator=self.make_user("base.group_user"),
            models={"res.partner.industry": {"read": ["name"]}},
        )
        self.assertTrue(self.call(key, "erp_search_read", model="res.partner.industry")["records"])
        lines = self.env["ir.model.access"].search(
            [("model_id.model", "=", "res.partner.industry")]
        )
        (lines - self.agent_of(key).group_id.model_access).active = False
        self.refusal("policy_denied", key, "erp_search_read", model="res.partner.industry")

    def test_the_queries_do_not_grow_with_the_page(self):
        self.partners.user_id = self.env.ref("base.user_admin")
        self.partners[1:].parent_id = self.hidden
        request = {"model": "res.partner", "fields": READ, "offset": 1}
        counts = [
            self.count_queries(self.key, "erp_search_read", limit=n, **request) for n in (1, 10)
        ]
        self.assertEqual(counts[0], counts[1])

    def test_totals_by_group(self):
        self.partners[:2].country_id = False
        measures = ["color:sum", "color:avg", "color:min", "color:max"]
        request = {"model": "res.partner", "group_by": ["country_id"], "measures": measures}
        groups = self.call(self.key, "erp_aggregate", **request)["groups"]
        self.assertEqual(
            [list(group.values()) for group in groups],
            [[{"id": self.spain.id, "name": "Spain"}, 10, 75, 7.5, 3, 12], [None, 2, 3, 1.5, 1, 2]],
        )

    def test_a_count_without_groups_is_one_row_even_when_nothing_matches(self):
        for domain, count in (([], 12), ([["color", ">", 99]], 0)):
            reply = self.call(self.key, "erp_aggregate", model="res.partner", domain=domain)
            self.assertEqual(reply["groups"], [{"count": count}])

    def test_periods_are_cut_in_the_agents_zone(self):
        self.cr.execute(
            "UPDATE res_partner SET create_date = '2027-03-31 20:00' WHERE ref = 'reads'"
        )
        for unit, label in (("day", "2027-04-01"), ("month", "2027-04"), ("quarter", "2027-Q2")):
            key = f"create_date:{unit}"
            reply = self.call(self.key, "erp_aggregate", model="res.partner", group_by=[key])
            self.assertEqual(reply["groups"], [{key: label, "count": 12}])

    def test_a_sum_beyond_32_bits_is_exact(self):
        self.partners.color = 2_000_000_001
        reply = self.call(self.key, "erp_aggregate", model="res.partner", measures=["color:sum"])
        self.assertEqual(reply["groups"][0]["color:sum"], 24_000_000_012)

    def test_only_numbers_can_be_measured(self):
        for measure in ("name:max", "color:array_agg", "country_id:max", "id:max", "color"):
            request = {"model": "res.partner", "measures": [measure]}
            self.refusal("invalid_arguments", self.key, "erp_aggregate", **request)

    def test_describe_gives_the_fields_of_one_model_and_the_quota_left(self):
        self.read(limit=3)
        described = self.call(self.key, "erp_describe", model="res.partner")
        country = described["models"]["res.partner"]["fields"]["country_id"]
        self.assertEqual((country["relation"], country["filterable"]), ("res.country", True))
        self.assertEqual(described["quota"]["rows_per_day"], {"limit": 200_000, "left": 199_997})
