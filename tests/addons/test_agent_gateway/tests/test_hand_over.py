"""Links that open a reply's records for a person, and that lead from a refusal to its record."""

from urllib.parse import parse_qs, urlsplit

from odoo import Command
from odoo.exceptions import UserError

from .common import BusinessCase

SEARCH = "odoo_search_sale_order"


class TestHandOver(BusinessCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.seller = cls.make_user("sales_team.group_sale_salesman")
        cls.key = cls.role_key("sales", operator=cls.approver, tried=False)
        cls.product.invoice_policy = "order"
        cls.orders = cls.env["sale.order"].union(
            *(cls.make_order(user_id=user.id) for user in (cls.seller, cls.approver, cls.approver))
        )
        cls.orders.action_confirm()
        cls.make_order()

    def opened(self, reply, user, tamper=""):
        [token] = parse_qs(urlsplit(reply["list_url"]).query)["of"]
        action = self.env["agent.list"].with_user(user).open(tamper + token)
        return action, self.env[action["res_model"]].search(action["domain"])

    def test_a_list_has_all_matches_that_the_person_may_see(self):
        for limit in (50, 1):
            with self.subTest(limit=limit):
                reply = self.call(self.key, SEARCH, customer="Acme", to_invoice=True, limit=limit)
                self.assertEqual(self.opened(reply, self.approver)[1], self.orders)
                self.assertEqual(self.opened(reply, self.seller)[1], self.orders[0])
        with self.assertRaises(UserError):
            self.opened(reply, self.approver, tamper="x")

    def test_a_total_opens_as_a_pivot_with_the_same_figure(self):
        reply = self.call(
            self.key, "odoo_sales_summary", product="Chair", customer="Acme", group_by=["month"]
        )
        action, rows = self.opened(reply, self.approver)
        self.assertEqual([kind for _, kind in action["views"]][:2], ["pivot", "graph"])
        self.assertEqual(action["context"]["pivot_row_groupby"], ["date:month"])
        self.assertEqual(
            [sum(rows.mapped("price_subtotal")), reply["total"]["amount_untaxed"]], [30, 30]
        )

    def test_every_search_and_total_of_the_roles_has_a_link_that_opens(self):
        roles = ("sales", "buyer", "warehouse", "crm", "receivables")
        key = self.role_key(*roles, operator=self.env.ref("base.user_admin"), tried=False)
        asked, without = {"model": "crm.lead"}, {"odoo_search_user", "odoo_read_messages"}
        without |= {"erp_proposal_status"}
        for name, tool in self.tools(key).items():
            if "has_more" in tool["outputSchema"].get("required", ()) and name not in without:
                with self.subTest(name):
                    given = {n: asked[n] for n in tool["inputSchema"].get("required", ())}
                    if name == "odoo_vendor_prices":
                        given["product_id"] = self.product.id
                    reply = self.call(key, name, **given)
                    self.assertTrue(self.opened(reply, self.env.ref("base.user_admin"))[0]["views"])

    def test_a_list_of_to_dos_opens_the_same_ones(self):
        todos = self.env["mail.activity"].union(
            *(order.activity_schedule(user_id=self.approver.id) for order in self.orders)
        )
        self.orders[0].activity_schedule(user_id=self.seller.id)
        for limit in (50, 1):
            reply = self.call(self.key, "odoo_list_activities", limit=limit)
            self.assertEqual(self.opened(reply, self.approver)[1], todos)

    def test_orders_and_invoices_are_found_by_product_and_by_when_they_are_due(self):
        other = self.product.create({"name": "Zither"})
        order = self.make_order(
            order_line=[Command.create({"product_id": other.id})], commitment_date="2020-01-05"
        )
        for asked in ({"product": "Zither"}, {"customer": "Acme", "due_by": "2020-01-05"}):
            self.assertEqual(
                [row["id"] for row in self.call(self.key, SEARCH, **asked)["orders"]], order.ids
            )
        invoice, key = self.make_invoice(self.customer), self.role_key("receivables", tried=False)
        for asked, found in (
            ({"due_by": str(invoice.invoice_date_due), "product": "Chair"}, invoice.ids),
            ({"due_by": "2020-01-05"}, []),
            ({"product": "Zither"}, []),
        ):
            rows = self.call(key, "odoo_search_invoice", customer="Acme", **asked)["invoices"]
            self.assertEqual([row["id"] for row in rows], found)

    def test_a_refusal_of_level_2_links_to_where_a_person_does_it(self):
        order = self.orders[0]
        place = f"/odoo/sale.order/{order.id}?"
        revision = {"order_id": order.id, "remove": order.order_line.ids, "idempotency_key": "k"}
        state = {"model": order._name, "name": order.name, "values": {"state": "cancel"}}
        line = order.order_line
        price = {"model": line._name, "ids": line.ids, "values": {"price_unit": 1}}
        for code, tool, arguments, link in (
            ("invalid_state", "odoo_update_sale_order_draft", revision, place),
            ("policy_denied", "erp_propose_write", state, place),
            ("policy_denied", "erp_propose_write", price, place),
            ("unknown_tool", "odoo_confirm_sale_order", {}, "/odoo/sale.order?"),
        ):
            with self.subTest(tool):
                self.assertIn(link, self.refusal(code, self.key, tool, **arguments)["url"])

    def test_a_closed_document_says_what_can_still_be_proposed_and_the_result_links_to_it(self):
        order = self.orders[1]
        revision = {"order_id": order.id, "client_order_ref": "R-2", "idempotency_key": "k"}
        body = self.refusal("invalid_state", self.key, "odoo_update_sale_order_draft", **revision)
        self.assertRegex(body["message"], "client_order_ref.*erp_propose_write")
        request = {"model": order._name, "ids": order.ids, "values": {"client_order_ref": "R-2"}}
        proposal_id = self.call(self.key, "erp_propose_write", **request)["proposal_id"]
        self.approve(proposal_id, self.approver)
        [status] = self.call(self.key, "erp_proposal_status", proposal_id=proposal_id)["proposals"]
        self.assertIn(f"/odoo/sale.order/{order.id}?", status["written_url"])
