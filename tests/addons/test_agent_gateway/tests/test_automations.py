"""The database's own automations run inside the trace, and are judged like any other code."""

from odoo import Command
from odoo.addons.agent_gateway.kernel.approval import stored
from odoo.addons.agent_gateway.kernel.compat import ODOO_19

from .common import BusinessCase

DRAFT = "odoo_create_sale_order_draft"
CONFIRM = "record.sudo().filtered(lambda order: order.state == 'draft').action_confirm()"
MAIL = """
if record.create_date == record.write_date:
    env["mail.mail"].create({"email_to": "a@example.com", "subject": "Thank you"}).send()
"""


def forecast_of_a_third(deals, **_options):
    """Stands for a database with enough won and lost deals to learn from."""
    forecasts = dict.fromkeys(deals._ids, 33)
    return (forecasts, {}) if ODOO_19 else forecasts


class AutomationCase(BusinessCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.seller = cls.make_user("sales_team.group_sale_salesman_all_leads")
        cls.key = cls.role_key("sales", "crm", operator=cls.seller, tried=False)

    def draft(self, key=None, **line):
        lines = [{"product_id": self.product.id, "quantity": 1, **line}]
        request = {"customer_id": self.customer.id, "lines": lines}
        return self.send_write(key, DRAFT, request)

    def send_write(self, key, tool, request):
        self.sent = getattr(self, "sent", 0) + 1
        arguments = {**request, "idempotency_key": f"write-{self.sent}"}
        reply = self.send("call_tool", key=key or self.key, tool=tool, arguments=arguments)
        return reply.get("result") or reply["refusal"]

    def proposal(self, reply):
        self.assertIn("proposal", reply)
        return self.env["agent.proposal"].browse(reply["proposal"]["proposal_id"])

    def thanks(self):
        return self.env["mail.mail"].search([("subject", "=", "Thank you")])

    def on_new_order(self, code=None, **more):
        return self.automate("sale.order", code, trigger="on_create", **more)


class TestLevel2(AutomationCase):
    def test_a_reference_that_would_confirm_the_order_is_refused_when_it_is_proposed(self):
        order = self.make_order()
        self.automate("sale.order", CONFIRM, filter_domain="[('client_order_ref', '!=', False)]")
        self.assertIn(
            "automation", self.refuse("policy_denied", self.key, order, client_order_ref="X")
        )
        self.assertEqual((order.state, order.picking_ids.ids), ("draft", []))
        self.apply(self.key, order, commitment_date="2099-01-01")

    def test_so_is_a_named_action(self):
        order = self.make_order()
        lead = self.env["crm.lead"].create({"name": "Deal", "type": "opportunity"})
        code = CONFIRM.replace("record", f"env['sale.order'].browse({order.id})")
        self.automate("crm.lead", code, filter_domain="[('stage_id.is_won', '=', True)]")
        request = {"model": "crm.lead", "id": lead.id}
        self.refusal("policy_denied", self.key, "erp_propose_action", **request, action="won")
        self.assertEqual((order.state, lead.stage_id.is_won), ("draft", False))
        self.call(self.key, "erp_propose_action", **request, action="lost")

    def test_one_that_is_added_after_the_proposal_stops_it_at_the_click(self):
        order = self.make_order()
        proposal = self.propose(self.key, order, client_order_ref="X")
        self.automate("sale.order", CONFIRM)
        self.approve(proposal.id, self.approver)
        self.assertEqual((proposal.state, order.state), ("failed", "draft"))

    def test_the_admin_is_told_which_one_and_the_exemption_that_is_advised_works(self):
        rule = self.on_new_order(CONFIRM, name="Confirm small orders")
        trusting = self.role_key("sales", trusted_automations=[rule.name], tried=False)
        for refusal in (self.draft(), self.draft(discount=5), self.draft(trusting)):
            self.assertEqual(refusal["error"], "policy_denied")
            self.assertNotIn(rule.name, refusal["message"])
            self.assertIn('automation "Confirm small orders"', self.explanation(refusal))
        self.assertFalse(self.customer.sale_order_ids)
        condition = '("write_uid.is_agent", "=", False)'
        self.assertIn(condition, self.explanation(refusal))
        rule.filter_domain = f"[{condition}]"
        self.assertEqual(self.draft()["order"]["state"], "draft")
        self.assertEqual(self.make_order().state, "sale")


class TestSending(AutomationCase):
    def test_a_mail_to_the_customer_makes_a_proposal_and_goes_once_after_the_approval(self):
        number = int(self.make_order().name[1:])
        self.on_new_order(MAIL)
        proposal = self.proposal(self.draft())
        self.assertFalse(self.thanks())
        for text in ("Thank you", "a@example.com", "House rule"):
            self.assertIn(text, proposal.with_user(self.approver).review)
        self.assertEqual(self.approve(proposal.id, self.approver).state, "committed")
        self.assertEqual(len(self.thanks()), 1)
        order = self.env["sale.order"].browse(stored.written(proposal))
        self.assertEqual(int(order.name[1:]), number + 1)

    def test_a_webhook_makes_a_proposal_that_shows_its_host_and_not_its_secret(self):
        hook = {"state": "webhook", "webhook_url": "https://hooks.example.com/s3cret"}
        self.on_new_order(action=hook)
        review = self.proposal(self.draft()).with_user(self.approver).review
        self.assertIn("hooks.example.com", review)
        self.assertNotIn("s3cret", review)

    def test_a_trusted_one_sends_at_once_and_is_recorded(self):
        self.on_new_order(MAIL, name="Thank the customer")
        key = self.role_key("sales", trusted_automations=["thank the CUSTOMER"], tried=False)
        self.assertIn("order", self.draft(key))
        self.assertEqual(len(self.thanks()), 1)
        [entry] = self.entries(self.agent_of(key), status="trusted")
        self.assertIn("mail by Thank the customer", entry.summary)
        self.on_new_order(MAIL, name="Another")
        self.proposal(self.draft(key))
        self.assertEqual(len(self.thanks()), 1)

    def test_a_lead_a_note_and_a_reminder_become_proposals_too(self):
        on_customer = {"model": "res.partner", "id": self.customer.id}
        mail = MAIL.replace("record.create_date == record.write_date", "True")
        for model, domain, tool, request in (
            ("crm.lead", [], "odoo_create_lead", {"name": "Fit-out"}),
            ("mail.message", [("body", "like", "Rang")], "odoo_log_note", {"text": "Rang"}),
            (
                "mail.activity",
                [("summary", "=", "Ring")],
                "odoo_schedule_activity",
                {"summary": "Ring", "due": "2099-01-01"},
            ),
        ):
            with self.subTest(tool):
                self.automate(model, mail, trigger="on_create", filter_domain=str(domain))
                before, given = len(self.thanks()), {} if model == "crm.lead" else on_customer
                proposal = self.proposal(self.send_write(None, tool, {**given, **request}))
                self.assertIn(
                    next(iter(request.values())), proposal.with_user(self.approver).review
                )
                self.assertEqual(len(self.thanks()), before)
                self.assertEqual(self.approve(proposal.id, self.approver).state, "committed")
                self.assertEqual(len(self.thanks()), before + 1)


class TestPleasant(AutomationCase):
    def test_tags_an_activity_and_a_mail_to_a_colleague_need_nobody(self):
        tag = self.env["crm.tag"].create({"name": "New"})
        label = self.env["res.partner.category"].create({"name": "Quoted"})
        self.on_new_order(
            f"record.write({{'tag_ids': [(4, {tag.id})]}})\n"
            f"record.partner_id.write({{'category_id': [(4, {label.id})]}})\n"
            "record.activity_schedule('mail.mail_activity_data_call', summary='Follow up')\n"
            f"env['mail.mail'].create({{'email_to': '{self.approver.email}'}}).send()"
        )
        order = self.env["sale.order"].browse(self.draft()["order"]["id"])
        self.assertEqual((order.tag_ids, self.customer.category_id), (tag, label))
        self.assertEqual(order.activity_ids.mapped("user_id"), self.seller)
        self.assertIn("Follow up", order.activity_ids.mapped("summary"))

    def test_a_reminder_needs_nobody_where_customers_may_sign_up(self):
        self.env["ir.config_parameter"].set_param("auth_signup.invitation_scope", "b2c")
        self.on_new_order("record.activity_schedule(summary='Call', user_id=record.user_id.id)")
        self.assertIn("order", self.draft())
        self.assertTrue(self.customer.signup_type)

    def test_a_new_deal_keeps_its_automatic_probability(self):
        deals = type(self.env["crm.lead"])
        self.patch(deals, "_pls_get_naive_bayes_probabilities", forecast_of_a_third)
        reply = self.send_write(None, "odoo_create_lead", {"name": "Pier lighting"})
        deal = self.env["crm.lead"].browse(reply["lead"]["id"])
        self.assertEqual((deal.probability, deal.automated_probability), (33, 33))

    def test_the_operator_follows_a_new_record_and_the_agent_does_not(self):
        operator = self.make_user("project.group_project_user")
        project = self.env["project.project"].create({"name": "Fit-out"})
        rules = {"project.project": ["name"], "project.task": {"create": ["name", "project_id"]}}
        key = self.unattended(rules, operator=operator)
        self.commit(key, self.create(key, "project.task", name="Paint", project_id=project.id))
        self.assertEqual(project.task_ids.message_partner_ids, operator.partner_id)

    def test_what_one_does_is_rehearsed_shown_and_then_stored(self):
        self.automate("res.partner", "record.write({'ref': 'automated'})")
        proposal = self.propose(self.key, self.customer, function="HQ")
        for text in ("House rule: ", "automated"):
            self.assertIn(text, proposal.with_user(self.approver).review)
        self.assertFalse(self.customer.ref)
        self.approve(proposal.id, self.approver)
        self.assertEqual((self.customer.function, self.customer.ref), ("HQ", "automated"))

    def test_one_that_would_alter_an_approved_value_leaves_nothing_written(self):
        proposal = self.propose(self.key, self.customer, function="HQ")
        self.automate("res.partner", "record.write({'function': 'Other', 'ref': 'automated'})")
        self.approve(proposal.id, self.approver)
        self.assertEqual((proposal.state, self.customer.function), ("stale", False))

    def test_a_recomputed_many2many_is_in_the_trace(self):
        order, tax = self.make_order(), self.env["account.tax"].create({"name": "T", "amount": 3})
        other = self.product.create({"name": "Stool", "taxes_id": [Command.set(tax.ids)]})
        key = self.writer(
            {"sale.order.line": ["product_id"], "product.product": {"read": ["name"]}}
        )
        effects = stored.plan_of(self.propose(key, order.order_line, product_id=other.id)).effects
        moved = [both["to"] for e in effects for n, both in e["changes"].items() if "tax_id" in n]
        self.assertEqual(moved, [tax.ids])
