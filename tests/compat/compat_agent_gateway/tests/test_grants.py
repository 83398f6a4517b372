"""What a policy grants on other addons' models works, and undoes no mask."""

from odoo.addons.agent_gateway.admin import access_check
from odoo.exceptions import UserError

from .common import SELLER, CompatCase

NAMES = {"read": ["name"]}


class TestGrants(CompatCase):
    groups = (*SELLER, "helpdesk_mgmt.group_helpdesk_user")

    def key_for(self, models, **policy):
        return self.make_key(mode="read-write", models=models, **policy, **self.for_operator())

    def value(self, key, record, name):
        request = {"model": record._name, "domain": [["id", "=", record.id]], "fields": [name]}
        return self.call(key, "erp_search_read", **request)["records"][0][name]

    def assert_nothing_to_fix(self, key):
        self.assertEqual(list(access_check.needing_action(self.agent_of(key))), [])
        self.assertTrue(self.agent_of(key).user_id.share)

    def test_an_expense_is_the_operators_own(self):
        employee = self.env["hr.employee"].create({"name": "Ines", "user_id": self.operator.id})
        meals = self.env["product.product"].create({"name": "Meals", "can_be_expensed": True})
        values = {"name": "Lunch", "product_id": meals.id, "total_amount_currency": 18.5}
        rules = {"hr.expense": {"read": ["name"], "create": list(values)}, meals._name: NAMES}
        key = self.key_for(rules, approval={"by": "operator"})
        self.assert_nothing_to_fix(key)
        filed = self.write("erp_propose_create", key=key, model="hr.expense", values=values)
        proposal = self.approve(filed["proposal_id"], self.operator)
        self.assertEqual((proposal.state, proposal.failure), ("committed", False))
        expense = self.env["hr.expense"].search([("employee_id", "=", employee.id)])
        self.assertEqual((expense.total_amount, expense.state), (18.5, "draft"))

    def test_a_margin_is_read_for_an_operator_who_may_see_it(self):
        order = self.quotation(self.customer, (self.lantern, 2))
        key = self.key_for({"sale.order": {"read": ["margin"]}})
        self.assertTrue(order.margin)
        self.assertEqual(self.value(key, order, "margin"), order.margin)
        self.assert_nothing_to_fix(key)

    def test_a_tickets_email_has_the_contacts_mask(self):
        values = {"name": "Flicker", "description": "It flickers.", "x_site": "Pier"}
        values |= {"partner_id": self.customer.id, "partner_email": "kim@lamps.example"}
        ticket = self.env["helpdesk.ticket"].create({**values, "user_id": self.operator.id})
        key = self.key_for({ticket._name: {"read": ["partner_email"]}}, roles=["sales"])
        self.assertEqual(self.value(key, ticket, "partner_email"), "k***@lamps.example")

    def test_a_log_of_other_models_values_is_closed(self):
        for model in ("auditlog.log", "auditlog.log.line", "auditlog.log.line.view"):
            with self.assertRaisesRegex(UserError, f"{model} is closed to every agent"):
                self.key_for({model: {"read": ["id"]}})
