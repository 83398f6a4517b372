"""A name stands for one record or for none, in the shipped roles."""

from odoo import Command

from .common import BusinessCase

DRAFT, REVISE = "odoo_create_sale_order_draft", "odoo_update_sale_order_draft"
RFQ, REVISE_RFQ = "odoo_create_rfq_draft", "odoo_update_rfq_draft"


class TestChoosing(BusinessCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.operator = cls.make_user(
            "sales_team.group_sale_salesman_all_leads",
            "purchase.group_purchase_user",
            "account.group_account_invoice",
        )
        cls.key = cls.role_key("sales", "buyer", "receivables", "crm", operator=cls.operator)
        names = ("Copper Pipe 15mm", "Hex Bolt M8 x 100", "Storm Lantern Wick")
        cls.pipe, cls.bolt, cls.wick = cls.product.create([{"name": name} for name in names])

    def request(self, product, **more):
        lines = [{"product": product, "quantity": 2}]
        return {"customer": "Acme", "lines": lines, "idempotency_key": f"{product}{more}", **more}

    def refuse_draft(self, code, product, **more):
        before = self.env["sale.order"].search([])
        body = self.refusal(code, self.key, DRAFT, **self.request(product, **more))
        self.assertEqual(self.env["sale.order"].search([]), before)
        return body

    def other_names(self, reply):
        return [(w["given"], w["name"]) for w in reply["warnings"] if w["code"] == "other_name"]

    def test_a_near_twin_is_offered_and_not_drafted(self):
        for typed, twin in (("Copper Pipe 1.5mm", self.pipe), ("Hex Bolt M8 x 10", self.bolt)):
            self.assertEqual(
                self.refuse_draft("not_found", typed)["did_you_mean"][0]["id"], twin.id
            )
        joanna = self.customer.create({"name": "Joanna Kleeman"})
        body = self.refuse_draft("not_found", "Chair", customer="Ann Lee")
        self.assertIn(joanna.id, [row["id"] for row in body["did_you_mean"]])

    def test_a_draft_warns_where_the_name_is_not_the_one_given_also_when_replayed(self):
        for _ in range(2):
            reply = self.call(self.key, DRAFT, **self.request("hex bolts"))
            self.assertEqual(reply["order"]["lines"][0]["product"]["id"], self.bolt.id)
            self.assertEqual(self.other_names(reply), [("hex bolts", "Hex Bolt M8 x 100")])
        reply = self.call(self.key, DRAFT, **self.request("copper pipe 15 mm"))
        self.assertEqual(self.other_names(reply), [])
        self.assertEqual([one["name"] for one in reply["chosen"]], ["Acme", "Copper Pipe 15mm"])

    def test_the_name_of_an_archived_or_unsaleable_product_does_not_pass_to_its_spare_part(self):
        lantern = self.product.create({"name": "Storm Lantern", "active": False})
        self.assertIn("is archived", self.refuse_draft("not_found", "storm lanterns")["message"])
        lantern.write({"active": True, "sale_ok": False})
        self.assertIn("no saleable", self.refuse_draft("not_found", "Storm Lantern")["message"])
        lantern.active = False
        successor = self.product.create({"name": "Storm Lantern"})
        for typed in ("Storm Lantern", "storm lanterns"):
            reply = self.call(self.key, DRAFT, **self.request(typed))
            self.assertEqual(reply["order"]["lines"][0]["product"]["id"], successor.id)

    def test_an_archived_customer_beside_a_live_one_is_asked_about(self):
        old = self.customer.create({"name": "Tidewater", "active": False})
        reply = self.call(self.key, "odoo_receivables", customer="Tidewater")
        self.assertEqual(reply["customer"], {"id": old.id, "name": "Tidewater", "archived": True})
        body = self.refuse_draft("not_found", "Chair", customer="Tidewater")
        self.assertIn("is archived", body["message"])
        live = self.customer.create({"name": "Tidewater Ltd"})
        body = self.refusal("ambiguous", self.key, "odoo_receivables", customer="Tidewater")
        found = [(row["id"], row.get("archived")) for row in body["candidates"]]
        self.assertEqual(found, [(old.id, True), (live.id, None)])

    def test_a_vendors_own_code_and_a_returned_description_find_the_line(self):
        offer = {"partner_id": self.customer.id, "product_code": "ZX-77", "product_name": "Tubo"}
        self.pipe.seller_ids = [Command.create({**offer, "price": 3})]
        self.pipe.description_purchase = "Cut to length"
        request = {"lines": [{"product": "zx-77", "quantity": 2}], "idempotency_key": "rfq"}
        self.refusal("not_found", self.key, RFQ, vendor=self.approver.name, **request)
        order = self.call(self.key, RFQ, vendor="Acme", **request)["order"]
        [line] = order["lines"]
        self.assertEqual(line["product"]["id"], self.pipe.id)
        for quantity, typed in enumerate((line["description"], "[ZX-77] Tubo", "ZX-77"), 3):
            change = [{"product": typed, "quantity": quantity}]
            request = {"change": change, "idempotency_key": f"revision-{quantity}"}
            reply = self.call(self.key, REVISE_RFQ, order_id=order["id"], **request)
            self.assertEqual(reply["order"]["lines"][0]["quantity"], quantity)

    def test_two_lines_of_one_product_are_told_apart_by_their_descriptions(self):
        lines = [{"product_id": self.bolt.id, "quantity": 1, "note": n} for n in ("Zinc", "Brass")]
        order = self.call(self.key, DRAFT, **self.request("", lines=lines, idempotency_key="two"))
        change = [{"product": order["order"]["lines"][1]["description"], "quantity": 7}]
        request = {"order_id": order["order"]["id"], "change": change, "idempotency_key": "brass"}
        revised = self.call(self.key, REVISE, **request)["order"]["lines"]
        self.assertEqual([line["quantity"] for line in revised], [1, 7])

    def test_a_lost_deal_is_called_lost(self):
        deal = self.env["crm.lead"].create({"name": "Harbour fit-out", "type": "opportunity"})
        deal.action_set_lost()
        deal.create({"name": "Harbour fit-out, phase two", "type": "opportunity"})
        for which in ({"id": deal.id}, {"name": "Harbour fit-out"}):
            for tool, more in (
                ("erp_propose_action", {"action": "won"}),
                ("erp_propose_action", {"action": "move", "arguments": {"stage": "New"}}),
                ("odoo_log_note", {"text": "Rang", "idempotency_key": "note"}),
            ):
                body = self.refusal("not_found", self.key, tool, model="crm.lead", **which, **more)
                self.assertIn("is lost", body["message"])
