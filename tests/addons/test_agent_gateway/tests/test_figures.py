"""Figures against Odoo's own, on generated purchases, deliveries and ledgers."""

import random
from datetime import datetime, timedelta

from odoo import Command
from odoo.addons.agent_gateway.kernel.compat import ODOO_19
from odoo.addons.agent_gateway_account.tests.test_invoices import OWED, InvoiceCase

from .common import BusinessCase

PURCHASES, TRANSFERS = "odoo_search_purchase_order", "odoo_search_transfer"
NOON = datetime.now().replace(hour=12, minute=0, second=0, microsecond=0)


def validate(picking, quantity=None, *, backorder=True):
    for move in picking.move_ids:
        move.write({"quantity": quantity or move.product_uom_qty, "picked": True})
    picking.with_context(cancel_backorder=not backorder)._action_done()


def send_back(picking, quantity):
    context = {"active_model": picking._name, "active_id": picking.id, "active_ids": picking.ids}
    wizard = picking.env["stock.return.picking"].with_context(**context).create({})
    wizard.product_return_moves.quantity = quantity
    return wizard._create_return()


class TestOnOrder(BusinessCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        operator = cls.make_user("purchase.group_purchase_user", "stock.group_stock_user")
        cls.key = cls.role_key("buyer", "warehouse", operator=operator)
        cls.product.write({"name": "Storm Lantern", "is_storable": True})

    def buy(self, product, quantity, days=3):
        line = {"product_id": product.id, "product_qty": quantity, "price_unit": 2}
        values = {"partner_id": self.customer.id, "order_line": [Command.create(line)]}
        order = self.env["purchase.order"].create(values)
        order.order_line.date_planned = NOON + timedelta(days)
        order.button_confirm()
        return order

    def awaited(self):
        orders = self.call(self.key, PURCHASES, vendor="Acme", state="on_order")["orders"]
        return [line for order in orders for line in order["awaited"]]

    def outlook(self):
        [row] = self.call(self.key, "odoo_stock_outlook", query="Storm Lantern")["products"]
        return row

    def test_what_is_awaited_is_what_odoo_expects_to_come_in(self):
        rng, open_lines = random.Random(23), []
        fates = ["open", "backorder", "waived", "returned", "returning", "received"] * 2
        for fate in fates:
            order = self.buy(self.product, quantity := rng.randint(5, 40))
            receipt, part = order.picking_ids, rng.randint(1, quantity - 1)
            if fate != "open":
                is_whole = fate in ("returned", "received")
                validate(receipt, None if is_whole else part, backorder=fate == "backorder")
            if fate == "returned":
                validate(send_back(receipt, part))
            elif fate == "returning":
                send_back(receipt, part)
            open_lines += order.order_line.ids if fate in ("open", "backorder") else []
        lines, row = self.awaited(), self.outlook()
        self.assertEqual(sorted(line["id"] for line in lines), open_lines)
        coming = sum(line["quantity"] - line["received"] for line in lines)
        self.assertEqual(coming, self.product.incoming_qty)
        self.assertEqual(
            (row["on_hand"], row["forecast"]),
            (self.product.qty_available, self.product.virtual_available),
        )

    def test_a_service_is_awaited_until_it_is_billed(self):
        values = {"name": "Fitting", "type": "service", "purchase_method": "purchase"}
        order = self.buy(self.product.create(values), 3)
        self.assertEqual([line["id"] for line in self.awaited()], order.order_line.ids)
        order.action_create_invoice()
        self.assertEqual(self.awaited(), [])

    def test_the_day_follows_the_receipt_and_the_line_whichever_was_moved(self):
        order = self.buy(self.product, 5)
        for days, record, name in (
            (9, order.picking_ids, "scheduled_date"),
            (20, order.order_line, "date_planned"),
        ):
            record[name] = NOON + timedelta(days)
            [line] = self.call(self.key, "odoo_get_purchase_order", order_id=order.id)["order"][
                "lines"
            ]
            shown = [line["expected"], self.awaited()[0]["expected"]]
            shown.append(self.outlook()["next_receipt"]["date"])
            self.assertEqual({day[:10] for day in shown}, {str(record[name].date())})

    def test_late_deliveries_are_odoos_late_ones_once_each_in_two_steps(self):
        rng, warehouse = random.Random(23), self.env.ref("stock.warehouse0")
        warehouse.delivery_steps = "pick_ship"
        self.env["stock.quant"]._update_available_quantity(self.product, warehouse.lot_stock_id, 99)
        late = []
        for steps_done in (0, 0, 0, 1, 1, 2):
            days = -4 if steps_done or not late else rng.choice([-2, 5])
            order = self.make_order(commitment_date=NOON + timedelta(days))
            order.action_confirm()
            for _ in range(steps_done):
                validate(order.picking_ids.filtered(lambda one: one.state == "assigned"))
            waiting = order.picking_ids.filtered(lambda one: one.state != "done")
            late += waiting.ids if days < 0 else []
        request = {"product": "Storm Lantern", "direction": "outgoing", "late": True}
        reply = self.call(self.key, TRANSFERS, **request)
        self.assertEqual(sorted(row["id"] for row in reply["transfers"]), sorted(late))
        self.assertEqual({row["direction"] for row in reply["transfers"]}, {"internal", "outgoing"})

    def test_a_vendor_without_a_price_is_marked_and_last(self):
        unknown = self.customer.create({"name": "Aardvark Supply"})
        self.product.seller_ids = [
            Command.create({"partner_id": vendor.id, "price": price})
            for vendor, price in ((unknown, 0), (self.customer, 7))
        ]
        offers = self.call(self.key, "odoo_vendor_prices", product="Storm Lantern")["offers"]
        self.assertEqual(
            [(row["vendor"]["id"], row["total"], row.get("no_price")) for row in offers],
            [(self.customer.id, 7, None), (unknown.id, None, True)],
        )


class TestOwed(InvoiceCase):
    def prepay(self, amount):
        values = {"partner_id": self.firm.id, "amount": amount, "payment_type": "inbound"}
        payment = self.env["account.payment"].create(values)
        if not ODOO_19 or not payment.outstanding_account_id:
            payment.outstanding_account_id = payment._get_outstanding_account("inbound")
        payment.action_post()

    def test_what_a_branch_is_owed_is_said_to_be_left_out(self):
        self.post(100)
        self.assertNotIn("notes", self.call(self.key, OWED, customer="Heron Holdings"))
        branch = self.company.create({"name": "Quay Branch", "parent_id": self.company.id})
        self.cr.precommit.run()
        self.post(5000, company=branch)
        at_branch = self.role_key("receivables", companies=[branch.name], company=branch)
        replies = [self.call(key, OWED, customer="Heron Holdings") for key in (self.key, at_branch)]
        self.assertEqual([reply["total"]["due"] for reply in replies], [100, 5000])
        self.assertEqual(self.firm.credit, 5100)
        whole = self.call(self.key, "odoo_get_partner", name="Heron Holdings")
        for reply in (*replies, whole):
            self.assertIn("branches and its parent company are left out", str(reply["notes"]))

    def test_a_prepayment_nets_out_or_the_operator_who_cannot_see_it_is_refused(self):
        seller = self.make_user("sales_team.group_sale_salesman_all_leads")
        key, request = self.role_key("receivables", operator=seller), {"customer": "Heron Holdings"}
        self.post(1000, age=20)
        self.assertEqual(self.call(key, OWED, **request)["total"]["overdue"], 1000)
        self.prepay(1000)
        for arguments in (request, {"overdue_only": True}):
            body = self.refusal("policy_denied", key, OWED, **arguments)
            self.assertIn("operator may not see", body["message"])
        self.assertIn(
            "balance", self.call(key, "odoo_get_partner", name="Heron Holdings")["omitted"]
        )
        clerk = self.role_key(
            "receivables", operator=self.make_user("account.group_account_invoice")
        )
        total = self.call(clerk, OWED, **request)["total"]
        self.assertEqual((total["due"], total["overdue"]), (self.firm.credit, 0))

    def test_credit_notes_that_offset_all_that_is_late_leave_nothing_to_chase(self):
        self.post(31750, age=40)
        self.post(500, age=-10)
        self.post(31750, "out_refund")
        reply = self.call(self.key, OWED, customer="Heron Holdings")
        [row] = reply["customers"]
        figures = [row[key] for key in ("before_credits", "credits", "due", "overdue")]
        self.assertEqual(figures, [32250, 31750, 500, 0])
        self.assertEqual({age for age, amount in row["ageing"].items() if amount}, {"not_due"})
        self.assertIn("Do not take them off again", reply["notes"][0])
        chased = self.call(self.key, OWED, overdue_only=True)["customers"]
        self.assertNotIn(self.firm.id, [row["id"] for row in chased])


class TestCountsAndDuplicates(BusinessCase):
    def test_a_customer_with_an_order_in_each_of_two_currencies_has_two(self):
        euros = self.env["product.pricelist"].create(
            {"name": "E", "currency_id": self.price_the_euro().id}
        )
        other = self.customer.create({"name": "Once"})
        orders = self.make_order() | self.make_order(pricelist_id=euros.id)
        orders |= self.make_order(partner_id=other.id)
        reply = self.call(
            self.role_key("analyst"),
            "erp_aggregate",
            model="sale.order",
            domain=[["id", "in", orders.ids]],
            group_by=["partner_id"],
            measures=["amount_total:sum"],
            having=[["count", ">", 1]],
        )
        found = {(group["partner_id"]["name"], group["currency"]) for group in reply["groups"]}
        self.assertEqual(found, {("Acme", "USD"), ("Acme", "EUR")})
        self.assertIn("whatever its currency", reply["notes"][0])

    def creating(self, key, *contacts):
        changes = [{"op": "create", "model": "res.partner", "values": one} for one in contacts]
        reply = self.call(
            key, "erp_propose_changes", changes=changes, idempotency_key=str(contacts)[:60]
        )
        return reply.get("warnings", [])

    def test_one_contact_twice_in_a_list_is_warned_of(self):
        found = self.creating(
            self.role_key("steward"),
            {"name": "Odile Varga", "phone": "+33 6 98 76 54 32"},
            {"name": "Piet Janssen"},
            {"name": "VARGA, Odile"},
            {"name": "O. Smith", "phone": "06 98 76 54 32"},
        )
        self.assertEqual([one["steps"] for one in found], [[1, 3], [1, 4]])

    def test_spent_lookups_are_said_alike_whether_there_is_a_duplicate_or_not(self):
        key = self.role_key("steward", quota={"lookups_per_day": 0})
        for email in (self.customer.email, "nobody@example.com"):
            [warning] = self.creating(key, {"email": email, "name": "Odile Varga"})
            self.assertEqual(warning["code"], "duplicates_not_checked")
        [warning] = self.creating(
            self.role_key("steward"), {"email": "a@example.com", "name": "Odile"}
        )
        self.assertEqual(warning["id"], self.customer.id)

    def test_an_approved_quotation_is_no_duplicate_of_itself(self):
        key, lines = self.role_key("sales"), [{"product": "Chair", "quantity": 2, "discount": 30}]
        request = {"customer": "Acme", "lines": lines, "idempotency_key": "discounted"}
        number = self.call(key, "odoo_create_sale_order_draft", **request)["proposal"][
            "proposal_id"
        ]
        self.assertEqual(self.approve(number, self.approver).state, "committed")
        [shown] = self.call(key, "erp_proposal_status", proposal_id=number)["proposals"]
        self.assertEqual(shown["warnings"], [])
        again = self.call(
            key, "odoo_create_sale_order_draft", **{**request, "idempotency_key": "2"}
        )
        self.assertEqual([one["code"] for one in again["warnings"]], ["likely_duplicate"])
