"""A reply is right, or says what it left out and why."""

import json
from datetime import date, datetime

from odoo import Command

from .common import BusinessCase

READ, TOTAL = "erp_search_read", "erp_aggregate"
ORDERS = {"read": ["name", "partner_id", "state", "user_id", "date_order", "order_line"]}
PARTNERS = {"read": ["name", "parent_id", "state_id", "city"]}


class AnswerCase(BusinessCase):
    def reader(self, models, *tools, **policy):
        rules = {
            m: rule if isinstance(rule, dict) else {"read": rule} for m, rule in models.items()
        }
        return self.make_key(models=rules, tools=[READ, TOTAL, "erp_describe", *tools], **policy)

    def read(self, key, model, *domain, **more):
        return self.call(key, READ, model=model, domain=list(domain), **more)

    def ids(self, key, model, *domain):
        return [row["id"] for row in self.read(key, model, *domain)["records"]]

    def row(self, key, record, **more):
        [row] = self.read(key, record._name, ["id", "=", record.id], **more)["records"]
        return row

    def denied(self, key, model, *domain):
        return self.refusal("policy_denied", key, READ, model=model, domain=list(domain))["message"]


class TestPaths(AnswerCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.customer.write({"city": "Zion", "state_id": cls.env.ref("base.state_us_44").id})
        cls.middle = cls.customer.create({"name": "Branch", "parent_id": cls.customer.id})
        cls.contact = cls.customer.create({"name": "Kim", "parent_id": cls.middle.id})
        cls.own, cls.theirs = cls.make_order(), cls.make_order(partner_id=cls.contact.id)
        cls.both = (cls.own | cls.theirs).ids

    def test_child_of_takes_in_contacts_and_a_plain_filter_says_that_it_does_not(self):
        key = self.reader({"sale.order": ORDERS, "res.partner": PARTNERS})
        self.contact.active = False
        family = ["partner_id", "child_of", self.customer.id]
        self.assertEqual(self.ids(key, "sale.order", family), self.both)
        plain = self.read(key, "sale.order", ["partner_id", "=", self.customer.id])
        self.assertEqual((plain["total"], "child_of" in plain["notes"][0]), (1, True))
        self.assertIn(
            "parent_id", self.denied(self.reader({"sale.order": ORDERS}), "sale.order", family)
        )

    def test_child_of_passes_through_no_hidden_record(self):
        partners = {**PARTNERS, "domain": [["id", "!=", self.middle.id]]}
        key = self.reader({"sale.order": ORDERS, "res.partner": partners})
        found = self.ids(key, "sale.order", ["partner_id", "child_of", [self.customer.id]])
        self.assertEqual(found, self.own.ids)

    def test_a_path_works_where_each_step_is_readable(self):
        lines = ["product_id"]
        key = self.reader({"sale.order": ORDERS, "res.partner": PARTNERS, "sale.order.line": lines})
        state, ours = self.customer.state_id, ["id", "in", self.both]
        for condition in (
            ["partner_id.state_id", "=", state.id],
            ["partner_id.state_id.name", "ilike", state.name],
            ["partner_id.city", "=", "Zion"],
            ["order_line.product_id", "=", self.product.id],
        ):
            self.assertEqual(self.ids(key, "sale.order", ours, condition), self.both, condition)
        self.assertEqual(
            self.ids(key, "sale.order", ["partner_id.parent_id.name", "=", "Branch"]),
            self.theirs.ids,
        )
        counts = [
            self.count_queries(key, READ, model="sale.order", domain=[ours, *more])
            for more in ([], [["partner_id.parent_id.city", "!=", "x"]])
        ]
        self.assertEqual(*counts)

    def test_a_step_that_is_hidden_refuses_and_one_out_of_scope_does_not_match(self):
        masked = {**PARTNERS, "mask": {"city": "initials"}, "domain": [["name", "!=", "Kim"]]}
        key = self.reader({"sale.order": ORDERS, "res.partner": masked})
        for path in ("partner_id.city", "partner_id.email", "user_id.login", "team_id.name"):
            self.denied(key, "sale.order", [path, "=", "Zion"])
        reply = self.read(key, "sale.order", ["partner_id.name", "in", ["Kim", "Acme"]])
        self.assertEqual([row["id"] for row in reply["records"]], self.own.ids)
        self.assertIn("res.partner", reply["view"])


class TestWhatIsLeftOut(AnswerCase):
    def test_lost_leads_are_refused_with_the_reason_or_come_marked(self):
        lead = self.env["crm.lead"].create({"name": "Gone", "type": "opportunity"})
        lead.action_set_lost()
        lost, named = ["active", "=", False], ["name", "=", "Gone"]
        key = self.reader({"crm.lead": ["name"]})
        for domain in ([lost], [named, ["active", "!=", True]], ["!", ["active", "=", True]]):
            self.assertIn("archived: true", self.denied(key, "crm.lead", *domain))
        self.assertIn("lost", self.read(key, "crm.lead")["notes"][0])

        key = self.reader({"crm.lead": {"read": ["name"], "archived": True}})
        marked = [{"id": lead.id, "name": "Gone", "archived": True}]
        self.assertEqual(self.read(key, "crm.lead", named, lost)["records"], marked)
        self.assertEqual(self.row(key, lead), marked[0])
        self.assertIn("Filter on active", self.read(key, "crm.lead", named)["notes"][0])
        self.assertEqual(
            self.call(key, TOTAL, model="crm.lead", domain=[named, lost])["groups"], [{"count": 1}]
        )

    def test_a_filter_that_the_policy_rules_out_is_refused(self):
        domain = [["state", "=", "sale"], ["date_order", ">=", "2020-01-01"], ["name", "!=", "S1"]]
        rule = {"read": [*ORDERS["read"], "company_id"], "domain": domain}
        key = self.reader({"sale.order": rule}, "odoo_search_sale_order")
        for asked in (
            [["state", "=", "draft"]],
            [["state", "!=", "sale"]],
            ["|", ["state", "in", ["sent", "cancel"]], ["date_order", "<", "2019-06-01"]],
            [["company_id", "=", 999]],
        ):
            self.assertIn("cannot match", self.denied(key, "sale.order", *asked))
        self.refusal("policy_denied", key, "odoo_search_sale_order", state="quotation")
        self.assertTrue(self.ids(key, "sale.order", ["state", "in", ["draft", "sale"]]))
        self.assertEqual(self.ids(key, "sale.order", ["name", "=", "S1"]), [])

    def test_a_narrowed_view_is_stated_alike_whether_or_not_it_hides_anything(self):
        rep = self.make_user("sales_team.group_sale_salesman")
        order = self.make_order(user_id=rep.id)
        tools = ({"sale.order": ORDERS}, "odoo_sales_summary", "odoo_search_sale_order")
        key, mine = self.reader(*tools, operator=rep), ["id", "=", order.id]
        views = {
            self.read(key, "sale.order", mine)["view"],
            self.call(key, TOTAL, model="sale.order")["view"],
            self.call(key, "odoo_sales_summary")["view"],
            self.call(key, "odoo_search_sale_order")["view"],
        }
        self.assertEqual(views, {f"Only what {rep.name} ({rep.login}) may see in Odoo."})
        self.assertNotIn("view", self.read(self.reader(*tools), "sale.order"))
        described = self.call(key, "erp_describe")
        self.assertEqual(
            (described["operator_id"], described["database"]), (rep.id, self.cr.dbname)
        )
        self.assertEqual(described["today"], str(datetime.now().date()))

    def test_total_counts_beyond_the_page_and_says_where_it_stops(self):
        self.env["test.meter"].create([{}] * 31)
        key = self.reader({"test.meter": ["reading"]})
        for paging in ({"limit": 2}, {"offset": 30}, {"offset": 40}):
            self.assertEqual(self.read(key, "test.meter", **paging)["total"], 31)
        self.cr.execute("INSERT INTO test_meter (reading) SELECT generate_series(1, 9969)")
        self.assertNotIn("notes", self.read(key, "test.meter", limit=1))
        self.env["test.meter"].create({})
        reply = self.read(key, "test.meter", limit=1)
        self.assertEqual((reply["count"], reply["total"]), (1, 10_000))
        self.assertIn("more than 10000", reply["notes"][0])

    def test_never_possible_is_told_from_not_in_the_policy(self):
        order = self.make_order()
        key = self.writer({"sale.order": ["client_order_ref"], "crm.stage": {"read": ["name"]}})
        for model, values, cause in (
            ("sale.order", {"state": "sale"}, "never_possible"),
            ("account.move", {"ref": "x"}, "never_possible"),
            ("mail.message", {"body": "x"}, "never_possible"),
            ("sale.order", {"origin": "x"}, "not_in_policy"),
            ("crm.tag", {"name": "x"}, "not_in_policy"),
        ):
            request = {"model": model, "ids": order.ids, "values": values}
            body = self.refusal("policy_denied", key, "erp_propose_write", **request)
            self.assertEqual((body["cause"], "Did you" in body["message"]), (cause, False), model)
            self.assertEqual("url" in body, cause == "never_possible" and model != "mail.message")
        self.assertIn("Did you mean 'sale.order'", self.denied(key, "sales.order"))
        self.assertEqual(order.state, "draft")


class TestNames(AnswerCase):
    def test_an_archived_customer_and_product_are_named_marked_and_found(self):
        order = self.make_order()
        order.action_confirm()
        self.customer.write({"name": "Bygone Ltd", "city": "Secretville", "active": False})
        self.product.active = False
        key = self.reader({}, "odoo_search_sale_order", "odoo_sales_summary", "odoo_get_sale_order")
        customer = {"id": self.customer.id, "name": "Bygone Ltd", "archived": True}
        product = {"id": self.product.id, "name": "Chair", "archived": True}
        for given in ({"customer": "bygone"}, {"customer_id": self.customer.id}):
            reply = self.call(key, "odoo_search_sale_order", **given)
            self.assertEqual([row["customer"] for row in reply["orders"]], [customer])
            [group] = self.call(key, "odoo_sales_summary", group_by=["product"], **given)["groups"]
            self.assertEqual(group["product"], product)
        self.customer.copy({"name": "Bygone Ltd", "active": False})
        body = self.refusal("ambiguous", key, "odoo_search_sale_order", customer="Bygone")
        self.assertNotIn("Secretville", json.dumps(body))

    def test_a_name_and_an_id_must_agree_and_0_is_no_id(self):
        key, search = self.reader({}, "odoo_search_sale_order"), "odoo_search_sale_order"
        given = {"customer_id": self.customer.id}
        self.refusal("invalid_arguments", key, search, customer="Deco Addict", **given)
        self.assertEqual(
            self.call(key, search, customer="acme", **given)["customer"]["name"], "Acme"
        )
        self.assertTrue(self.call(key, search, customer_id=0)["orders"])
        self.customer.name = "Quokka Works"
        body = self.refusal("not_found", key, search, customer="Quoka Works")
        self.assertEqual(body["did_you_mean"][0]["id"], self.customer.id)

    def test_lookup_tables_are_named_unless_denied_or_narrowed(self):
        tag = self.env["crm.tag"].create({"name": "Hot"})
        lead = self.env["crm.lead"].create({"name": "Deal", "tag_ids": tag.ids})
        order = self.make_order(payment_term_id=self.env["account.payment.term"].search([])[0].id)
        move = self.env["stock.move"].search([], limit=1)
        task = self.env["project.task"].search([("stage_id", "!=", False)], limit=1)
        fields = {
            lead: ["stage_id", "team_id", "tag_ids"],
            order: ["payment_term_id"],
            move: ["location_id", "picking_type_id"],
            task: ["stage_id"],
        }
        key = self.reader({record._name: names for record, names in fields.items()})
        for record in fields:
            self.assertNotIn('"name": null', json.dumps(self.row(key, record)))
        self.assertEqual(self.row(key, lead)["tag_ids"], [{"id": tag.id, "name": "Hot"}])
        self.assertEqual(self.ids(key, "crm.lead", ["tag_ids.name", "=", "Hot"]), lead.ids)
        self.denied(key, "crm.stage")
        narrowed = {"read": ["name"], "domain": [["id", "!=", lead.stage_id.id]]}
        for key in (
            self.reader({"crm.lead": ["stage_id"]}, deny={"models": ["crm.stage"]}),
            self.reader({"crm.lead": ["stage_id"], "crm.stage": narrowed}),
        ):
            self.assertIsNone(self.row(key, lead)["stage_id"]["name"])

    def test_a_variant_has_its_values_and_its_readable_reference(self):
        colours = [Command.create({"name": name}) for name in ("Teal", "Ochre")]
        shade = self.env["product.attribute"].create({"name": "Shade", "value_ids": colours})
        choice = Command.create({"attribute_id": shade.id, "value_ids": shade.value_ids.ids})
        template = self.env["product.template"].create(
            {"name": "Screen", "attribute_line_ids": [choice]}
        )
        self.product = template.product_variant_ids.sorted("id")[0]
        self.product.default_code = "FURN_9777"
        line = self.make_order().order_line
        line.product_id = self.product
        for read, name in (
            (["name"], "Screen (Teal)"),
            (["name", "default_code"], "[FURN_9777] Screen (Teal)"),
        ):
            key = self.reader({"sale.order.line": ["product_id"], "product.product": read})
            self.assertEqual(self.row(key, line)["product_id"]["name"], name)
        key = self.reader({}, "odoo_search_product")
        for query, under in (
            ("FURN9777", "products"),
            ("teal screens", "products"),
            ("FURN_9778", "did_you_mean"),
        ):
            self.assertEqual(
                self.call(key, "odoo_search_product", query=query)[under][0]["id"], self.product.id
            )

    def test_a_selection_has_its_label_and_takes_it_and_a_row_can_have_its_link(self):
        lead = self.env["crm.lead"].create({"name": "Deal", "priority": "2"})
        key, own = self.reader({"crm.lead": ["priority"]}), ["id", "=", lead.id]
        for value in ("2", 2, "high"):
            reply = self.read(
                key, "crm.lead", own, ["priority", "=", value], fields=["priority", "url"]
            )
            self.assertEqual(reply["labels"], {"priority": {"2": "High"}})
        self.assertIn(f"/odoo/crm.lead/{lead.id}?", reply["records"][0]["url"])

    def test_scalar_properties_and_references_are_read_and_no_more(self):
        project = self.env["project.project"].create({"name": "Fit-out"})
        task = self.env["project.task"].create({"name": "Measure", "project_id": project.id})
        given = [
            {"string": "Floor", "type": "integer", "value": 3},
            {"string": "Side", "type": "selection", "selection": [["n", "North"]], "value": "n"},
            {"string": "Door password", "type": "char", "value": "sesame"},
            {
                "string": "Owner",
                "type": "many2one",
                "comodel": "res.partner",
                "value": self.customer.id,
            },
        ]
        task.task_properties = [
            {"name": f"p{n}", "definition_changed": True, **one} for n, one in enumerate(given)
        ]
        meter = self.env["test.meter"].create({"source": f"res.partner,{self.customer.id}"})
        rules = {"project.task": ["task_properties"], "test.meter": ["source"]}
        key = self.reader(rules)
        row = self.row(key, task)
        self.assertEqual(row["task_properties"], {"Floor": 3, "Side": "North"})
        self.assertEqual(row["truncated"], ["task_properties"])
        source = {"model": "res.partner", "id": self.customer.id, "name": None}
        self.assertEqual(self.row(key, meter)["source"], source)
        named = self.reader({**rules, "res.partner": ["name"]})
        self.assertEqual(self.row(named, meter)["source"], {**source, "name": "Acme"})
        self.refusal(
            "invalid_arguments", key, READ, model="test.meter", domain=[["source", "=", "x"]]
        )


class TestDates(AnswerCase):
    def test_any_date_that_is_returned_can_be_filtered_grouped_and_written(self):
        moments = [datetime(1, 1, 1), datetime(24, 3, 10, 9), datetime(9999, 12, 31, 23, 59, 59)]
        meters = self.env["test.meter"].create(
            [{"read_at": m, "read_on": m.date()} for m in moments]
        )
        for zone in ("America/Los_Angeles", "Asia/Tokyo"):
            key = self.writer({"test.meter": ["read_at", "read_on"]}, timezone=zone)
            for name in ("read_at", "read_on"):
                for meter in meters:
                    shown = self.row(key, meter)[name]
                    for value in (shown, shown[:10]):
                        if value is shown or meter == meters[1]:
                            self.assertEqual(
                                self.ids(key, "test.meter", [name, "=", value]), meter.ids, value
                            )
                    self.apply_to_a_new_meter(key, name, shown, meter[name])
                for unit in ("day", "week", "quarter"):
                    groups = self.call(key, TOTAL, model="test.meter", group_by=[f"{name}:{unit}"])[
                        "groups"
                    ]
                    self.assertEqual([group["count"] for group in groups], [1, 1, 1])
            self.assertEqual(
                self.ids(key, "test.meter", ["read_at", "<=", str(date.max)])[:2], meters.ids[:2]
            )

    def apply_to_a_new_meter(self, key, name, value, expected):
        meter = self.env["test.meter"].create({})
        self.apply(key, meter, **{name: value})
        self.assertEqual(meter[name], expected)
        meter.unlink()

    def test_a_time_is_matched_by_the_second_that_a_reply_shows(self):
        self.cr.execute(
            "UPDATE res_partner SET create_date = '2001-02-03 04:05:06.7' WHERE id = %s",
            self.customer.ids,
        )
        key = self.reader({"res.partner": ["create_date"]})
        shown = self.row(key, self.customer)["create_date"]
        self.assertEqual(
            self.ids(key, "res.partner", ["create_date", "=", shown]), self.customer.ids
        )

    def test_a_rules_time_from_the_domain_editor_is_in_utc(self):
        times = ("2027-03-10 08:00:00", "2027-03-10 10:00:00")
        meters = self.env["test.meter"].create([{"read_at": time} for time in times])
        rule = {"read": ["read_at"], "domain": [["read_at", ">=", "2027-03-10 09:00:00"]]}
        key = self.reader({"test.meter": rule}, timezone="Asia/Tokyo")
        self.assertEqual(self.ids(key, "test.meter"), meters[1].ids)
