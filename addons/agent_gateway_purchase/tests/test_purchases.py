import itertools

from odoo import Command
from odoo.addons.agent_gateway.api import ODOO_19
from odoo.addons.agent_gateway.tests import contract
from odoo.addons.agent_gateway.tests.common import GatewayCase
from odoo.addons.agent_gateway_purchase.rfq import UNIT
from odoo.tests import Form

CREATE, UPDATE, PRICES = "odoo_create_rfq_draft", "odoo_update_rfq_draft", "odoo_vendor_prices"
SEARCH, GET = "odoo_search_purchase_order", "odoo_get_purchase_order"
BUYER = "purchase.group_purchase_user"
_serial = itertools.count()


class PurchaseCase(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.euro, cls.dozen = cls.price_the_euro(), cls.env.ref("uom.product_uom_dozen")
        cls.env.ref("base.group_user").implied_ids = [Command.link(cls.env.ref("uom.group_uom").id)]
        terms = cls.env["account.payment.term"].create({"name": "Mill terms"})
        cls.mill, cls.forge = cls.env["res.partner"].create(
            [
                {"name": "Maple Mill", "property_supplier_payment_term_id": terms.id},
                {"name": "Fjord Forge", "property_purchase_currency_id": cls.euro.id},
            ]
        )
        tax = cls.env["account.tax"].create(
            {"name": "In", "amount": 21, "type_tax_use": "purchase"}
        )
        cls.bolt, cls.glue = cls.env["product.product"].create(
            [
                {"name": "Zinc Bolt", "sale_ok": False, "supplier_taxes_id": tax.ids},
                {"name": "Zinc Glue", "standard_price": 7.77},
            ]
        )
        cls.single = cls.offer(cls.mill, 10, min_qty=1, delay=9, product_name="Mill bolt")
        cls.bulk = cls.offer(cls.mill, 8, min_qty=250, delay=4, discount=5)
        cls.offer(cls.forge, 4.5, currency_id=cls.euro.id, product_id=cls.bolt.id)
        cls.buyer = cls.make_user(BUYER, "agent_gateway.group_approver")
        cls.key = cls.role_key("buyer", operator=cls.buyer)

    @classmethod
    def offer(cls, vendor, price, product=None, **values):
        template = (product or cls.bolt).product_tmpl_id
        values = {"partner_id": vendor.id, "product_tmpl_id": template.id, "price": price, **values}
        return cls.env["product.supplierinfo"].create(values)

    def request(self, *lines, vendor=None, **more):
        lines = [{"product_id": product.id, "quantity": quantity} for product, quantity in lines]
        return {"vendor_id": (vendor or self.mill).id, "lines": lines, **more}

    def write(self, tool, key=None, **arguments):
        return self.call(key or self.key, tool, **arguments, idempotency_key=str(next(_serial)))

    def draft(self, *lines, key=None, **more):
        reply = self.write(CREATE, key, **self.request(*lines, **more))
        return self.env["purchase.order"].browse(reply["order"]["id"])

    def typed(self, *lines, vendor=None):
        form = Form(self.env["purchase.order"].with_user(self.buyer))
        form.partner_id = vendor or self.mill
        for product, quantity in lines:
            with form.order_line.new() as line:
                line.product_id = product
                line.product_qty = quantity
        return form.save().with_env(self.env)


def stored(record):
    """Every stored value but those that tell two records apart. A time counts by its day."""
    own = ("id", "name" if record._name == "purchase.order" else "order_id", "agent_name")
    own += ("create_uid", "write_uid", "access_token", "sequence")
    names = [n for n, f in record._fields.items() if f.store and f.type != "one2many"]
    return {
        name: record[name] and record[name].date()
        if record._fields[name].type == "datetime"
        else record[name]
        for name in names
        if name not in own
    }


class TestPurchases(PurchaseCase):
    def assert_alike(self, ours, typed):
        self.assertEqual(stored(ours), stored(typed))
        self.assertEqual(list(map(stored, ours.order_line)), list(map(stored, typed.order_line)))

    def test_a_draft_equals_the_one_made_in_the_form(self):
        self.forge.buyer_id = self.make_user(BUYER)
        lines = ((self.bolt, 500), (self.bolt, 3), (self.glue, 2))
        for vendor in (self.forge, self.mill):
            order = self.draft(*lines, vendor=vendor)
            self.assert_alike(order, self.typed(*lines, vendor=vendor))
        self.assertEqual(order.order_line.mapped("price_unit"), [8, 10, 7.77])
        self.assertEqual((order.user_id, order.state), (self.buyer, "draft"))
        self.assertFalse(self.draft((self.bolt, 1), key=self.role_key("buyer")).user_id)

    def test_a_revision_is_priced_again_as_in_the_form(self):
        order = self.draft((self.bolt, 500), (self.glue, 1), delivery_date="2099-03-01")
        self.assertEqual(
            {str(line.date_planned.date()) for line in order.order_line}, {"2099-03-01"}
        )
        bolts, glue = order.order_line
        edits = {
            "change": [{"line_id": bolts.id, "quantity": 3}],
            "remove": glue.ids,
            "add": [{"product": "zinc bolt", "quantity": 300}],
        }
        self.write(UPDATE, order_id=order.id, **edits)
        self.assert_alike(order, self.typed((self.bolt, 3), (self.bolt, 300)))
        note = [{"line_id": bolts.id, "note": "Galvanised"}]
        self.write(UPDATE, number=order.name, delivery_date="2099-04-01", change=note)
        self.assertEqual(
            {str(line.date_planned.date()) for line in order.order_line}, {"2099-04-01"}
        )
        self.assertEqual(bolts.name, "Mill bolt\nGalvanised")

    def by_the_dozen(self):
        if not ODOO_19:
            self.glue.uom_po_id = self.dozen
        self.offer(self.mill, 60, self.glue, **{UNIT: self.dozen.id})

    def test_a_purchase_unit_is_warned_of_and_counts_towards_the_limit(self):
        self.by_the_dozen()
        reply = self.write(CREATE, **self.request((self.glue, 2)))
        self.assertEqual([w["code"] for w in reply["warnings"]], ["other_unit"])
        self.assertEqual(reply["order"]["amount_untaxed"], 120)
        key = self.role_key("buyer", limits={"purchase": {"max_quantity": 23}})
        beyond = self.write(CREATE, key, **self.request((self.glue, 2)))["proposal"]
        self.assertEqual(beyond["beyond_limits"], ["max_quantity"])
        units = [{"product": "Zinc Glue", "quantity": 23, "unit": "units"}]
        order = self.write(CREATE, key, vendor="maple mill", lines=units)["order"]
        # Odoo 19 applies an offer only in its own unit, and falls back on the cost.
        price = self.glue.standard_price if ODOO_19 else 5
        self.assertAlmostEqual(order["amount_untaxed"], 23 * price)

    def test_beyond_the_amount_a_person_approves_and_nothing_is_sent(self):
        key = self.role_key("buyer", limits={"purchase": {"max_amount": 100}})
        mails = self.env["mail.mail"].search_count([])
        proposal = self.write(CREATE, key, **self.request((self.bolt, 12), vendor=self.forge))
        self.assertFalse(self.env["purchase.order"].search([("partner_id", "=", self.forge.id)]))
        self.approve(proposal["proposal"]["proposal_id"], self.buyer)
        order = self.env["purchase.order"].search([("partner_id", "=", self.forge.id)])
        self.assertEqual(
            (order.state, order.amount_untaxed, order.currency_id), ("draft", 54, self.euro)
        )
        self.assertEqual(self.env["mail.mail"].search_count([]), mails)

    def test_offers_come_cheapest_first_at_the_price_of_an_order(self):
        self.offer(self.forge, 1, date_end="2001-01-01")
        self.offer(self.forge, 1, company_id=self.env["res.company"].create({"name": "South"}).id)
        for quantity, cheapest in ((10, self.forge), (500, self.mill)):
            reply = self.call(self.key, PRICES, product="zinc bolt", quantity=quantity)
            self.assertEqual(reply["offers"][0]["vendor"]["id"], cheapest.id)
            self.assertEqual(len(reply["offers"]), 2)
            for offer in reply["offers"]:
                vendor = self.mill.browse(offer["vendor"]["id"])
                order = self.typed((self.bolt, quantity), vendor=vendor)
                self.assertEqual(offer["total"], order.amount_untaxed / order.currency_rate)
            larger = [offer["min_quantity"] for offer in reply["for_larger_quantities"]]
            self.assertEqual(larger, [250] if quantity == 10 else [])
        self.by_the_dozen()
        [offer] = self.call(self.key, PRICES, product_id=self.glue.id)["offers"]
        self.assertEqual((offer["price"], offer["listed"]), (5, "60 USD / Dozens"))

    def test_a_hidden_price_or_cost_reaches_no_reply(self):
        for name in ("product.supplierinfo.price", "standard_price"):
            key = self.role_key("buyer", deny={"fields": [name]}, limits={})
            order = self.write(CREATE, key, **self.request((self.glue, 1), (self.bolt, 1)))["order"]
            self.assertEqual({line["price_unit"] for line in order["lines"]}, {"***"})
        key = self.role_key("buyer", deny={"fields": ["product.supplierinfo.price"]})
        self.refusal("policy_denied", key, PRICES, product_id=self.bolt.id)

    def test_what_is_on_order_is_confirmed_and_not_yet_received(self):
        waiting, received, _draft = (self.typed((self.bolt, 5), (self.glue, 1)) for _ in range(3))
        (waiting | received).button_confirm()
        (received.order_line | waiting.order_line[1]).qty_received = 5
        waiting.order_line[0].qty_received = 2
        [order] = self.call(self.key, SEARCH, vendor="Maple", state="on_order")["orders"]
        [line] = order["awaited"]
        self.assertEqual((order["id"], line["quantity"], line["received"]), (waiting.id, 5, 2))
        self.assertEqual(line["product"]["name"], "Zinc Bolt")
        self.assertFalse(
            self.call(self.key, SEARCH, product="Zinc Glue", state="on_order")["orders"]
        )

    def test_only_a_buyer_finds_what_is_not_for_sale(self):
        for key, count in ((self.key, 2), (self.make_key(tools=["odoo_search_product"]), 1)):
            self.assertEqual(self.call(key, "odoo_search_product", query="Zinc")["returned"], count)

    def test_a_vendors_warning_is_passed_on(self):
        self.mill.write(
            {"purchase_warn_msg": "Slow", **({} if ODOO_19 else {"purchase_warn": "warning"})}
        )
        reply = self.write(CREATE, **self.request((self.bolt, 1)))
        self.assertEqual(reply["warnings"], [{"code": "vendor_warning", "message": "Slow"}])


class TestContract(contract.WritingContract, PurchaseCase):
    def setUp(self):
        super().setUp()
        line = Command.create({"product_id": self.bolt.id})
        orders = self.env["purchase.order"].create(
            [{"partner_id": self.mill.id, "order_line": [line]} for _ in range(9)]
        )
        orders[-1].partner_ref = "V-CONTRACT"

        def revision(size):
            draft = self.draft(*[(self.bolt, 1)] * size, key=self.contract_key)
            return {"order_id": draft.id, "remove": draft.order_line.ids[1:]}

        self.fixture = contract.WritingFixture(
            pack="agent.pack.purchase",
            policy={"limits": {"purchase": {"max_quantity": 50}}},
            calls={
                SEARCH: lambda size: {"vendor_id": self.mill.id, "limit": size},
                GET: lambda _size: {"order_id": orders[-1].id},
                PRICES: lambda size: {"product_id": self.bolt.id, "quantity": size},
                CREATE: lambda size: self.request(*[(self.bolt, 1)] * size),
                UPDATE: revision,
            },
            per_item={CREATE: 3},
            record=orders[-1],
            secret="partner_ref",
            groups=(BUYER,),
            proposal=(CREATE, self.request((self.bolt, 51))),
            outdate=lambda: self.single.write({"price": 11}),
            confirm=lambda order: order.button_confirm(),
        )


class TestPeoplesValues(PurchaseCase):
    def requantify(self, line, quantity):
        change = [{"line_id": line.id, "quantity": quantity}]
        return self.write(UPDATE, order_id=line.order_id.id, change=change)

    def test_a_negotiated_price_and_a_need_that_odoo_merged_in_change_only_by_proposal(self):
        negotiated, merged, own = (self.draft((self.bolt, 5)).order_line for _ in range(3))
        negotiated.with_user(self.buyer).price_unit = 6
        merged.product_qty += 20  # As the scheduler does.
        for line in (negotiated, merged):
            self.assertIn("proposal", self.requantify(line, 7))
        self.assertEqual((negotiated.price_unit, merged.product_qty), (6, 25))
        self.assertIn("order", self.requantify(own, 7))

    def test_a_line_below_the_vendors_minimum_is_warned_of(self):
        self.offer(self.mill, 3, self.glue, min_qty=24)
        for quantity, expected in ((23, [2]), (24, [])):
            reply = self.write(CREATE, **self.request((self.bolt, 1), (self.glue, quantity)))
            found = [one for one in reply["warnings"] if one["code"] == "below_minimum"]
            self.assertEqual([one["line"] for one in found], expected)
