"""Masks, denials, rule domains, the company and the operator hold in every sales tool."""

import json

from .common import ADD, CREATE, GET, OWN_ORDERS, PRODUCTS, SEARCH, SUMMARY, SalesCase
from .shop import sell, set_warning


def masking(model, field, strategy="redact"):
    return {"models": {model: {"read": [field], "mask": {field: strategy}}}}


def denying(model, field):
    return {"deny": {"fields": [f"{model}.{field}"]}}


def narrowing(model, *domain):
    return {"models": {model: {"read": ["name"], "domain": [list(term) for term in domain]}}}


class TestScope(SalesCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.chair.list_price = 123.45
        cls.order = sell(cls.wombat, (cls.chair, 1), client_order_ref="PO-SECRET")
        set_warning(cls.wombat, "Pays late")

    def everything(self, key):
        """The text of every tool's reply or refusal about the chair and its customer."""
        desk, customer = self.shop.teal_desk, self.wombat.id
        preview = {"customer_id": customer, "lines": self.request()["lines"]}
        calls = [
            (PRODUCTS, {"query": "Quokka"}),
            (SEARCH, {"customer_id": customer}),
            (SEARCH, {"customer": "mbat"}),
            (GET, {"order_id": self.order.id}),
            (SUMMARY, {"customer_id": customer, "group_by": ["customer", "product"]}),
            ("odoo_preview_sale_order", preview),
            (CREATE, self.request()),
            (CREATE, self.request((self.chair, 1), (desk, 1, 50))),
        ]
        replies = [self.send("call_tool", key=key, tool=t, arguments=a) for t, a in calls]
        self.assertNotIn("internal_error", json.dumps(replies))
        return json.dumps(replies)

    def test_a_masked_or_denied_value_is_in_no_reply(self):
        unmasked = self.everything(self.key)
        for hide, model, field, value in (
            (masking, "res.partner", "name", "Wombat"),
            (masking, "res.partner", "sale_warn_msg", "Pays late"),
            (denying, "res.partner", "city", "Austin"),
            (masking, "product.product", "name", "Chair"),
            (denying, "product.product", "default_code", "QK-1"),
            (denying, "product.template", "description_sale", "Bent beech"),
            (denying, "product.template", "list_price", "123.45"),
            (masking, "product.template.attribute.value", "name", "Teal"),
            (masking, "sale.order", "client_order_ref", "PO-SECRET"),
            (masking, "sale.order", "amount_untaxed", '123.45, "amount'),
            (denying, "sale.order", "amount_total", "149.37"),
            (denying, "sale.order.line", "price_total", "149.37"),
            (masking, "sale.order.line", "price_unit", "149.37"),
        ):
            with self.subTest(f"{model}.{field}"):
                self.assertIn(value, unmasked)
                self.assertNotIn(value, self.everything(self.sales_key(**hide(model, field))))

    def test_a_hidden_field_neither_filters_nor_groups(self):
        for model, field, tool, arguments in (
            ("sale.order", "date_order", SEARCH, {"date_from": "2021-01-01"}),
            ("sale.order", "date_order", SUMMARY, {"group_by": ["month"]}),
            ("sale.order", "partner_id", SEARCH, {"customer_id": self.wombat.id}),
            ("sale.order", "user_id", SUMMARY, {"group_by": ["salesperson"]}),
            ("sale.order.line", "product_id", SUMMARY, {"group_by": ["product"]}),
            ("sale.report", "price_total", SUMMARY, {}),
        ):
            with self.subTest(f"{model}.{field}"):
                key = self.sales_key(**denying(model, field))
                self.refusal("policy_denied", key, tool, **arguments)

    def test_a_search_by_text_passes_over_hidden_fields(self):
        fields = ["sale.order.client_order_ref", "product.product.barcode"]
        for key, found in ((self.key, 1), (self.sales_key(deny={"fields": fields}), 0)):
            self.assertEqual(self.call(key, SEARCH, query="PO-SECRET")["returned"], found)
            self.assertEqual(self.call(key, PRODUCTS, query=self.chair.barcode)["returned"], found)
        self.refusal("not_found", self.key, SEARCH, customer="orders@wombat")

    def test_the_amount_limit_tells_nothing_about_a_hidden_price(self):
        key = self.sales_key(limits={"max_amount": 500}, **denying("sale.order.line", "price_unit"))
        for quantity in (1, 9):
            reply = self.call(key, CREATE, **self.request((self.chair, quantity)))
            self.assertEqual(reply["proposal"]["beyond_limits"], ["max_amount"])

    def test_a_customer_outside_the_rule_is_not_found_named_or_offered(self):
        key = self.sales_key(**narrowing("res.partner", ("city", "=", "Lyon")))
        self.assertNotRegex(self.everything(key), "Wombat|Pays late")
        self.refuse("not_found", CREATE, self.request(), key)
        self.assertEqual(
            self.call(key, SEARCH, customer="Works")["customer"]["name"], "Numbat Works"
        )

    def test_a_hidden_company_gives_its_contact_no_warning(self):
        key = self.sales_key(**narrowing("res.partner", ("is_company", "=", False)))
        self.assertEqual(self.preview(key=key, customer=self.shop.buyer)["warnings"], [])

    def test_a_product_outside_the_rule_is_not_found_or_described(self):
        key = self.sales_key(**narrowing("product.product", ("list_price", ">", 200)))
        self.assertNotRegex(self.everything(key), "Chair|QK-1|beech")
        self.refuse("not_found", CREATE, self.request(), key)

    def test_a_hidden_product_that_a_person_added_gives_no_warning(self):
        key = self.sales_key(**narrowing("product.product", ("list_price", ">", 200)))
        desk = self.shop.teal_desk
        set_warning(desk, "Needs two to carry")
        set_warning(self.chair, "Ships flat")
        order = self.draft((desk, 1), key=key)
        order.order_line.create({"order_id": order.id, "product_id": self.chair.id})
        warnings = self.call(key, ADD, **self.addition(order, desk, 1))["warnings"]
        self.assertEqual({w["message"] for w in warnings}, {"Pays late", "Needs two to carry"})

    def test_an_order_outside_the_rule_is_not_read_counted_made_or_called_a_duplicate(self):
        hidden = self.draft()
        key = self.sales_key(**narrowing("sale.order", ("client_order_ref", "=like", "WEB%")))
        self.refusal("not_found", key, GET, order_id=self.order.id)
        self.assertEqual(self.call(key, SUMMARY, state="any")["groups"], [])
        self.assertNotIn(hidden.name, json.dumps(self.preview(key=key)))
        self.assertIn(hidden.name, json.dumps(self.preview()))
        self.refuse("policy_denied", CREATE, self.request(), key)
        self.assertTrue(self.draft(key=key, client_order_ref="WEB-1").exists())

    def test_a_line_outside_the_rule_is_not_read_or_counted(self):
        key = self.sales_key(**narrowing("sale.order.line", ("price_unit", "<", 100)))
        self.assertEqual(self.call(key, GET, order_id=self.order.id)["order"]["lines"], [])
        self.refusal("policy_denied", key, SUMMARY, customer_id=self.wombat.id)

    def test_a_replay_and_a_proposal_follow_todays_policy(self):
        requests = [self.request(), self.request((self.chair, 1, 50))]
        for request in requests:
            self.assertIn("123.45", json.dumps(self.call(self.key, CREATE, **request)))
        self.agent_of(self.key).denied_fields = "price_unit"
        for request in requests:
            reply = self.call(self.key, CREATE, **request)
            self.assertTrue(reply["replayed"])
            self.assertNotIn("123.45", json.dumps(reply))

    def test_an_operator_who_sees_only_their_own_orders_narrows_the_agent_to_those(self):
        operator = self.make_user(OWN_ORDERS)
        self.order.user_id = self.seller
        own = sell(self.wombat, (self.shop.lamp, 1), user_id=operator.id)
        key, customer = self.sales_key(operator=operator), {"customer_id": self.wombat.id}
        self.assertEqual([o["id"] for o in self.call(key, SEARCH, **customer)["orders"]], own.ids)
        self.assertEqual(self.call(key, SUMMARY, **customer)["total"]["amount_total"], 55)
        self.refusal("not_found", key, GET, order_id=self.order.id)
        drafted = self.draft(key=key)
        drafted.user_id = self.seller
        self.refuse("not_found", ADD, self.addition(drafted), key)

    def test_an_operator_needs_their_own_right_to_create_the_order(self):
        reader = self.make_user("account.group_account_readonly")
        self.assertTrue(self.order.with_user(reader).has_access("read"))
        key = self.sales_key(operator=reader)
        self.assertIn("operator", self.refuse("policy_denied", CREATE, self.request(), key))

    def test_a_read_only_agent_is_offered_no_draft_and_gets_no_right_to_one(self):
        key = self.make_key(tools=[SEARCH, CREATE])
        self.assertEqual(list(self.tools(key)), [SEARCH])
        self.refuse("policy_denied", CREATE, self.request(), key)
        self.assertFalse(
            self.order.browse().with_user(self.agent_of(key).user_id).has_access("create")
        )

    def test_each_tool_works_when_it_is_the_only_one_granted(self):
        for tool, arguments, result in (
            (PRODUCTS, {"query": "Quokka Teal"}, "products"),
            (SEARCH, {"customer": "wombat"}, "orders"),
            (GET, {"order_id": self.order.id}, "order"),
            (SUMMARY, {"group_by": ["product", "customer"]}, "groups"),
            (CREATE, self.request((self.shop.teal_desk, 1)), "order"),
        ):
            key = self.make_key(mode="read-write", tools=[tool], deny={"models": ["account.*"]})
            self.assertTrue(self.call(key, tool, **arguments)[result])
