"""A customer's emailed order becomes a quotation, and an agreed price goes by proposal."""

import re

from odoo import Command
from odoo.exceptions import AccessError

from .common import BusinessCase

DRAFT, REVISE = "odoo_create_sale_order_draft", "odoo_update_sale_order_draft"
PREVIEW = "odoo_preview_sale_order"


class IntakeCase(BusinessCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.seller = cls.make_user("sales_team.group_sale_salesman_all_leads")
        cls.key = cls.role_key("sales", operator=cls.seller, tried=False)
        cls.goods = cls.env["product.product"].create(
            [{"name": f"Lantern {n} cm", "list_price": 10 + n, "taxes_id": []} for n in range(25)]
        )

    def request(self, lines, **more):
        key = f"{lines} {more}"[-190:]
        return {"customer_id": self.customer.id, "lines": lines, "idempotency_key": key, **more}

    def draft(self, *lines, **more):
        reply = self.call(self.key, DRAFT, **self.request(list(lines), **more))
        return self.env["sale.order"].browse(reply.get("order", {}).get("id")), reply

    def warnings(self, reply, code):
        return [one for one in reply["warnings"] if one["code"] == code]

    def teach(self, products, customer=None):
        lines = [
            Command.create({"product_id": one.id, "agent_customer_code": f"AC-{n}"})
            for n, one in enumerate(products)
        ]
        order = self.make_order(order_line=lines, partner_id=(customer or self.customer).id)
        order.action_confirm()
        return order


class TestCodes(IntakeCase):
    def test_only_a_confirmation_teaches_a_code_and_only_for_that_customer(self):
        order, reply = self.draft(
            {"product": "Lantern 3 cm", "customer_code": "X 9", "quantity": 1}
        )
        self.assertEqual(reply["order"]["lines"][0]["customer_code"], "X 9")
        alone = [{"customer_code": " x  9", "quantity": 2}]
        self.refusal("not_found", self.key, DRAFT, **self.request(alone))
        order.action_confirm()
        contact = self.customer.create({"name": "Kim", "parent_id": self.customer.id})
        again, _ = self.draft(*alone, customer_id=contact.id)
        self.assertEqual(again.order_line.product_id, self.goods[3])
        other = self.customer.create({"name": "Other"})
        self.refusal("not_found", self.key, DRAFT, **self.request(alone, customer_id=other.id))

    def test_a_code_beside_another_product_warns_and_its_confirmation_teaches_it_anew(self):
        self.teach(self.goods[:1])
        order, reply = self.draft(
            {"product_id": self.goods[1].id, "customer_code": "AC-0", "quantity": 1}
        )
        [warning] = self.warnings(reply, "code_changed")
        self.assertIn("Lantern 0 cm", warning["message"])
        order.action_confirm()
        later, reply = self.draft({"customer_code": "AC-0", "quantity": 7})
        self.assertEqual(later.order_line.product_id, self.goods[1])
        self.assertEqual(self.warnings(reply, "code_changed"), [])

    def test_all_doubtful_lines_come_back_at_once(self):
        lines = [
            {"product": "Lantern", "quantity": 1},
            {"product": "Chair", "quantity": 1},
            {"customer_code": "nope", "quantity": 1},
            {"product_id": 2**30, "quantity": 1},
        ]
        before = self.env["sale.order"].search([])
        body = self.refusal("ambiguous", self.key, DRAFT, **self.request(lines))
        found = [(one["line"], one["error"], bool(one["candidates"])) for one in body["problems"]]
        self.assertEqual(
            found, [(1, "ambiguous", True), (3, "not_found", False), (4, "not_found", False)]
        )
        self.assertEqual(self.env["sale.order"].search([]), before)

    def test_25_codes_take_as_many_queries_to_resolve_as_3(self):
        """The last line is unknown, so each call ends once its lines are resolved."""
        self.teach(self.goods)

        def queries(count):
            lines = [{"customer_code": f"AC-{n}", "quantity": 1} for n in (*range(count), "?")]
            before = self.cr.sql_log_count
            body = self.refusal(
                "not_found", self.key, PREVIEW, customer_id=self.customer.id, lines=lines
            )
            self.assertEqual([one["line"] for one in body["problems"]], [count + 1])
            return self.cr.sql_log_count - before

        queries(3)
        self.assertEqual(queries(25), queries(3))


class TestIntake(IntakeCase):
    def test_three_calls_give_a_quotation_with_the_reference_the_file_and_the_differences(self):
        self.teach(self.goods)
        rows = [f"AC-{n};{n + 1};{10 + n - (n == 4)}" for n in range(25)]
        self.customer.message_post(
            body="Our order 4711.", attachments=[("po.csv", "\n".join(rows).encode())]
        )
        mail = self.call(self.key, "odoo_read_messages", model="res.partner", id=self.customer.id)
        [file] = mail["attachments"]
        text = self.call(self.key, "odoo_read_attachment", attachment_id=file["id"])["text"]
        cells = (re.findall(r"[\w.-]+", row) for row in text.splitlines())
        lines = [
            {"customer_code": code, "quantity": int(count), "expected_price": float(price)}
            for code, count, price in cells
        ]
        order, reply = self.draft(*lines, client_order_ref="4711", attachment_ids=[file["id"]])
        self.assertEqual(order.order_line.product_id.ids, self.goods.ids)
        [warning] = self.warnings(reply, "price_differs")
        self.assertEqual(
            (warning["line"], warning["expected_price"], warning["price"]), (5, 13, 14)
        )
        self.assertEqual(order.order_line[4].price_unit, 14)
        self.assertIn(
            "Line 5, Lantern 4 cm: 13.00 was expected", "".join(order.message_ids.mapped("body"))
        )
        on_order = [("res_model", "=", order._name), ("res_id", "=", order.id)]
        copy = self.env["ir.attachment"].search(on_order)
        self.assertEqual((copy.name, copy.raw), ("po.csv", "\n".join(rows).encode()))
        found = self.call(self.key, "odoo_get_sale_order", number="4711")
        self.assertEqual(found["order"]["id"], order.id)

    def test_an_agent_from_before_gains_none_of_it(self):
        rules = {
            "sale.order": {"read": ["name", "amount_total"]},
            "sale.order.line": {"read": ["product_id", "product_uom_qty", "price_unit"]},
            **{model: {"read": ["name"]} for model in ("res.partner", "product.product")},
        }
        key = self.make_key(mode="read-write", tools=[DRAFT], models=rules, exact=True)
        line = {"product_id": self.product.id, "quantity": 1}
        for lines, more in (
            ([{**line, "price": 1}], {}),
            ([{**line, "customer_code": "A"}], {}),
            ([line], {"attachment_ids": [1]}),
            ([line], {"lead_id": 1}),
        ):
            with self.subTest(lines=lines, more=more):
                self.refusal("policy_denied", key, DRAFT, **self.request(lines, **more))
        self.assertFalse(self.customer.sale_order_ids)
        self.assertIn("order", self.call(key, DRAFT, **self.request([line])))

    def test_a_file_is_copied_once_and_only_if_the_agent_may_read_it(self):
        order, tool = self.make_order(), "odoo_attach_file"
        ours, hidden = self.env["ir.attachment"].create(
            [
                {"name": "a.txt", "raw": b"a", "res_model": record._name, "res_id": record.id}
                for record in (self.customer, self.product)
            ]
        )
        place = {"model": order._name, "id": order.id}
        self.refusal(
            "not_found", self.key, tool, **place, attachment_id=hidden.id, idempotency_key="h"
        )
        first, second = (
            self.call(self.key, tool, **place, attachment_id=ours.id, idempotency_key=key)
            for key in "ab"
        )
        found = ours.search([("res_model", "=", order._name), ("res_id", "=", order.id)])
        self.assertEqual([first["attachment_id"], second["attachment_id"]], found.ids * 2)
        self.assertEqual(ours.res_model, "res.partner")

    def test_a_quotation_comes_from_a_deal(self):
        source = self.env["utm.source"].create({"name": "Fair"})
        values = {"name": "Lamps", "type": "opportunity", "source_id": source.id}
        deal = self.env["crm.lead"].create({**values, "partner_id": self.customer.id})
        line = {"product_id": self.product.id, "quantity": 1}
        self.call(self.key, DRAFT, lead_id=deal.id, lines=[line], idempotency_key="deal")
        self.assertRecordValues(
            deal.order_ids,
            [{"partner_id": self.customer.id, "source_id": source.id, "origin": "Lamps"}],
        )
        other = self.customer.create({"name": "Other"})
        request = self.request([line], customer_id=other.id, lead_id=deal.id)
        self.refusal("invalid_arguments", self.key, DRAFT, **request)
        self.assertFalse(other.sale_order_ids)


class TestPrices(IntakeCase):
    def test_an_agreed_price_waits_for_an_approver_who_sees_odoos_own_beside_it(self):
        line = {"product_id": self.goods[10].id, "quantity": 2, "price": 15}
        preview = self.call(self.key, PREVIEW, customer_id=self.customer.id, lines=[line])
        self.assertEqual(
            (preview["order"]["amount_untaxed"], preview["beyond_limits"]), (30, ["price"])
        )
        _, reply = self.draft(line)
        proposal = self.env["agent.proposal"].browse(reply["proposal"]["proposal_id"])
        self.assert_waits(self.key, proposal, "15.00", "20.00", "-25.0%")
        with self.assertRaises(AccessError):
            self.approve(proposal.id, self.seller)
        self.assertFalse(self.customer.sale_order_ids)
        self.approve(proposal.id, self.approver)
        stored = self.customer.sale_order_ids.order_line
        stored.product_uom_qty = 3
        self.assertEqual(stored.price_unit, 15, "It stays, as a price that a person typed does.")

    def test_a_sent_quotation_is_revised_by_proposal(self):
        order, _ = self.draft({"product_id": self.goods[10].id, "quantity": 2})
        order.action_quotation_sent()
        for change, approver, total in (
            ({"quantity": 3}, self.seller, 60),
            ({"price": 18}, self.approver, 54),
        ):
            before = order.amount_untaxed
            request = {"change": [{"line_id": order.order_line.id, **change}]}
            reply = self.call(
                self.key, REVISE, order_id=order.id, **request, idempotency_key=str(change)
            )
            self.assertEqual(order.amount_untaxed, before)
            self.approve(reply["proposal"]["proposal_id"], approver)
            self.assertEqual((order.amount_untaxed, order.state), (total, "sent"))

    def test_a_vendors_quoted_price_goes_the_same_way(self):
        self.product.seller_ids = [Command.create({"partner_id": self.customer.id, "price": 8})]
        buyer = self.make_user("purchase.group_purchase_user")
        key = self.role_key("buyer", operator=buyer, tried=False)
        line = {"product_id": self.product.id, "quantity": 5}
        made = self.call(
            key,
            "odoo_create_rfq_draft",
            vendor_id=self.customer.id,
            lines=[line],
            idempotency_key="a",
        )
        order = self.env["purchase.order"].browse(made["order"]["id"])
        change = [{"product": "Chair", "price": 6}]
        reply = self.call(
            key, "odoo_update_rfq_draft", order_id=order.id, change=change, idempotency_key="b"
        )
        proposal = self.env["agent.proposal"].browse(reply["proposal"]["proposal_id"])
        self.assert_waits(key, proposal, "6.00", "8.00", "-25.0%")
        self.approve(proposal.id, self.approver)
        self.assertEqual(order.amount_untaxed, 30)
