"""No write reaches level 2, or a record outside the agent's scope."""

from odoo import Command
from odoo.addons.agent_gateway.kernel import compat
from odoo.exceptions import UserError

from .common import BusinessCase

NEVER_WRITABLE = {
    "sale.order": [
        *("state", "locked", "amount_total", "access_token", "message_follower_ids"),
        *("message_partner_ids", "order_line", "partner_id", "pricelist_id", "company_id"),
        *("invoice_status", "transaction_ids"),
    ],
    "sale.order.line": [
        "qty_delivered",
        "qty_invoiced",
        "price_unit",
        "discount",
        "order_id",
        "invoice_lines",
    ],
    "purchase.order": ["state", "order_line", "partner_id", "currency_id"],
    "purchase.order.line": ["price_unit", "qty_received"],
    "stock.quant": ["quantity", "inventory_quantity"],
    "stock.move": ["quantity", "product_uom_qty"],
    "product.product": ["qty_available", "standard_price", "active"],
    "product.template": ["qty_available", "standard_price"],
    "crm.lead": ["date_closed", "probability", "active"],
    "res.partner": ["bank_ids", "child_ids", "user_ids", "active"],
    "res.partner.bank": ["acc_number"],
    "account.move": ["state", "ref"],
}


class TestBackDoors(BusinessCase):
    def test_no_policy_can_grant_these_fields(self):
        for model, names in NEVER_WRITABLE.items():
            for name in names:
                with (
                    self.subTest(f"{model}.{name}"),
                    self.assertRaisesRegex(UserError, f"write: {name} "),
                ):
                    self.writer({model: {"write": [name]}})
        with self.assertRaisesRegex(UserError, "create: price_unit would set a price"):
            self.writer({"sale.order.line": {"create": ["price_unit"]}})

    def test_a_confirmed_order_and_its_lines_are_closed(self):
        order = self.make_order()
        line_rule = {"write": ["product_uom_qty"], "create": ["order_id", "product_id"]}
        key = self.writer(
            {
                "sale.order": ["client_order_ref"],
                "sale.order.line": line_rule,
                "product.product": {"read": ["name"]},
            }
        )
        self.apply(key, order.order_line, product_uom_qty=2)
        waiting = self.propose(key, order.order_line, product_uom_qty=5)
        order.action_confirm()
        self.assertEqual(self.approve(waiting.id, self.approver).state, "failed")
        self.refuse("invalid_state", key, order, client_order_ref="X")
        self.refuse("invalid_state", key, order.order_line, product_uom_qty=3)
        values = {"order_id": order.id, "product_id": self.product.id}
        request = {"model": "sale.order.line", "values": values, "idempotency_key": "k"}
        self.refusal("invalid_state", key, "erp_propose_create", **request)
        self.assertEqual(order.order_line.move_ids.mapped("product_uom_qty"), [2])

    def test_the_partners_of_users_and_companies_are_protected(self):
        portal = self.make_user("base.group_portal").partner_id
        portal.parent_id = self.env["res.partner"].create(
            {"name": "Portal Inc", "is_company": True}
        )
        key = self.writer({"res.partner": ["email", "parent_id", "is_company", "function"]})
        self.refuse("policy_denied", key, portal, email="thief@example.com")
        self.refuse("policy_denied", key, portal, parent_id=self.customer.id)
        self.refuse("policy_denied", key, self.customer, parent_id=portal.parent_id.id)
        self.refuse("policy_denied", key, self.company.partner_id, function="x")
        self.refuse("policy_denied", key, self.approver.partner_id, function="x")
        self.apply(key, portal, function="Buyer")

    def test_a_customer_with_leads_can_have_its_phone_changed_and_the_approver_is_shown(self):
        lead = self.env["crm.lead"].create({"name": "Acme desks", "partner_id": self.customer.id})
        proposal = self.apply(
            self.writer({"res.partner": ["phone"]}), self.customer, phone="+1 555 010 2222"
        )
        self.assertEqual(lead.phone, "+1 555 010 2222")
        self.assertIn("Acme desks", proposal.with_user(self.approver).review)
        contacts_only = self.make_user("agent_gateway.group_approver", "base.group_partner_manager")
        self.assertNotIn("Acme desks", proposal.with_user(contacts_only).review)

    def test_a_leads_email_is_refused_when_it_would_reach_a_partner_out_of_scope(self):
        lead, loose = self.env["crm.lead"].create(
            [{"name": "A", "partner_id": self.customer.id}, {"name": "B"}]
        )
        rule = {"write": ["email_from"]}
        key = self.writer({"crm.lead": rule})
        messages = {
            self.refuse("policy_denied", key, lead, email_from=e)
            for e in (lead.email_from, "b@example.com")
        }
        self.assertEqual(len(messages), 1)
        self.apply(key, loose, email_from="b@example.com")
        self.apply(
            self.writer({"crm.lead": rule, "res.partner": ["email"]}),
            lead,
            email_from="b@example.com",
        )
        self.assertEqual(self.customer.email, "b@example.com")

    def test_an_address_or_tax_id_is_refused_when_it_would_reach_a_relative_out_of_scope(self):
        self.customer.write({"street": "1 Road", "child_ids": [Command.create({"name": "Kid"})]})
        rule = {"write": ["street", "vat", "function"]}
        key = self.writer({"res.partner": {**rule, "domain": [["is_company", "=", True]]}})
        for values in ({"street": "1 Road"}, {"street": "2 Road"}, {"vat": None}, {"vat": "US1"}):
            self.refuse("policy_denied", key, self.customer, **values)
        self.apply(key, self.customer, function="HQ")
        key = self.writer({"res.partner": {**rule, "domain": [["is_company", "=", False]]}})
        if compat.PARTNER_SYNCS_UPWARDS:
            self.refuse("policy_denied", key, self.customer.child_ids, street="2 Road")
        else:
            self.refuse("business_rule", key, self.customer.child_ids, street="2 Road")
            self.apply(key, self.customer.child_ids, function="Clerk")
        self.assertEqual(self.customer.street, "1 Road")

    def test_a_childs_own_edit_is_not_overwritten_through_its_parent(self):
        self.customer.write({"child_ids": [Command.create({"name": "Kid"})], "vat": "US1"})
        proposal = self.propose(self.writer({"res.partner": ["vat"]}), self.customer, vat="US2")
        self.customer.child_ids.vat = "US3"
        self.assertEqual(self.approve(proposal.id, self.approver).state, "stale")
        self.assertEqual(self.customer.child_ids.vat, "US3")
