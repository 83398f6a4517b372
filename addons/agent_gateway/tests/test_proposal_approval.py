"""Proposals from the approver's side: who decides, what they see, and undo."""

from odoo.exceptions import AccessError, UserError

from .common import ProposalCase


class TestApproval(ProposalCase):
    def assert_cannot_approve(self, proposal, user, words):
        with self.signed_in(user) as env, self.assertRaisesRegex(AccessError, words):
            proposal.with_env(env).approve(proposal.digest)
        self.assertEqual(proposal.state, "pending")
        self.assertNotIn(user, proposal.activity_ids.user_id)
        self.assert_untouched()

    def inbox(self, user):
        return self.env["agent.proposal"].with_user(user).search([("waits_for_me", "=", True)])

    def undo(self, proposal):
        with self.signed_in(self.approver) as env:
            return proposal.browse(proposal.with_env(env).action_undo()["res_id"])

    def test_outsiders_cannot_approve(self):
        south = self.env["res.company"].create({"name": "South"})
        refused = {
            self.make_user("base.group_user", "base.group_partner_manager"): "Only an approver",
            self.make_user("agent_gateway.group_admin", "base.group_partner_manager"): "Only an",
            self.make_approver(companies=south): "of this company",
            self.agent.user_id: "Only an approver",
            self.make_user("agent_gateway.group_approver"): "right to make this change",
        }
        proposal = self.propose()
        for user, words in refused.items():
            self.assert_cannot_approve(proposal, user, words)

    def test_without_a_browser_session_nobody_decides(self):
        proposal = self.propose()
        for actor in (proposal.with_user(self.approver), proposal.sudo()):
            for decide in (actor.approve, actor.reject):
                with self.assertRaisesRegex(AccessError, "signed in"):
                    decide(proposal.digest)
        self.assertEqual(proposal.state, "pending")

    def test_named_approvers_replace_the_group(self):
        named = self.make_approver()
        proposal = self.propose(self.make_writer(approvers=[named.login]))
        self.assert_cannot_approve(proposal, self.approver, "not one of this agent's approvers")
        self.assertEqual((self.inbox(named), self.inbox(self.approver).ids), (proposal, []))
        self.assertEqual(self.approve(proposal.id, named).state, "committed")

    def test_the_operator_can_be_barred_from_their_own_agents_work(self):
        key = self.make_writer(operator=self.approver, approval={"operator_may_approve": False})
        proposal = self.propose(key)
        self.assert_cannot_approve(proposal, self.approver, "someone else must approve")
        self.assertFalse(self.inbox(self.approver))
        self.assertEqual(self.approve(proposal.id, self.make_approver()).state, "committed")

    def test_the_password_can_be_asked_again(self):
        proposal = self.propose(self.make_writer(approval={"ask_password": True}))
        with self.signed_in(self.approver) as env:
            action = proposal.with_env(env).approve(proposal.digest)
        self.assertEqual(action["res_model"], "res.users.identitycheck")
        self.assert_untouched()

    def test_the_activity_closes_itself_and_a_rejection_reaches_the_agent(self):
        proposal = self.propose()
        self.assertIn(self.approver, proposal.activity_ids.user_id)
        with self.signed_in(self.approver) as env:
            proposal.with_env(env).reject("She is still a buyer")
        self.assertFalse(proposal.activity_ids)
        [shown] = self.call(self.key, "erp_proposal_status")["proposals"]
        self.assertEqual(
            (shown["status"], shown["decision"]["reason"]), ("rejected", "She is still a buyer")
        )
        self.refusal("approval_invalid", self.key, "erp_commit", proposal_id=proposal.id)
        self.assert_untouched()

    def test_a_persons_edit_in_between_makes_it_stale_and_stays(self):
        proposal, unrelated = self.propose(), self.propose(ref="R-2")
        self.partner.function = "Owner"
        self.assertEqual(self.approve(proposal.id, self.approver).state, "stale")
        self.assertEqual(self.approve(unrelated.id, self.approver).state, "committed")
        self.assertEqual(self.partner.function, "Owner")
        self.refusal("stale", self.key, "erp_commit", proposal_id=proposal.id)

    def test_many_at_once_are_each_checked_by_themselves(self):
        other = self.env["res.partner"].create({"name": "Other"})
        proposals = self.propose() | self.propose(records=other)
        with self.signed_in(self.approver) as env:
            action = proposals.with_env(env).action_approve_many()
            self.partner.function = "Owner"
            notice = env[action["res_model"]].browse(action["res_id"]).action_approve()
        self.assertEqual(proposals.mapped("state"), ["stale", "committed"])
        self.assertRegex(notice["params"]["message"], rf"^Approved: 1\. #{proposals[0].id}: ")

    def test_a_pause_leaves_the_proposal_waiting(self):
        proposal = self.propose()
        self.agent.paused = True
        self.assertEqual(self.approve(proposal.id, self.approver).state, "pending")
        self.assert_untouched()
        self.agent.paused = False
        self.assertEqual(self.approve(proposal.id, self.approver).state, "committed")

    def test_the_review_is_inert_and_shows_invisible_characters(self):
        request = self.write_request(function="<b>Boss</b>\u202e\u200b", phone="1")
        reply = self.call(self.key, "erp_propose_write", reason="<a href=//x>ok</a>", **request)
        review = (
            self.env["agent.proposal"].browse(reply["proposal_id"]).with_user(self.approver).review
        )
        for expected in (
            "&lt;b&gt;Boss&lt;/b&gt;[U+202E][U+200B]",
            "&lt;a href=//x&gt;",
            "+1 555 010 2001",
            "Job Position",
            f'href="/odoo/res.partner/{self.partner.id}"',
            "not verified",
        ):
            self.assertIn(expected, review)

    def test_an_approver_sees_no_value_that_they_could_not_read(self):
        proposal = self.propose().with_user(self.approver)
        self.env["ir.rule"].create(
            {
                "model_id": self.env["ir.model"]._get_id("res.partner"),
                "domain_force": f"[('id', '!=', {self.partner.id})]",
            }
        )
        self.env.invalidate_all()
        everything = str(proposal.read())
        self.assertIn("Hidden from you", everything)
        for value in ("Ada", "Buyer", "Director"):
            self.assertNotIn(value, everything)
        for leak in (
            lambda: proposal.read(["plan"]),
            lambda: proposal.search([("plan", "like", "B")]),
        ):
            with self.assertRaises(AccessError):
                leak()

    def test_what_spreads_to_children_is_shown_checked_and_undone(self):
        self.partner.write({"is_company": True, "street": "1 Old Road"})
        child = self.env["res.partner"].create(
            {"name": "Kid Contact", "parent_id": self.partner.id}
        )
        proposal = self.propose(street="2 New Road")
        self.assertRegex(
            proposal.with_user(self.approver).review, "(?s)changes with it.*Kid Contact"
        )
        self.approve(proposal.id, self.approver)
        self.assertEqual(child.street, "2 New Road")
        self.approve(self.undo(proposal).id, self.approver)
        self.assertEqual((self.partner | child).mapped("street"), ["1 Old Road"] * 2)

    def test_undo_is_a_proposal_that_works_after_the_key_is_revoked(self):
        proposal = self.approve(self.propose(phone="+1 555 010 9999").id, self.approver)
        undo = self.undo(proposal)
        self.assertEqual(self.undo(proposal), undo)
        self.assertEqual(self.partner.phone, "+1 555 010 9999")
        self.refusal("not_found", self.key, "erp_proposal_status", proposal_id=undo.id)
        self.agent.key_ids.action_revoke()
        self.assertEqual(self.approve(undo.id, self.approver).state, "committed")
        self.assert_untouched()

    def test_undo_has_the_same_stale_check(self):
        proposal = self.approve(self.propose().id, self.approver)
        undo = self.undo(proposal)
        self.partner.function = "Owner"
        self.assertEqual(self.approve(undo.id, self.approver).state, "stale")
        with self.assertRaisesRegex(UserError, "changed since"):
            self.undo(proposal)
        self.assertEqual(self.partner.function, "Owner")
