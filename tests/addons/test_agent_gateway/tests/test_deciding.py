"""Deciding on deals, tasks and quotations, with the shipped roles and an ordinary salesperson."""

import itertools
from datetime import timedelta

from freezegun import freeze_time
from odoo import fields
from odoo.exceptions import AccessError, UserError

from .common import BusinessCase

_serial = itertools.count(1)


class DecidingCase(BusinessCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.rep = cls.make_user("sales_team.group_sale_salesman", "project.group_project_user")
        cls.key = cls.role_key("sales", "crm", "projects", operator=cls.rep, tried=False)
        cls.proposals = cls.env["agent.proposal"]

    def seen(self, proposal, name, user=None):
        with self.signed_in(user or self.rep) as env:
            return proposal.with_env(env)[name]

    def applied(self, proposal, user=None):
        self.approve(proposal.id, user or self.rep)
        self.assertEqual((proposal.state, proposal.failure), ("committed", False))
        return proposal

    def undo(self, proposal, user=None):
        with self.signed_in(user or self.rep) as env:
            undo = proposal.browse(proposal.with_env(env).action_undo()["res_id"])
        self.applied(undo, user)
        self.assertEqual(proposal.state, "undone")


class TestDeals(DecidingCase):
    def setUp(self):
        super().setUp()
        values = {"name": "Fit-out", "type": "opportunity", "partner_id": self.customer.id}
        self.deal = self.env["crm.lead"].create({**values, "user_id": self.rep.id})
        self.stage = self.env["crm.stage"].create({"name": "Haggling", "sequence": 5})

    def act(self, action, record=None, **arguments):
        record = record or self.deal
        request = {"model": record._name, "id": record.id, "action": action, "arguments": arguments}
        return self.proposals.browse(
            self.call(self.key, "erp_propose_action", **request)["proposal_id"]
        )

    def test_a_salesperson_moves_their_own_deal_and_that_leaves_its_loss_standing(self):
        move, loss = self.act("move", stage="Haggling"), self.act("lost")
        self.assertEqual((move | loss).activity_ids.user_id, self.rep)
        self.assertEqual(self.seen(move, "subject"), "Fit-out (Acme)")
        self.applied(move)
        self.assertFalse(self.seen(loss, "attention"))
        self.applied(loss)
        self.assertEqual((self.deal.stage_id, self.deal.active), (self.stage, False))

    def test_a_deal_that_someone_has_won_since_is_not_lost(self):
        loss = self.act("lost")
        self.deal.action_set_won()
        self.assertEqual(self.seen(loss, "attention"), "stale")
        # Odoo 19 itself refuses to lose a deal that is won.
        self.assertIn(self.approve(loss.id, self.rep).state, ("stale", "failed"))
        self.assertTrue(self.deal.active)

    def test_winning_takes_the_place_of_losing(self):
        loss, _win = self.act("lost"), self.act("won")
        self.assertEqual(loss.state, "withdrawn")

    def test_an_amount_has_its_currency(self):
        proposal = self.propose(self.key, self.deal, expected_revenue=1200)
        self.assertRegex(self.seen(proposal, "gist"), r"\$\s1,200\.00")

    def test_each_step_on_a_deal_is_undone(self):
        names = ["stage_id", "active", "probability", "is_automated_probability", "lost_reason_id"]
        reason = self.env["crm.lost.reason"].create({"name": "Went elsewhere"})
        for action, arguments in (
            ("move", {"stage": "Haggling"}),
            ("won", {}),
            ("lost", {"reason": reason.name}),
        ):
            with self.subTest(action):
                before = self.deal.read(names)
                with freeze_time(fields.Datetime.now() - timedelta(minutes=5)):
                    proposal = self.act(action, **arguments)
                self.applied(proposal)
                self.assertNotEqual(self.deal.read(names), before)
                self.undo(proposal)
                self.assertEqual(self.deal.read(names), before)

    def test_a_deal_that_has_moved_on_is_not_moved_back(self):
        move = self.applied(self.act("move", stage="Haggling"))
        self.deal.action_set_won()
        with self.assertRaisesRegex(UserError, "changed since"):
            self.undo(move)
        self.assertTrue(self.deal.stage_id.is_won)

    def test_a_finished_task_is_opened_again(self):
        project = self.env["project.project"].create({"name": "Hall"})
        task = self.env["project.task"].create({"name": "Paint", "project_id": project.id})
        self.undo(self.applied(self.act("done", task)))
        self.assertEqual(task.state, "01_in_progress")

    def test_a_mails_padding_is_not_spelt_out(self):
        template = {"name": "Hello", "subject": "Hello", "body_html": "<p>We are on it.</p>"}
        template |= {"model_id": self.env["ir.model"]._get_id("project.task")}
        template |= {"partner_to": "{{ object.partner_id.id }}", "use_default_to": False}
        template |= {"email_layout_xmlid": "mail.mail_notification_layout"}
        project = self.env["project.project"].create({"name": "Hall"})
        stages = [
            {"name": "New"},
            {"name": "Told", "mail_template_id": self.env["mail.template"].create(template).id},
        ]
        project.type_ids = self.env["project.task.type"].create(stages)
        task = self.env["project.task"].create(
            {"name": "Paint", "project_id": project.id, "partner_id": self.customer.id}
        )
        proposal = self.act("move", task, stage="Told")
        self.assertIn("034f", proposal.plan.encode("unicode_escape").decode())
        page = self.seen(proposal, "review")
        self.assertIn("We are on it.", page)
        self.assertNotIn("[U+", page)


class TestQuotations(DecidingCase):
    def proposed(self, tool, **request):
        reply = self.call(self.key, tool, idempotency_key=f"request-{next(_serial)}", **request)
        return self.proposals.browse(reply["proposal"]["proposal_id"])

    def discounted(self, discount):
        line = {"product_id": self.product.id, "quantity": 10, "discount": discount}
        return self.proposed(
            "odoo_create_sale_order_draft", customer_id=self.customer.id, lines=[line]
        )

    def revised(self, order, **request):
        return self.proposed("odoo_update_sale_order_draft", order_id=order.id, **request)

    def test_a_discount_beyond_the_limit_goes_to_the_approvers(self):
        proposal = self.discounted(40)
        self.assertIn(self.approver, proposal.activity_ids.user_id)
        self.assertNotIn(self.rep, proposal.activity_ids.user_id)
        self.assertRegex(self.seen(proposal, "gist"), r"^\$\s\d+\.\d\d, with a discount of 40%")
        self.assertIn("cannot be undone", self.seen(proposal, "review"))
        with self.assertRaisesRegex(AccessError, "An approver decides"):
            self.approve(proposal.id, self.rep)
        self.applied(proposal, self.approver)

    def test_of_two_like_quotations_a_batch_drafts_neither(self):
        both = self.discounted(40) | self.discounted(30)
        self.assertEqual(
            [self.seen(one, "attention", self.approver) for one in both], ["conflict"] * 2
        )
        with self.signed_in(self.approver) as env:
            env["agent.proposal.decision"].browse(
                both.with_env(env).action_review()["res_id"]
            ).action_approve()
        self.assertEqual(both.mapped("state"), ["pending"] * 2)
        self.assertFalse(self.customer.sale_order_ids)

    def test_a_revision_is_undone_to_the_old_price_and_day(self):
        order = self.make_order(user_id=self.rep.id, commitment_date="2099-01-05 10:00:00")
        line = order.order_line

        def state():
            return line.read(["product_uom_qty", "price_unit", "name"]), order.commitment_date

        before, self.product.list_price = state(), 12
        change = [{"line_id": line.id, "quantity": 5}]
        proposal = self.applied(self.revised(order, change=change, delivery_date="2099-02-01"))
        self.assertEqual((line.product_uom_qty, order.commitment_date.month), (5, 2))
        self.undo(proposal)
        self.assertEqual(state(), before)

    def test_a_revision_is_not_undone_once_the_order_is_confirmed(self):
        order = self.make_order(user_id=self.rep.id)
        change = [{"line_id": order.order_line.id, "quantity": 5}]
        proposal = self.applied(self.revised(order, change=change))
        order.action_confirm()
        with self.assertRaisesRegex(UserError, "changed since"):
            self.undo(proposal)
        self.assertEqual(order.order_line.product_uom_qty, 5)

    def test_a_revision_that_adds_a_line_says_beforehand_that_it_has_no_undo(self):
        order = self.make_order(user_id=self.rep.id)
        lines = [{"product_id": self.product.id, "quantity": 2}]
        proposal = self.revised(order, add=lines)
        self.assertIn("cannot be undone", self.seen(proposal, "review"))
        self.assertFalse(self.applied(proposal).can_be_undone)
