"""Policies on models for which the gateway has no code."""

from datetime import date, datetime

from odoo.addons.agent_gateway.kernel.approval import stored
from odoo.addons.agent_gateway.kernel.policy import files
from odoo.addons.agent_gateway.kernel.scope import grouping
from odoo.exceptions import UserError

from .common import MANAGER, BusinessCase


class TestAnyModel(BusinessCase):
    def rows(self, key, records, *fields):
        request = {"model": records._name, "domain": [["id", "in", records.ids]], "fields": fields}
        return self.call(key, "erp_search_read", **request)["records"]

    def findings(self, key, kind):
        action = self.agent_of(key).action_check_access()
        found = self.env["agent.access.check"].browse(action["res_id"]).finding_ids
        return {finding.subject: finding.advice for finding in found if finding.kind == kind}

    def test_leads_can_be_read_totalled_changed_and_created(self):
        lead = self.env["crm.lead"].create({"name": "Desks", "expected_revenue": 100})
        fields = ["name", "expected_revenue", "priority", "user_id"]
        rule = {"read": [*fields, "stage_id"], "write": fields, "create": fields}
        key = self.writer({"crm.lead": rule, "crm.stage": {"read": ["name"]}})
        [row] = self.rows(key, lead)
        self.assertEqual((row["stage_id"]["name"], row["currency"]), (lead.stage_id.name, "USD"))
        self.apply(key, lead, expected_revenue="250.5", priority="2", user_id=self.approver.id)
        self.assertEqual((lead.expected_revenue, lead.user_id), (250.5, self.approver))
        made = self.approve(
            self.create(key, "crm.lead", name="Desks", expected_revenue=50).id, self.approver
        )
        self.assertEqual((made.state, made.failure), ("committed", False))
        request = {"domain": [["name", "=", "Desks"]], "measures": ["expected_revenue:sum"]}
        groups = self.call(key, "erp_aggregate", model="crm.lead", **request)["groups"]
        self.assertEqual(groups, [{"currency": "USD", "count": 2, "expected_revenue:sum": 300.5}])
        self.assertEqual(self.findings(key, "missing"), {})

    def test_purchases_can_be_read_changed_and_created_as_drafts(self):
        self.env["ir.default"].set("purchase.order", "state", "purchase")
        rule = {
            "read": ["name", "partner_id", "amount_total", "state"],
            "write": ["partner_ref"],
            "create": ["partner_id"],
        }
        key = self.writer({"purchase.order": rule, "res.partner": {"read": ["name"]}})
        made = self.approve(
            self.create(key, "purchase.order", partner_id=self.customer.id).id, self.approver
        )
        self.assertEqual((made.state, made.failure), ("committed", False))
        order = self.env["purchase.order"].browse(stored.written(made))
        self.apply(key, order, partner_ref="V-7")
        [row] = self.rows(key, order)
        self.assertEqual(
            (row["state"], row["partner_id"]["name"], order.partner_ref), ("draft", "Acme", "V-7")
        )
        self.assertRegex(row["name"], r"^P\d+$")
        self.assertEqual(self.findings(key, "missing"), {})

    def test_check_access_finds_a_right_that_only_a_write_needs(self):
        key = self.writer({"res.partner": ["function"]})
        self.assertEqual(self.findings(key, "missing"), {})
        self.env["res.partner"].create({"name": "Sample"})
        self.patch(type(self.customer), "write", lambda p, _: p.env["test.meter"].create({}))
        self.refuse("policy_denied", key, self.customer, function="HQ")
        self.assertRegex(
            self.findings(key, "missing")["res.partner"], "(?s)trial write.*test.meter"
        )

    def test_a_total_of_products_is_whole_and_a_cost_is_in_the_companys_currency(self):
        self.patch(grouping, "MAX_GROUPS", 5)
        euro, products = self.env.ref("base.EUR"), self.env["product.product"]
        south = self.env["res.company"].create({"name": "Euro South", "currency_id": euro.id})
        rules = {"product.product": {"read": ["list_price", "standard_price"]}}
        agent = self.make_agent(models=rules, companies=[south.name])
        agent.extra_group_ids = self.env.ref("base.group_user")
        key, shared = agent._issue_key(), products.search_count([("company_id", "=", False)])
        for measure, currency in (("list_price:avg", "USD"), ("standard_price:avg", "EUR")):
            reply = self.call(key, "erp_aggregate", model=products._name, measures=[measure])
            [group] = reply["groups"]
            self.assertEqual((group["currency"], group["count"]), (currency, shared))
        self.patch(grouping, "MAX_GROUPS", 0)
        self.refusal("too_large", key, "erp_aggregate", model=products._name, measures=[measure])

    def test_an_approver_cannot_create_what_their_record_rules_forbid(self):
        own_only = self.make_user("agent_gateway.group_approver", "sales_team.group_sale_salesman")
        key = self.writer({"crm.lead": {"create": ["name", "user_id"]}})
        for owner, state, made in ((self.approver, "failed", 0), (own_only, "committed", 1)):
            proposal = self.create(key, "crm.lead", name="Whose?", user_id=owner.id)
            self.approve(proposal.id, own_only)
            count = self.env["crm.lead"].search_count([("name", "=", "Whose?")])
            self.assertEqual((proposal.state, count), (state, made))

    def test_a_proposed_line_is_stale_once_its_price_has_moved(self):
        order, readable = self.make_order(), {"read": ["name"]}
        rules = {"sale.order": readable, "product.product": readable}
        key = self.writer({**rules, "sale.order.line": {"create": ["order_id", "product_id"]}})
        line = {"order_id": order.id, "product_id": self.product.id}
        proposal = self.create(key, "sale.order.line", **line)
        self.product.list_price = 1
        self.approve(proposal.id, self.approver)
        self.assertEqual((proposal.state, len(order.order_line)), ("stale", 1))

    def test_currencies_are_never_added(self):
        euro = self.env.ref("base.EUR")
        euro.active = True
        pricelist = self.env["product.pricelist"].create({"name": "Euro", "currency_id": euro.id})
        orders = self.make_order() | self.make_order(pricelist_id=pricelist.id)
        orders.order_line.price_unit = 1000
        key = self.make_key(
            models={
                "sale.order": {"read": ["amount_untaxed", "state"]},
                "sale.order.line": {"read": ["price_unit"]},
            }
        )
        for records, measure in (
            (orders, "amount_untaxed:sum"),
            (orders.order_line, "price_unit:sum"),
        ):
            request = {"domain": [["id", "in", records.ids]], "measures": [measure]}
            groups = self.call(key, "erp_aggregate", model=records._name, **request)["groups"]
            self.assertEqual(
                {g["currency"]: g[measure] for g in groups}, {"EUR": 1000, "USD": 1000}
            )

    def test_an_operator_who_sees_only_their_own_orders_narrows_the_agent(self):
        operator = self.make_user("sales_team.group_sale_salesman")
        own, other = self.make_order(user_id=operator.id), self.make_order(user_id=self.approver.id)
        key = self.writer({"sale.order": ["client_order_ref"]}, operator=operator)
        self.assertEqual([row["id"] for row in self.rows(key, own | other)], own.ids)
        self.refuse("not_found", key, other, client_order_ref="X")
        self.apply(key, own, client_order_ref="X")

    def test_a_spanish_agent_finds_and_changes_the_spanish_name_only(self):
        self.product.with_context(lang="es_ES").name = "Silla"
        key = self.writer({"product.product": ["name"]}, lang="es_ES")
        request = {"model": "product.product", "domain": [["name", "=", "Silla"]]}
        found = self.call(key, "erp_search_read", **request)["records"]
        self.assertEqual(found, [{"id": self.product.id, "name": "Silla"}])
        self.apply(key, self.product, name="Butaca")
        names = [self.product.with_context(lang=lang).name for lang in ("es_ES", "en_US")]
        self.assertEqual(names, ["Butaca", "Chair"])

    def test_a_model_without_a_name_takes_times_dates_and_rounded_numbers(self):
        meter = self.env["test.meter"].create({})
        key = self.writer(
            {"test.meter": ["reading", "read_at", "read_on"]}, timezone="Pacific/Honolulu"
        )
        proposal = self.apply(
            key, meter, reading=1.26, read_at="2027-03-10T09:00:00+02:00", read_on="2027-03-10"
        )
        self.assertEqual(
            (meter.read_at, meter.read_on), (datetime(2027, 3, 10, 7), date(2027, 3, 10))
        )
        [shown] = self.call(key, "erp_proposal_status")["proposals"]
        self.assertEqual(shown["diff"][0]["changes"]["reading"], {"from": 0, "to": 1.3})
        self.assertIn(
            f'href="/odoo/test.meter/{meter.id}"', proposal.with_user(self.approver).review
        )

    def test_the_keys_company_holds_whoever_approves(self):
        south = self.env["res.company"].create({"name": "South"})
        shared, north_only = self.env["test.meter"].create(
            [{"tariff": "N"}, {"company_id": self.company.id}]
        )
        key = self.writer({"test.meter": ["tariff"]}, companies=["South"], company=south)
        self.refuse("not_found", key, north_only, tariff="S")
        self.apply(
            key, shared, self.make_user(*MANAGER, companies=self.company | south), tariff="S"
        )
        self.assertEqual((shared.with_company(south).tariff, shared.tariff), ("S", "N"))

    def test_secret_fields_and_copies_from_closed_models_cannot_be_opened(self):
        for name in ("password", "api_key", "totp_secret", "login_copy"):
            with self.assertRaisesRegex(UserError, f"{name} is a (secret|copy)"):
                self.make_agent(models={"test.meter": {"read": [name]}})

    def test_a_field_for_a_group_needs_that_group_of_the_agent_and_of_the_operator(self):
        meter = self.env["test.meter"].create({"remark": "leaks"})
        key = self.make_key(models={"test.meter": {"read": ["remark"]}})
        self.assertEqual(self.rows(key, meter), [{"id": meter.id}])
        group, agent = self.env.ref("base.group_partner_manager"), self.agent_of(key)
        self.assertIn(group.name, self.findings(key, "missing")["test.meter.remark"])
        agent.extra_group_ids = group
        self.assertEqual(self.rows(key, meter, "remark")[0]["remark"], "leaks")
        narrowed = agent._issue_key(operator=self.make_user("base.group_user"))
        self.refusal(
            "policy_denied", narrowed, "erp_search_read", model="test.meter", fields=["remark"]
        )

    def test_a_copy_of_a_masked_field_on_another_model_gets_a_warning(self):
        file = b"""agents: {sales: {models: {
            res.partner: {read: [email], mask: {email: email}}, crm.lead: {read: [email_from]}}}}"""
        report = files.load(self.env["agent.agent"], file)
        self.assertIn("crm.lead.email_from is readable and may hold the value of", str(report))
        key = self.env["agent.agent"]._named("sales")._issue_key()
        self.assertIn("res.partner.email", self.findings(key, "copy")["crm.lead.email_from"])

    def test_an_addon_that_hides_a_value_as_it_is_read_still_does(self):
        partners, order = type(self.customer), self.make_order()
        fetch_query = partners._fetch_query

        def hiding(model, query, fields):
            found = fetch_query(model, query, fields)
            for partner in found:
                partner._update_cache({"name": "Private"})
            return found

        rules = {"res.partner": {"read": ["name"]}, "sale.order": {"read": ["partner_id"]}}
        key = self.make_key(models=rules)
        self.env.flush_all()
        self.patch(partners, "_fetch_query", hiding)
        [partner], [sale] = (
            self.call(key, "erp_search_read", model=r._name, domain=[["id", "=", r.id]])["records"]
            for r in (self.customer, order)
        )
        self.assertEqual((partner["name"], sale["partner_id"]["name"]), ("Private", "Private"))
