"""When an order comes, what to reorder, and whether a vendor's bill is right."""

from datetime import datetime, timedelta

from odoo import Command
from odoo.addons.agent_gateway.tests import contract

from .common import BusinessCase


class SupplyCase(BusinessCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.vendor = cls.customer.create({"name": "Mill", "is_company": True})
        offer = {"partner_id": cls.vendor.id, "price": 4, "min_qty": 10, "product_code": "M-1"}
        values = {"is_storable": True, "seller_ids": [Command.create(offer)]}
        cls.product.write({**values, "supplier_taxes_id": [Command.clear()]})
        cls.buyer = cls.make_user(
            *("purchase.group_purchase_manager", "stock.group_stock_manager"),
            "product.group_product_manager",
        )
        cls.key = cls.role_key("buyer", operator=cls.buyer, tried=False)

    def purchase(self, quantity, **values):
        line = Command.create({"product_id": self.product.id, "product_qty": quantity, **values})
        order = self.env["purchase.order"].create(
            {"partner_id": self.vendor.id, "order_line": [line]}
        )
        order.button_confirm()
        return order

    def assert_on_record(self, tool, *records):
        entry = self.entries(self.agent_of(self.key), tool=tool)[-1]
        self.assertLessEqual({f"{one._name}:{one.id}" for one in records}, {*entry.records.split()})


class TestWhereIsMyOrder(SupplyCase):
    def test_one_call_by_the_customers_reference_says_when_the_rest_comes(self):
        seller = self.make_user("sales_team.group_sale_salesman_all_leads")
        key = self.role_key("sales", operator=seller, tried=False)
        self.make_order(client_order_ref="PO 77").action_cancel()
        order = self.make_order(client_order_ref="PO 77")
        order.action_confirm()

        def expected():
            reply = self.call(key, "odoo_get_sale_order", number="po 77")
            self.assertEqual([one["id"] for one in reply["transfers"]], order.picking_ids.ids)
            return reply["order"]["lines"][0].get("expected")

        self.assertIsNone(expected()["date"])
        day = datetime.now().replace(hour=12) + timedelta(days=20)
        receipt = self.purchase(10, date_planned=day).picking_ids
        self.assertEqual(expected(), {"date": str(day.date()), "receipt": receipt.name})
        receipt.button_validate()
        self.assertIsNone(expected()["receipt"])
        order.picking_ids.button_validate()
        self.assertIsNone(expected())


class TestReordering(SupplyCase):
    def setUp(self):
        super().setUp()
        values = {"product_min_qty": 2, "product_max_qty": 6, "trigger": "manual"}
        self.rule = self.env["stock.warehouse.orderpoint"].create(
            {"product_id": self.product.id, **values}
        )

    def lines(self):
        [own] = self.call(self.key, "odoo_replenishment", vendor="Mill")["vendors"]
        self.assertEqual(own["vendor"]["id"], self.vendor.id)
        return own["lines"]

    def test_it_is_raised_to_the_minimum_and_a_draft_covers_it(self):
        [line] = self.lines()
        figures = [line[key] for key in ("quantity", "needed", "price", "already_requested")]
        self.assertEqual(figures, [10, 6, 4, 0])
        self.assert_on_record("odoo_replenishment", self.rule, self.product.seller_ids)
        self.call(self.key, "odoo_vendor_prices", product_id=self.product.id)
        self.assert_on_record("odoo_vendor_prices", self.product.seller_ids)
        lines = [{"product_id": line["product"]["id"], "quantity": 10, "unit": line["unit"]}]
        made = self.call(
            self.key, "odoo_create_rfq_draft", vendor="Mill", lines=lines, idempotency_key="r"
        )
        self.assertEqual(made["order"]["amount_untaxed"], 40)
        [line] = self.lines()
        self.assertEqual((line["quantity"], line["already_requested"]), (0, 10))

    def test_a_snoozed_rule_is_left_out_and_the_reply_says_so(self):
        def asked():
            reply = self.call(self.key, "odoo_replenishment")
            return self.product.name in str(reply["vendors"]), str(reply.get("notes"))

        _, notes = before = asked()
        self.rule.snoozed_until = datetime.now().date() + timedelta(days=5)
        self.assertEqual((before[0], asked()[0]), (True, False))
        self.assertIn("they are snoozed", asked()[1])
        self.assertNotEqual(asked()[1], notes)

    def test_a_buyer_proposes_bounds_a_vendors_price_and_a_lines_day(self):
        self.apply(self.key, self.rule, self.buyer, product_min_qty=5, product_max_qty=50)
        self.assertEqual((self.rule.product_min_qty, self.rule.product_max_qty), (5, 50))
        self.refuse("policy_denied", self.key, self.rule, qty_to_order=99)
        self.apply(self.key, self.product.seller_ids, price=5)
        self.assertEqual(self.product.seller_ids.price, 5)
        line = self.purchase(10).order_line
        self.apply(self.key, line, self.buyer, date_planned="2099-01-05")
        self.assertEqual(str(line.date_planned.date()), "2099-01-05")


class TestContract(contract.Contract, SupplyCase):
    def setUp(self):
        super().setUp()
        self.product.write({"name": "Contract Chair", "company_id": self.company.id})
        rule = {"product_id": self.product.id, "product_min_qty": 50, "product_max_qty": 50}
        self.env["stock.warehouse.orderpoint"].create({**rule, "trigger": "manual"})
        line, number = {"product": "M-1", "quantity": 1, "price": 9}, self.purchase(10).name
        self.fixture = contract.Fixture(
            pack="agent.pack.supply",
            calls={
                "odoo_replenishment": lambda size: {"vendor": "Mill", "limit": size},
                "odoo_check_bill": lambda size: {"purchase": number, "lines": [line] * size},
            },
            record=self.product,
            secret="name",
            groups=("purchase.group_purchase_user", "stock.group_stock_user"),
        )


class TestBills(SupplyCase):
    def setUp(self):
        super().setUp()
        self.order = self.purchase(10)
        self.order.picking_ids.move_ids.quantity = 8
        self.order.picking_ids.with_context(skip_backorder=True).button_validate()

    def check(self, **given):
        reply = self.call(self.key, "odoo_check_bill", **given)
        found = [(one["line"], one["kind"]) for one in reply["differences"]]
        return reply["matches"], found, [one["id"] for one in reply["duplicates"]]

    def test_a_bill_on_paper(self):
        right = {"product": "M-1", "quantity": 8, "price": 4}
        self.assertEqual(self.check(purchase=self.order.name, lines=[right]), (True, [], []))
        wrong = [{**right, "quantity": 10, "price": 4.5}, {**right, "product": "Handling"}]
        kinds = [(1, "price"), (1, "more_than_received"), (2, "not_ordered")]
        self.assertEqual(self.check(purchase=self.order.name, lines=wrong), (False, kinds, []))
        self.assertFalse(self.order.invoice_ids)
        self.assert_on_record("odoo_check_bill", self.order.order_line)

    def test_a_bill_in_odoo_and_its_second_copy(self):
        self.order.action_create_invoice()
        bill = self.order.invoice_ids
        bill.ref = "INV-0042"
        self.assertEqual(self.check(invoice_id=bill.id), (True, [], []))
        self.assert_on_record("odoo_check_bill", bill.invoice_line_ids, self.order.order_line)
        again = {"purchase": self.order.name, "ref": "inv 42"}
        found = self.check(**again, lines=[{"product": "Chair", "quantity": 8, "price": 4}])
        self.assertEqual(found, (False, [(1, "more_than_ordered")], bill.ids))
        bill.invoice_line_ids.quantity = 9
        self.assertEqual(self.check(number="INV-0042"), (False, [(1, "more_than_received")], []))
