"""Drafts as a salesperson makes them: by name, in units, from an earlier order, and revised."""

import json
from datetime import date, datetime

from odoo import Command
from odoo.addons.agent_gateway_sale.compat import LINE_UNIT

from .common import CREATE, GET, OWN_ORDERS, PREVIEW, UPDATE, SalesCase
from .shop import sell


class TestNewDrafts(SalesCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.env.ref("uom.product_uom_dozen").active = True  # Odoo 19 ships it archived.

    def named(self, *lines, **more):
        return {"customer": "wombat", "lines": list(lines), "idempotency_key": str(lines), **more}

    def test_names_units_dates_and_an_address_make_one_call(self):
        header = {
            "delivery_date": "2099-03-10",
            "valid_until": "2099-02-01",
            "delivery_address_id": self.shop.buyer.id,
        }
        request = self.named(
            {"product": "qk-1", "quantity": 2, "unit": "dozen"},
            {"product": "Quokka desks ochre", "quantity": 1},
            **header,
        )
        shown = self.call(self.sales_key(timezone="Asia/Tokyo"), CREATE, **request)["order"]
        order = self.env["sale.order"].browse(shown["id"])
        self.assertEqual(order.order_line.product_id, self.chair | self.shop.ochre_desk)
        chairs = order.order_line[0]
        self.assertEqual((chairs[LINE_UNIT].name, chairs.price_subtotal), ("Dozens", 24 * 80))
        stored = order.commitment_date, order.validity_date, order.partner_shipping_id
        self.assertEqual(stored, (datetime(2099, 3, 10, 3), date(2099, 2, 1), self.shop.buyer))
        self.assertEqual(shown["delivery_date"][:10], "2099-03-10")

    def test_several_matches_a_slip_or_a_strangers_address_write_nothing(self):
        chair = {"product": "Quokka Chair", "quantity": 1}
        for code, request in (
            ("ambiguous", self.named({**chair, "product": "Quokka Desk"})),
            ("ambiguous", self.named(chair, customer="Works")),
            ("not_found", self.named({**chair, "product": "Quoka Chair"})),
            ("not_found", self.named(chair, customer="Wombta Works")),
            ("not_found", self.named({**chair, "unit": "kg"})),
            ("invalid_arguments", self.named({**chair, "product_id": self.shop.lamp.id})),
            ("invalid_arguments", self.named({"quantity": 1})),
            ("invalid_arguments", self.named(chair, delivery_address_id=self.shop.numbat.id)),
        ):
            with self.subTest(request):
                self.refuse(code, CREATE, request)

    def test_a_unit_counts_towards_the_quantity_limit_and_the_approver_sees_the_date(self):
        key = self.sales_key(limits={"max_quantity": 20})
        line = {"product_id": self.chair.id, "quantity": 2, "unit": "Dozens"}
        reply = self.call(key, CREATE, **self.named(line, delivery_date="2099-03-10"))["proposal"]
        self.assertEqual(reply["beyond_limits"], ["max_quantity"])
        proposal = self.approve(reply["proposal_id"], self.seller)
        self.assertEqual(proposal.state, "committed")
        self.assertIn("2099", proposal.with_user(self.seller).review)

    def test_a_copy_keeps_units_and_sections_and_says_which_prices_changed(self):
        dozens, gone = self.env.ref("uom.product_uom_dozen"), self.chair.create({"name": "Stool"})
        lines = [
            {"display_type": "line_section", "name": "Seating"},
            {"product_id": self.chair.id, "product_uom_qty": 2, LINE_UNIT: dozens.id},
            {"product_id": gone.id},
            {"product_id": self.shop.lamp.id},
        ]
        source = sell(self.wombat, order_line=list(map(Command.create, lines)))
        self.shop.lamp.list_price, gone.active = 66, False
        for key, request in (
            (self.key, {"copy_from": source.id}),
            (self.sales_key(limits={"max_amount": 1}), {"copy_from_number": source.name.lower()}),
        ):
            reply = self.call(key, CREATE, **request, idempotency_key="again")
            warnings = {warning["code"]: warning for warning in reply["warnings"]}
            changed = warnings["price_changed"]
            self.assertEqual(
                (changed["product_id"], changed["was"], changed["now"]), (self.shop.lamp.id, 55, 66)
            )
            self.assertIn("lines_left_out", warnings)
            if "proposal" in reply:
                self.approve(reply["proposal"]["proposal_id"], self.seller)
            copy = source.search([], order="id desc", limit=1).order_line
            self.assertEqual((copy[0].name, copy[1][LINE_UNIT], len(copy)), ("Seating", dozens, 3))

    def test_a_required_custom_field_is_found_by_the_preview_until_it_has_a_default(self):
        field = self.env["sale.order"]._fields["origin"]
        self.patch(field, "required", True)
        request = self.request()
        message = self.refuse("business_rule", CREATE, request)
        self.assertIn("User-defined Defaults", message)
        self.assertEqual(
            self.refuse(
                "business_rule", PREVIEW, {k: request[k] for k in ("customer_id", "lines")}
            ),
            message,
        )
        self.env["ir.default"].set("sale.order", "origin", "Agent")
        self.assertEqual(self.draft().origin, "Agent")

    def test_an_order_comes_whole_by_its_number(self):
        self.shop.dock.write({"street": "1 Quay", "city": "Hull"})
        order = sell(self.wombat, (self.chair, 1))
        shown = self.call(self.key, GET, number=order.name)["order"]
        self.assertEqual(shown["delivery_address"]["address"], "1 Quay, Hull")
        self.assertTrue(shown["pdf_url"].endswith(f"/report/pdf/sale.report_saleorder/{order.id}"))
        masked = self.sales_key(deny={"fields": ["street"]})
        self.assertNotIn("Quay", json.dumps(self.call(masked, GET, number=order.name)))
        self.refusal("not_found", self.key, GET, number=order.name[:-1])

    def test_a_customer_with_1000_orders_costs_no_more_and_stays_small(self):
        key, request = self.sales_key(["odoo_get_partner"]), {"partner_id": self.wombat.id}
        self.env["sale.order"].create([{"partner_id": self.wombat.id}] * 6)
        few = self.count_queries(key, "odoo_get_partner", **request)
        self.env["sale.order"].with_context(tracking_disable=True).create(
            [{"partner_id": self.shop.buyer.id, "name": "B"}] * 994
        )
        self.assertEqual(self.count_queries(key, "odoo_get_partner", **request), few)
        reply = self.call(key, "odoo_get_partner", **request)
        self.assertEqual(len(reply["orders"]), 5)
        self.assertLess(len(json.dumps(reply)), 6000)


class TestRevising(SalesCase):
    def revise(self, order, key=None, **edits):
        return self.call(
            key or self.key, UPDATE, order_id=order.id, idempotency_key=str(edits), **edits
        )

    def content(self, order):
        return [(line.product_id, line.product_uom_qty, line.discount) for line in order.order_line]

    def edits(self, order):
        chairs, lamps = order.order_line.ids
        return {
            "change": [{"line_id": chairs, "quantity": 10, "note": "Oiled"}],
            "remove": [lamps],
            "add": [{"product": "Quokka Fitting", "quantity": 1}],
            "valid_until": "2099-02-01",
        }

    def assert_revised(self, order):
        self.assertEqual(self.content(order), [(self.chair, 10, 0), (self.shop.fitting, 1, 25)])
        self.assertEqual((order.amount_untaxed, order.validity_date), (830, date(2099, 2, 1)))
        self.assertTrue(order.order_line[0].name.endswith("Oiled"))

    def test_the_agents_own_draft_is_revised_at_once_and_priced_again(self):
        order = self.draft((self.chair, 1), (self.shop.lamp, 1))
        self.assertEqual(self.revise(order, **self.edits(order))["order"]["amount_untaxed"], 830)
        self.assert_revised(order)

    def test_a_line_is_named_by_its_product_where_the_draft_has_that_once(self):
        order = self.draft((self.chair, 1), (self.shop.lamp, 1), (self.shop.lamp, 2))
        self.revise(order, change=[{"product": "chairs", "quantity": 4}])
        for code, product in (("ambiguous", "Quokka Lamp"), ("not_found", "Quokka Fitting")):
            change = [{"product": product, "quantity": 9}]
            self.refuse(
                code, UPDATE, {"order_id": order.id, "change": change, "idempotency_key": code}
            )
        self.assertEqual(order.order_line.mapped("product_uom_qty"), [4, 1, 2])

    def test_someone_elses_draft_gets_a_proposal_that_shows_each_line(self):
        order = sell(self.wombat, (self.chair, 1), (self.shop.lamp, 1), state="draft")
        before, key = self.content(order), self.sales_key(approval={"required": False})
        reply = self.revise(order, key, **self.edits(order))["proposal"]
        lines = reply["diff"][0]["changes"]["lines"]
        self.assertEqual(
            [[n["quantity"] for n in lines[side]] for side in ("from", "to")], [[1, 1], [10, 1]]
        )
        self.assertEqual((self.content(order), reply["approval_required"]), (before, True))
        review = (
            self.env["agent.proposal"].with_user(self.seller).browse(reply["proposal_id"]).review
        )
        for text in ("Changed line", "Removed line", "New line", "Quokka Lamp", "2099"):
            self.assertIn(text, review)
        self.assertEqual(self.approve(reply["proposal_id"], self.seller).state, "committed")
        self.assert_revised(order)

    def test_a_revision_is_stale_after_an_edit_and_fails_after_a_confirmation(self):
        for state, meddle in (
            ("stale", lambda order: order.order_line[1].write({"name": "Keep this"})),
            ("failed", lambda order: order.action_confirm()),
        ):
            order = sell(self.wombat, (self.chair, 1), (self.shop.lamp, 1), state="draft")
            reply, before = self.revise(order, **self.edits(order)), self.content(order)
            meddle(order)
            self.assertEqual(
                self.approve(reply["proposal"]["proposal_id"], self.seller).state, state
            )
            self.assertEqual(self.content(order), before)

    def test_the_limits_of_a_new_draft_hold(self):
        key = self.sales_key(limits={"max_discount": 5, "max_quantity": 50, "max_amount": 2000})
        order = self.draft((self.chair, 1, 5), key=key)
        line = {"line_id": order.order_line.id}
        for change, beyond in (
            ({"discount": 6}, "max_discount"),
            ({"quantity": 51}, "max_quantity"),
            ({"quantity": 40}, "max_amount"),
        ):
            self.assertIn(
                beyond,
                self.revise(order, key, change=[{**line, **change}])["proposal"]["beyond_limits"],
            )
        self.assertEqual(self.content(order), [(self.chair, 1, 5)])
        self.revise(order, key, change=[{**line, "quantity": 2}])
        self.assertEqual(self.content(order), [(self.chair, 2, 5)])
        order.order_line.discount = 50  # A person's, for two chairs.
        reply = self.revise(order, key, change=[{**line, "quantity": 3}])
        self.assertEqual(reply["proposal"]["beyond_limits"], ["max_discount"])

    def test_what_is_not_a_line_of_an_open_draft_in_reach_is_refused(self):
        order, other, confirmed = (self.draft() for _ in range(3))
        confirmed.action_confirm()
        line = order.order_line.id
        rep_key = self.agent_of(self.key)._issue_key(operator=self.make_user(OWN_ORDERS))
        order.user_id = self.seller
        for code, target, edits, key in (
            ("not_found", order, {"remove": other.order_line.ids}, None),
            ("invalid_state", confirmed, {"remove": confirmed.order_line.ids}, None),
            ("invalid_arguments", order, {"change": [{"line_id": line, "quantity": 0}]}, None),
            ("invalid_arguments", order, {"remove": [line, line]}, None),
            ("invalid_arguments", order, {}, None),
            ("not_found", order, {"remove": [line]}, rep_key),
        ):
            self.refuse(code, UPDATE, {"order_id": target.id, "idempotency_key": "k", **edits}, key)
