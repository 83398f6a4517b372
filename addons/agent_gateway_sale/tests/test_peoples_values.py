"""A draft keeps its true value, and what a person has put on it is not the agent's to change."""

from odoo import Command

from .common import ALL_ORDERS, CREATE, UPDATE, SalesCase
from .shop import in_the_form, sell


class RevisingCase(SalesCase):
    def revise(self, order, key=None, **given):
        keyed = {"idempotency_key": self.request()["idempotency_key"]}
        return self.call(key or self.key, UPDATE, order_id=order.id, **given, **keyed)

    def requantify(self, line, quantity, **more):
        change = [{"line_id": line.id, "quantity": quantity}]
        return self.revise(line.order_id, change=change, **more)

    def codes(self, reply):
        return [warning["code"] for warning in reply["warnings"]]


class TestEntered(RevisingCase):
    def test_a_line_that_a_person_has_edited_changes_only_by_proposal(self):
        for typed in ({"price_unit": 1}, {"name": "Sample"}, {"product_uom_qty": 2}):
            with self.subTest(typed):
                order = self.draft((self.chair, 1), (self.shop.lamp, 1))
                line, other = order.order_line
                line.with_user(self.seller).write(typed)
                before = line.read(["product_uom_qty", "price_subtotal", "name"])
                # The agent's own write to the draft does not make the person's value its own.
                self.assertIn("order", self.requantify(other, 3))
                self.assertIn("a person entered", self.requantify(line, 500)["proposal"]["why"])
                self.assertIn("proposal", self.revise(order, remove=line.ids))
                self.assertEqual(line.read(["product_uom_qty", "price_subtotal", "name"]), before)

    def test_so_does_a_line_that_a_person_added_and_a_field_that_one_filled(self):
        order = self.draft()
        added = Command.create({"product_id": self.shop.fitting.id})
        order.with_user(self.seller).write({"order_line": [added], "client_order_ref": "Theirs"})
        self.assertIn("proposal", self.requantify(order.order_line[1], 2))
        self.assertIn("proposal", self.revise(order, client_order_ref="Mine"))
        self.assertIn("order", self.revise(order, delivery_date="2099-01-01"))
        self.assertIn("order", self.revise(order, delivery_date="2099-01-02"))
        self.assertIn("order", self.requantify(order.order_line[0], 2))

    def test_so_does_what_a_person_approved(self):
        reply = self.call(self.key, CREATE, **self.request((self.chair, 1, 20)))
        self.approve(reply["proposal"]["proposal_id"], self.seller)
        [line] = self.wombat.sale_order_ids.order_line
        self.assertIn(
            "proposal", self.revise(line.order_id, change=[{"line_id": line.id, "discount": 0}])
        )
        self.assertEqual(line.discount, 20)

    def test_so_does_the_draft_of_another_operator_of_the_same_agent(self):
        agent = self.agent_of(self.key)
        mine, theirs = (agent._issue_key(None, self.make_user(ALL_ORDERS)) for _ in range(2))
        line = self.draft(key=mine).order_line
        self.assertIn("proposal", self.requantify(line, 2, key=theirs))
        self.assertIn("order", self.requantify(line, 2, key=mine))


class TestValue(RevisingCase):
    def test_a_small_unit_keeps_the_value_that_the_goods_have_in_their_own(self):
        kg = self.env.ref("uom.product_uom_kgm")
        rice = self.chair.create({"name": "Rice", "list_price": 4.9, "uom_id": kg.id})
        key = self.sales_key(limits={"max_amount": 1000})

        def ask(grams):
            line = {"product_id": rice.id, "quantity": grams, "unit": "g"}
            return self.call(key, CREATE, **{**self.request(), "lines": [line]})

        self.assertEqual(ask(500)["order"]["amount_untaxed"], 2.45)
        self.assertIn("proposal", ask(500_000))
        inexact = ask(505)
        if "order" in inexact:  # Odoo 19 does not round a unit price.
            self.assertEqual(inexact["order"]["amount_untaxed"], 2.47)
        else:
            self.assertEqual(self.codes(inexact), ["price_rounded"])
        crumb = self.env["sale.order"].browse(ask(1)["order"]["id"]).order_line
        revised = self.requantify(crumb, 500, key=key)
        self.assertTrue("proposal" in revised or crumb.price_subtotal == 2.45)

    def test_a_new_delivery_address_brings_the_taxes_of_a_fresh_draft(self):
        self.shop.dock.property_account_position_id = self.shop.export
        wanted = (self.chair, 1), (self.shop.lamp, 2)
        order = self.draft(*wanted, delivery_address_id=self.shop.dock.id)
        self.assertEqual(order.amount_tax, 0)
        self.assertIn("order", self.revise(order, delivery_address_id=self.shop.buyer.id))
        fresh = self.draft(*wanted, delivery_address_id=self.shop.buyer.id)
        self.assertEqual(
            (order.amount_tax, order.amount_total), (fresh.amount_tax, fresh.amount_total)
        )
        self.assertEqual(order.amount_tax, 31)

    def test_a_revision_says_when_it_reprices_a_line(self):
        line = self.draft().order_line
        self.assertNotIn("price_changed", self.codes(self.requantify(line, 2)))
        self.chair.list_price = 120
        [moved] = [w for w in self.requantify(line, 3)["warnings"] if w["code"] == "price_changed"]
        self.assertEqual((moved["was"], moved["now"]), (100, 120))

    def test_a_copy_for_another_customer_has_none_of_the_first_ones_texts(self):
        source = sell(self.wombat, (self.chair, 1))
        source.order_line = [Command.create({"display_type": "line_note", "name": "5% rebate"})]
        for customer, texts in ((self.shop.numbat, []), (self.shop.buyer, ["5% rebate"])):
            request = {**self.request(customer=customer), "copy_from": source.id}
            reply = self.call(self.key, CREATE, **request)
            lines = source.browse(reply["order"]["id"]).order_line
            self.assertEqual(lines.filtered("display_type").mapped("name"), texts)
            self.assertEqual("lines_left_out" in self.codes(reply), not texts)

    def test_a_draft_begins_with_the_companys_template_as_the_form_does(self):
        self.env.ref("base.group_user").implied_ids += self.env.ref(
            "sale_management.group_sale_order_template"
        )
        note = Command.create({"display_type": "line_note", "name": "Prices exclude fitting"})
        self.company.sale_order_template_id = self.env["sale.order.template"].create(
            {"name": "Usual", "sale_order_template_line_ids": [note]}
        )
        ours = self.draft(key=self.sales_key(operator=self.seller))
        theirs = in_the_form(self.seller, self.wombat, (self.chair, 1))
        self.assertEqual(ours.order_line.mapped("name"), theirs.order_line.mapped("name"))
        self.assertEqual(len(ours.order_line), 2)


class TestWarnings(RevisingCase):
    def test_a_customer_over_the_credit_limit(self):
        self.company.account_use_credit_limit = True
        self.wombat.credit_limit = 500
        self.assertNotIn("over_credit_limit", self.codes(self.preview((self.chair, 1))))
        reply = self.call(self.key, CREATE, **self.request((self.chair, 5)))
        self.assertIn("over_credit_limit", self.codes(reply))
        self.assertNotIn("500", str(reply["warnings"]))
        denied = self.sales_key(deny={"fields": ["credit*"]})
        self.assertNotIn("over_credit_limit", self.codes(self.preview((self.chair, 5), key=denied)))

    def test_a_reference_that_an_older_confirmed_order_has(self):
        older = sell(self.shop.buyer, (self.shop.lamp, 1), client_order_ref="po-77")
        [found] = self.call(self.key, CREATE, **self.request(client_order_ref="PO-77"))["warnings"]
        self.assertEqual((found["code"], found["order_id"]), ("likely_duplicate", older.id))
        other = self.request(customer=self.shop.numbat, client_order_ref="PO-77")
        self.assertEqual(self.call(self.key, CREATE, **other)["warnings"], [])
