"""What was approved is what is written, whatever is done to the proposal's row."""

from datetime import timedelta

from freezegun import freeze_time
from odoo import Command, fields
from odoo.addons.agent_gateway.kernel import compat
from odoo.exceptions import AccessError, UserError

from .common import ProposalCase


class TestForgery(ProposalCase):
    @classmethod
    def make_writer(cls, **policy):
        return super().make_writer(approval={"apply": "on_commit"}, **policy)

    def approved(self, **values):
        return self.approve(self.propose(**values).id, self.approver)

    def assert_commit_refused(self, proposal, code="approval_invalid", key=None):
        self.refusal(code, key or self.key, "erp_commit", proposal_id=proposal.id)
        self.assert_untouched()

    def test_a_wrong_digest_approves_nothing(self):
        proposal, other = self.propose(), self.propose(ref="R-2")
        for digest in (other.digest, None, "", "é", 5):
            with self.signed_in(self.approver) as env, self.assertRaisesRegex(UserError, "screen"):
                proposal.with_env(env).approve(digest)
        self.assertEqual(proposal.state, "pending")

    def test_values_edited_before_the_click_no_longer_fit_the_digest(self):
        proposal = self.propose()
        self.tamper(proposal, payload=proposal.payload.replace("Director", "Thief"))
        with self.assertRaisesRegex(UserError, "screen"):
            self.approve(proposal.id, self.approver)
        self.assert_commit_refused(proposal)

    def test_values_edited_after_the_approval_are_not_written(self):
        proposal = self.approved()
        edited = {name: proposal[name].replace("Director", "Thief") for name in ("payload", "plan")}
        self.tamper(proposal, **edited)
        self.assert_commit_refused(proposal)

    def test_an_approval_copied_to_another_proposal_is_worthless(self):
        approved, other = self.approved(), self.propose(function="Owner")
        copied = {"approval": approved.approval, "approver_id": self.approver.id}
        self.tamper(other, state="approved", **copied)
        self.assert_commit_refused(other)
        self.tamper(other, digest=approved.digest, nonce=approved.nonce)
        self.assert_commit_refused(other)

    def test_a_state_or_flag_set_by_sql_approves_nothing(self):
        for value, columns in (("A", {"state": "approved"}), ("B", {"approval_required": False})):
            proposal = self.propose(function=value)
            self.tamper(proposal, **columns)
            self.assert_commit_refused(proposal)

    def test_a_committed_proposal_cannot_be_replayed(self):
        proposal = self.approved()
        self.call(self.key, "erp_commit", proposal_id=proposal.id)
        self.partner.function = "Buyer"
        with self.assertRaisesRegex(UserError, "no longer waiting"):
            self.approve(proposal.id, self.approver)
        self.tamper(proposal, state="approved")
        self.assert_commit_refused(proposal)

    def test_an_approval_expires_and_cannot_be_prolonged(self):
        proposal, later = self.approved(), fields.Datetime.now() + timedelta(days=2)
        with freeze_time(later):
            self.assert_commit_refused(proposal, "expired")
            self.tamper(proposal, expires_at=later + timedelta(days=1))
            self.assert_commit_refused(proposal)

    def test_a_policy_narrowed_in_between_stops_it_and_says_why(self):
        proposal = self.approved()
        rules = self.agent.model_rule_ids.field_rule_ids
        rules.filtered(lambda rule: rule.name == "function").can_write = False
        self.assert_commit_refused(proposal, "policy_denied")
        self.assertEqual(proposal.state, "failed")
        self.assertIn("may not write 'function'", proposal.failure)

    def test_revoking_the_proposing_key_stops_it(self):
        proposal, first = self.approved(), self.agent.key_ids
        successor = self.agent._issue_key()
        first.action_revoke()
        self.assert_commit_refused(proposal, "invalid_state", successor)

    def test_an_approver_who_lost_the_role_no_longer_counts(self):
        proposal = self.approved()
        group = self.env.ref("agent_gateway.group_approver")
        self.approver.write({compat.USER_GROUPS: [Command.unlink(group.id)]})
        self.assert_commit_refused(proposal)

    def test_no_row_can_be_forged_through_the_orm(self):
        proposal = self.propose()
        values = {**proposal.copy_data()[0], "state": "approved"}
        hopeful = proposal.with_context(agent_gateway_seal=True)
        for actor in (hopeful, hopeful.with_user(self.env.ref("base.user_admin"))):
            for forge in (
                actor.copy,
                actor.unlink,
                lambda actor=actor: actor.write({"state": "approved"}),
                lambda actor=actor: actor.browse().web_save(values, {}),
                lambda actor=actor: actor.name_create("forged"),
            ):
                with self.assertRaises(AccessError):
                    forge()
        self.assertFalse(hopeful.load([".id", "state"], [[str(proposal.id), "approved"]])["ids"])
        texts = {name: value for name, value in values.items() if isinstance(value, str)}
        links = {f"{name}/.id": str(values[name]) for name in ("agent_id", "company_id")}
        row = {**texts, **links, "expires_at": "2099-01-01 00:00:00"}
        imported = hopeful.load(list(row), [list(row.values())])
        self.assertFalse(imported["ids"])
        self.assertIn("Only the agent gateway", imported["messages"][0]["message"])
        self.assertEqual(proposal.search([]).mapped("state"), ["pending"])
        self.assert_untouched()
