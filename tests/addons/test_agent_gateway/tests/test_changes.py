"""One approval for one intention: lists of steps, named actions, and confirmed documents."""

from datetime import datetime

from odoo import Command
from odoo.addons.agent_gateway import api
from odoo.exceptions import AccessError, UserError

from .test_verdicts import VerdictCase

CHANGES, ACTION = "erp_propose_changes", "erp_propose_action"
FOLLOW_UP = ["erp_commit", "erp_proposal_status"]
CONTACT = ["name", "phone", "parent_id", "is_company", "category_id"]
RULES = {
    "res.partner": {"read": CONTACT, "write": CONTACT, "create": CONTACT},
    "res.partner.category": {"read": ["name"], "create": ["name"]},
    "crm.lead": {"read": ["name", "partner_id"], "create": ["name", "partner_id"]},
}


def write(record, **values):
    return {"op": "write", "model": record._name, "id": record.id, "values": values}


def create(model, ref=None, **values):
    return {"op": "create", "model": model, "ref": ref, "values": values}


class ChangeCase(VerdictCase):
    def filed(self, reply):
        return self.env["agent.proposal"].browse(reply["proposal_id"])

    def undo(self, proposal):
        with self.signed_in(self.approver) as env:
            reverse = proposal.with_env(env).action_undo()["res_id"]
        self.assertEqual(self.approve(reverse, self.approver).state, "committed")


class TestSteps(ChangeCase):
    def setUp(self):
        super().setUp()
        self.key = self.writer(RULES, tools=[CHANGES, *FOLLOW_UP])

    def changes(self, *steps):
        return self.call(self.key, CHANGES, changes=list(steps), idempotency_key="k")

    def test_thirty_phones_are_one_proposal_one_activity_and_one_undo(self):
        people = self.customer.create([{"name": f"P{n}", "phone": "old"} for n in range(30)])
        reply = self.changes(*(write(one, phone=f"new {one.id}") for one in people))
        proposal = self.filed(reply)
        self.assertEqual(set(people.mapped("phone")), {"old"})
        self.assertEqual(
            len(proposal.activity_ids.filtered(lambda a: a.user_id == self.approver)), 1
        )
        self.assertEqual((reply["diff"][29]["step"], reply["diff"][29]["id"]), (30, people[29].id))
        self.approve(proposal.id, self.approver)
        self.assertEqual(people.mapped("phone"), [f"new {one.id}" for one in people])
        self.undo(proposal)
        self.assertEqual(set(people.mapped("phone")), {"old"})

    def test_later_steps_refer_to_new_records(self):
        firm, tag = {"ref": "firm"}, {"ref": "tag"}
        reply = self.changes(
            create("res.partner.category", "tag", name="Fair"),
            create("res.partner", "firm", name="Quoll Ltd", is_company=True, category_id=[tag]),
            create("res.partner", name="Quinn", parent_id=firm),
            create("crm.lead", name="Desks", partner_id=firm),
            write(self.customer, category_id={"add": [tag]}),
        )
        proposal = self.filed(reply)
        self.assertEqual(reply["diff"][2]["changes"]["parent_id"]["to"], firm)
        self.assertIn("the new record of step 2", proposal.with_user(self.approver).review)
        self.assertFalse(self.customer.search([("name", "=", "Quoll Ltd")]))
        self.approve(proposal.id, self.approver)
        self.assertEqual((proposal.state, proposal.failure), ("committed", False))
        [shown] = self.call(self.key, "erp_proposal_status", proposal_id=proposal.id)["proposals"]
        made = [self.env[entry["model"]].browse(entry["id"]) for entry in shown["diff"]]
        self.assertEqual((made[2].parent_id, made[3].partner_id), (made[1], made[1]))
        self.assertEqual((made[1].category_id, self.customer.category_id), (made[0], made[0]))
        self.assertIn("These rows cannot be undone", proposal.with_user(self.approver).review)

    def test_an_error_names_its_step_and_nothing_is_filed(self):
        solo, fine = self.customer.create({"name": "Solo"}), write(self.customer, phone="1")
        self.make_invoice(solo)
        last = create("res.partner", name="Last")
        for code, step in (
            ("policy_denied", write(solo, email="x")),
            ("policy_denied", write(solo, parent_id=self.customer.id)),
            ("not_found", write(solo.browse(10**8), phone="1")),
            ("business_rule", write(self.customer, parent_id=self.customer.id)),
            ("invalid_arguments", write(solo, parent_id={"ref": "later"})),
            ("invalid_arguments", write(self.customer, phone="2")),
            ("invalid_arguments", {"op": "delete", "model": "res.partner", "id": solo.id}),
            ("invalid_arguments", {**write(solo, phone="1"), "id": {"ref": "x"}}),
            ("invalid_arguments", "write"),
        ):
            with self.subTest(step):
                request = {"changes": [fine, step, last], "idempotency_key": "k"}
                body = self.refusal(code, self.key, CHANGES, **request)
                self.assertEqual((body["step"], body["message"][:7]), (2, "Step 2:"))
        self.refusal("too_large", self.key, CHANGES, changes=[fine] * 201)
        self.refusal("invalid_arguments", self.key, CHANGES, changes=[last])
        self.assertFalse(self.agent_of(self.key).proposal_ids)
        self.assertEqual(self.customer.phone, "+1 555 010 1111")

    def test_one_stale_step_keeps_a_new_record_from_being_made(self):
        reply = self.changes(create("res.partner", name="Never"), write(self.customer, phone="1"))
        self.customer.phone = "2"
        self.assertEqual(self.approve(reply["proposal_id"], self.approver).state, "stale")
        self.assertFalse(self.customer.search([("name", "=", "Never")]))

    def test_a_policy_without_tools_does_not_get_it(self):
        self.assertNotIn(CHANGES, self.tools(self.writer(RULES)))


class TestActions(ChangeCase):
    def setUp(self):
        super().setUp()
        self.lead = self.env["crm.lead"].create({"name": "Desks", "type": "opportunity"})
        self.key = self.writer(
            {"crm.lead": {"read": ["stage_id"], "actions": ["move", "won", "lost"]}}
        )

    def request(self, action, record=None, **arguments):
        record = record or self.lead
        return {"model": record._name, "id": record.id, "action": action, "arguments": arguments}

    def act(self, action, record=None, key=None, **arguments):
        reply = self.call(key or self.key, ACTION, **self.request(action, record, **arguments))
        proposal = self.approve(reply["proposal_id"], self.approver)
        self.assertEqual((proposal.state, proposal.failure), ("committed", False))
        return reply

    def test_a_deal_is_moved_won_and_lost_as_in_the_form(self):
        reply = self.act("move", stage="qualified")
        self.assertEqual(reply["diff"][0]["changes"]["stage_id"]["to"]["name"], "Qualified")
        self.assertEqual(self.lead.stage_id.name, "Qualified")
        self.act("won")
        self.assertEqual((self.lead.stage_id.is_won, self.lead.probability), (True, 100))
        other = self.lead.create({"name": "Lamps", "type": "opportunity"})
        self.act("lost", other, reason="too expensive")
        self.assertEqual((other.active, other.lost_reason_id.name), (False, "Too expensive"))

    def test_a_task_is_moved_and_done(self):
        stages = [Command.create({"name": name}) for name in ("Open", "Review")]
        project = self.env["project.project"].create({"name": "Fit-out", "type_ids": stages})
        task = self.env["project.task"].create({"name": "Measure", "project_id": project.id})
        key = self.writer({"project.task": {"read": ["state"], "actions": ["move", "done"]}})
        self.act("move", task, key, stage="Review")
        self.act("done", task, key)
        self.assertEqual((task.stage_id.name, task.state), ("Review", "1_done"))

    def test_what_is_not_granted_or_not_named_exactly_changes_nothing(self):
        stage, key = self.lead.stage_id, self.writer({"crm.lead": {"actions": ["move"]}})
        self.assertEqual(
            self.refusal("policy_denied", key, ACTION, **self.request("won"))["cause"],
            "not_in_policy",
        )
        self.assertEqual(
            self.refusal("policy_denied", key, ACTION, **self.request("confirm"))["cause"],
            "never_possible",
        )
        body = self.refusal("not_found", key, ACTION, **self.request("move", stage="Qualifed"))
        self.assertIn("'Qualified'", body["message"])
        self.refusal("invalid_arguments", key, ACTION, **self.request("move"))
        self.assertEqual((self.lead.stage_id, self.agent_of(key).proposal_ids.ids), (stage, []))
        with self.assertRaisesRegex(UserError, "no action 'confirm'"):
            self.writer({"sale.order": {"actions": ["confirm"]}})

    def test_it_is_stale_once_the_record_has_moved(self):
        reply = self.call(self.key, ACTION, **self.request("won"))
        self.lead.stage_id = self.env.ref("crm.stage_lead3")
        self.assertEqual(self.approve(reply["proposal_id"], self.approver).state, "stale")
        self.assertFalse(self.lead.stage_id.is_won)

    def test_no_action_is_of_level_2_by_its_name_or_by_what_it_does(self):
        with self.assertRaisesRegex(ValueError, "level 2"):
            api.Action(name="confirm", label=str, run=print, fields=())
        order = self.make_order()
        self.patch(
            type(self.lead),
            "action_set_won",
            lambda lead: order.with_env(lead.sudo().env).action_confirm(),
        )
        self.refusal("policy_denied", self.key, ACTION, **self.request("won"))
        self.assertEqual(order.state, "draft")


class TestAfterConfirmation(ChangeCase):
    def setUp(self):
        super().setUp()
        self.product.is_storable = True
        self.order = self.make_order()
        self.order.action_confirm()

    def test_a_promised_date_needs_a_person_reaches_the_transfer_and_can_be_undone(self):
        late = ["client_order_ref", "commitment_date"]
        key = self.unattended({"sale.order": {"read": late, "after_confirmation": late}})
        proposal = self.propose(
            key, self.order, client_order_ref="PO-9", commitment_date="2099-03-10T09:00:00"
        )
        self.assert_waits(key, proposal, "confirmed already")
        self.approve(proposal.id, self.approver)
        self.assertEqual((proposal.failure, self.order.client_order_ref), (False, "PO-9"))
        self.assertEqual(self.order.picking_ids.date_deadline, datetime(2099, 3, 10, 9))
        self.assertFalse(self.order.with_user(self.agent_of(key).user_id).has_access("write"))
        self.undo(proposal)
        self.assertEqual((self.order.client_order_ref, self.order.state), (False, "sale"))

    def test_an_expected_date_reaches_a_purchases_lines_and_receipt(self):
        line = Command.create({"product_id": self.product.id})
        order = self.env["purchase.order"].create(
            {"partner_id": self.customer.id, "order_line": [line]}
        )
        order.button_confirm()
        key = self.writer(
            {"purchase.order": {"after_confirmation": ["date_planned", "partner_ref"]}}
        )
        self.apply(key, order, date_planned="2099-03-10T09:00:00", partner_ref="V-1")
        dates = {order.order_line.date_planned, order.picking_ids.date_deadline, order.date_planned}
        self.assertEqual(dates, {datetime(2099, 3, 10, 9)})

    def test_nothing_else_is_open_after_confirmation(self):
        rule = {"write": ["client_order_ref", "origin"], "after_confirmation": ["client_order_ref"]}
        key = self.unattended({"sale.order": rule})
        self.refuse("invalid_state", key, self.order, client_order_ref="x", origin="y")
        self.refuse(
            "invalid_state",
            self.writer({"sale.order": ["client_order_ref"]}),
            self.order,
            client_order_ref="x",
        )
        self.commit(key, self.propose(key, self.make_order(), client_order_ref="x"))
        with self.assertRaisesRegex(UserError, "cannot change after confirmation"):
            self.writer({"sale.order": {"after_confirmation": ["partner_id"]}})


class TestOperatorDecides(ChangeCase):
    def setUp(self):
        super().setUp()
        self.rep = self.make_user("base.group_user", "base.group_partner_manager")
        self.agent = self.agent_of(self.writer(RULES, approval={"by": "operator"}))
        self.proposal = self.propose(
            self.agent._issue_key(operator=self.rep), self.customer, phone="1"
        )

    def test_the_operator_alone_is_asked_and_needs_no_group(self):
        self.assertEqual(self.proposal.activity_ids.user_id, self.rep)
        colleague = self.make_user("base.group_user", "base.group_partner_manager")
        self.assertFalse(self.proposal.with_user(colleague).search([]))
        for other in (self.approver, colleague):
            with self.assertRaises(AccessError):
                self.approve(self.proposal.id, other)
        self.assertEqual(self.proposal.state, "pending")
        self.assertEqual(self.approve(self.proposal.id, self.rep).state, "committed")

    def test_an_ordinary_agents_operator_sees_its_proposals_and_does_not_decide(self):
        self.agent.approval_by = "approvers"
        self.assertEqual(self.proposal.with_user(self.rep).search([]), self.proposal)
        with self.assertRaisesRegex(AccessError, "Only an approver"):
            self.approve(self.proposal.id, self.rep)

    def test_a_key_without_an_operator_and_a_policy_without_a_decider_are_refused(self):
        self.refuse("policy_denied", self.agent._issue_key(), self.customer, phone="2")
        with self.assertRaisesRegex(UserError, "nobody could approve"):
            self.writer(RULES, approval={"by": "operator", "operator_may_approve": False})
