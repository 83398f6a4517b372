"""What the policy grants and the operator can do by hand works, with no group for the agent."""

from odoo import Command
from odoo.addons.agent_gateway.admin import access_check
from odoo.addons.agent_gateway.kernel import compat
from odoo.exceptions import UserError

from .common import BusinessCase

PARTNER, PRODUCT = "res.partner", "product.product"
NAMES = {"read": ["name"]}


class GrantedCase(BusinessCase):
    def findings(self, key):
        found = access_check.needing_action(self.agent_of(key))
        return {one.subject: one.advice for one in found}

    def value(self, key, record, name):
        request = {"model": record._name, "domain": [["id", "=", record.id]], "fields": [name]}
        return self.call(key, "erp_search_read", **request)["records"][0][name]


class TestRestrictedFields(GrantedCase):
    def test_a_field_behind_a_group_is_read_if_the_operator_may_see_it(self):
        self.customer.credit_limit, self.product.standard_price = 900, 7
        employee = self.env["hr.employee"].create({"name": "Ines", "private_city": "Leith"})
        self.make_order()
        cases = [
            (self.customer, "credit_limit", 900, "account.group_account_invoice"),
            (self.product, "standard_price", 7, "base.group_user"),
            (employee, "private_city", "Leith", "hr.group_hr_user"),
            (self.customer, "sale_order_count", 1, "sales_team.group_sale_salesman_all_leads"),
        ]
        for record, name, value, group in cases:
            with self.subTest(name):
                rules = {record._name: {"read": ["name", name]}}
                key = self.make_key(models=rules, operator=self.make_user(group))
                self.assertEqual((self.value(key, record, name), self.findings(key)), (value, {}))
                self.assertTrue(self.agent_of(key).user_id.share)

    def test_it_filters_and_totals_and_comes_with_a_roles_tool(self):
        self.customer.credit_limit = 900
        rules = {PARTNER: {"read": ["credit_limit"]}, "hr.employee": {"read": ["private_city"]}}
        person = self.make_user("account.group_account_invoice", "hr.group_hr_user")
        key = self.make_key(exact=True, roles=["receivables"], models=rules, operator=person)
        got = self.call(key, "odoo_get_partner", partner_id=self.customer.id)["partner"]
        self.assertEqual(got["credit_limit"], 900)
        self.env["hr.employee"].create({"name": "Ines", "private_city": "Leith"})
        request = {"domain": [["private_city", "=", "Leith"]], "group_by": ["private_city"]}
        [group] = self.call(key, "erp_aggregate", model="hr.employee", **request)["groups"]
        self.assertEqual((group["private_city"], group["count"]), ("Leith", 1))

    def test_it_is_changed_through_a_proposal(self):
        employee = self.env["hr.employee"].create({"name": "Ines", "private_city": "Leith"})
        key = self.writer({"hr.employee": ["private_city"]}, operator=self.approver)
        self.apply(key, employee, private_city="Perth")
        self.assertEqual(employee.private_city, "Perth")

    def test_a_refusal_says_whose_right_is_missing(self):
        clerk = self.make_user("base.group_user")
        rules = {PARTNER: {"read": ["name", "credit_limit"]}, "crm.lead": NAMES}
        key, alone = (self.make_key(models=rules, operator=who) for who in (clerk, None))
        limit = {"model": PARTNER, "fields": ["credit_limit"]}
        for request in (limit, {"model": "crm.lead"}):
            body = self.refusal("policy_denied", key, "erp_search_read", **request)
            self.assertEqual(body["cause"], "operator_rights")
            self.assertRegex(body["message"], f"operator may not read .*{clerk.login}'s own right")
        body = self.refusal("policy_denied", alone, "erp_search_read", **limit)
        self.assertIn("a key whose operator may see it", body["message"])
        self.assertIn(clerk.login, self.findings(key)["res.partner.credit_limit"])

    def test_the_operators_groups_open_no_field_that_the_policy_omits(self):
        key = self.make_key(models={PARTNER: NAMES}, operator=self.approver)
        self.approver[compat.USER_GROUPS] = [
            Command.link(self.env.ref("account.group_account_invoice").id)
        ]
        request = {"model": PARTNER, "fields": ["credit_limit"]}
        body = self.refusal("policy_denied", key, "erp_search_read", **request)
        self.assertEqual(body["cause"], "not_in_policy")


class TestCreates(GrantedCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.person = cls.make_user("project.group_project_user", "base.group_partner_manager")
        cls.employee = cls.env["hr.employee"].create({"name": "Ines", "user_id": cls.person.id})

    def made(self, model, values, operator=None, names=()):
        """Check Access finds nothing, and the record is there once the operator has approved."""
        operator = operator or self.person
        rules = dict.fromkeys(names, NAMES)
        rules[model] = {"read": list(values), "create": list(values)}
        key = self.writer(rules, operator=operator, approval={"by": "operator"})
        self.assertEqual(self.findings(key), {})
        before = self.env[model].search([])
        proposal = self.approve(self.create(key, model, **values).id, operator)
        self.assertEqual((proposal.state, proposal.failure), ("committed", False))
        self.assertTrue(self.agent_of(key).user_id.share)
        return self.env[model].search([]) - before

    def test_a_sub_task(self):
        project = self.env["project.project"].create({"name": "Fit-out"})
        parent = self.env["project.task"].create({"name": "Paint", "project_id": project.id})
        values = {"name": "Prime", "project_id": project.id, "parent_id": parent.id}
        self.assertEqual(
            self.made("project.task", values, names=["project.project"]).parent_id, parent
        )

    def test_a_meeting_with_a_guest(self):
        values = {"name": "Visit", "start": "2031-03-04T09:00:00", "stop": "2031-03-04T10:00:00"}
        values["partner_ids"] = (self.customer | self.person.partner_id).ids
        meeting = self.made("calendar.event", values, names=[PARTNER])
        self.assertEqual(meeting.user_id, self.person)
        self.assertIn(self.customer, meeting.attendee_ids.partner_id)

    def test_a_leave_request(self):
        needs = {"requires_allocation": False if compat.ODOO_19 else "no"}
        kind = self.env["hr.leave.type"].create({"name": "Errand", **needs})
        days = dict.fromkeys(("request_date_from", "request_date_to"), "2031-03-04")
        leave = self.made("hr.leave", {"holiday_status_id": kind.id, **days})
        self.assertEqual(leave.employee_id, self.employee)

    def test_a_product(self):
        for model in (PRODUCT, "product.template"):
            made = self.made(model, {"name": "Lantern", "default_code": model}, self.approver)
            self.assertEqual(made.default_code, model)


class TestCheckAccess(GrantedCase):
    def test_a_required_custom_field_that_blocks_every_draft_is_named(self):
        self.patch(self.env["sale.order"]._fields["origin"], "required", True)
        key = self.make_key(exact=True, roles=["sales"], operator=self.approver)
        self.assertRegex(
            self.findings(key)["odoo_create_sale_order_draft"], "origin .* is required"
        )
        self.env["ir.default"].set("sale.order", "origin", "Agent")
        self.assertEqual(self.findings(key), {})

    def test_a_create_is_tried_where_no_record_exists(self):
        self.env["project.milestone"].search([]).unlink()
        rules = {"project.milestone": {"create": ["name"]}, "project.project": NAMES}
        key = self.writer(rules, operator=self.approver)
        self.assertRegex(self.findings(key)["project.milestone"], "project_id .* is required")
        rules["project.milestone"]["create"].append("project_id")
        self.assertEqual(self.findings(self.writer(rules, operator=self.approver)), {})
        self.assertFalse(self.env["project.milestone"].search([]))


class TestCopiesOfMaskedValues(GrantedCase):
    def test_a_contacts_mask_covers_its_copies_on_other_models(self):
        project = self.env["project.project"].create({"name": "Fit-out"})
        values = {"name": "Paint", "project_id": project.id, "partner_id": self.customer.id}
        task = self.env["project.task"].create({**values, "email_cc": "a@example.com"})
        rules = {"project.task": {"read": ["name", "email_cc"]}}
        clear = {**rules, PARTNER: {"read": ["email"]}}
        masked = {**rules, PARTNER: {"read": ["email"], "mask": {"email": "email"}}}
        self.assertEqual(self.value(self.make_key(models=clear), task, "email_cc"), "a@example.com")
        key = self.make_key(models=masked)
        self.assertEqual(self.value(key, task, "email_cc"), "***@example.com")
        guess = [["email_cc", "like", "a@"]]
        self.refusal("policy_denied", key, "erp_search_read", model=task._name, domain=guess)

    def test_a_log_of_other_models_values_is_closed(self):
        model = self.registry["project.milestone"]
        fields = {
            **model._fields,
            **dict.fromkeys(("old_value", "new_value"), model._fields["name"]),
        }
        self.make_agent(models={model._name: NAMES})
        self.patch(model, "_fields", fields)
        with self.assertRaisesRegex(UserError, "closed to every agent"):
            self.make_agent(models={model._name: NAMES})

    def test_phones_in_free_text_follow_the_contacts_rule(self):
        self.customer.message_post(body="Ring +1 415 555 2671")

        def said(key):
            request = {"model": PARTNER, "id": self.customer.id}
            return self.call(key, "odoo_read_messages", **request)["messages"][0]["text"]

        rule = {"read": ["name", "phone"], "chatter": ["read"]}
        tools = ["odoo_read_messages", "odoo_search_lead", "odoo_search_partner"]
        key = self.make_key(tools=tools, models={PARTNER: rule})
        self.assertEqual(said(key), "Ring +1 415 555 2671")
        rows = self.agent_of(key).model_rule_ids.field_rule_ids
        rows.filtered(lambda row: (row.rule_id.model, row.name) == (PARTNER, "phone")).unlink()
        self.assertEqual(said(key), "Ring ***2671")
