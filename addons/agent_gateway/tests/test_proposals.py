"""Proposals from the agent's side: making, repeating, committing and withdrawing them."""

import random
from datetime import timedelta

from freezegun import freeze_time
from odoo import fields
from odoo.tools import mute_logger

from .common import ProposalCase


class TestProposals(ProposalCase):
    def refuse_write(self, code, records=None, **values):
        request = self.write_request(records, **values)
        message = self.refusal(code, self.key, "erp_propose_write", **request)["message"]
        self.assertFalse(self.env["agent.proposal"].search([]))
        return message

    def commit(self, proposal, key=None):
        return self.call(key or self.key, "erp_commit", proposal_id=proposal.id)

    def status(self, proposal, key=None):
        reply = self.call(key or self.key, "erp_proposal_status", proposal_id=proposal.id)
        return reply["proposals"][0]

    def test_a_proposal_shows_its_diff_and_changes_nothing(self):
        messages = self.partner.message_ids
        request = self.write_request(function="Director", phone="+1 555 010 9999")
        reply = self.call(self.key, "erp_propose_write", **request)
        changes = {
            "function": {"from": "Buyer", "to": "Director"},
            "phone": {"from": "***2001", "to": "+1 555 010 9999"},
        }
        self.assertEqual(reply["diff"], [{"id": self.partner.id, "changes": changes}])
        self.assertEqual((reply["status"], reply["approval_required"]), ("pending", True))
        self.assertIn(f"/odoo/agent.proposal/{reply['proposal_id']}", reply["url"])
        self.assert_untouched()
        self.assertEqual(self.partner.message_ids, messages)

    def test_the_click_applies_it_and_erp_commit_reports_that(self):
        proposal = self.propose()
        self.refusal("approval_invalid", self.key, "erp_commit", proposal_id=proposal.id)
        self.assert_untouched()
        self.approve(proposal.id, self.approver)
        self.assertEqual(
            (self.partner.function, self.partner.write_uid), ("Director", self.agent.user_id)
        )
        reply = self.commit(proposal)
        self.assertEqual((reply["status"], reply["written"]), ("committed", self.partner.ids))
        note = f"Proposed by agent {self.agent.name}, approved by {self.approver.name}"
        self.assertIn(note, "".join(self.partner.message_ids.mapped("body")))
        decision = self.entries(self.agent, event="decision")
        self.assertRecordValues(
            decision, [{"approver": self.approver.login, "digest": proposal.digest}]
        )

    def test_with_on_commit_the_agent_applies_it_once(self):
        key = self.make_writer(approval={"apply": "on_commit"})
        proposal = self.approve(self.propose(key).id, self.approver)
        self.assertEqual(proposal.state, "approved")
        self.assert_untouched()
        self.assertEqual(self.commit(proposal, key)["status"], "committed")
        self.assertEqual(self.partner.function, "Director")
        self.partner.function = "Buyer"
        self.assertEqual(self.commit(proposal, key)["status"], "committed")
        self.assert_untouched()

    def test_without_required_approval_the_agent_commits_and_the_stale_check_holds(self):
        key = self.make_writer(approval={"required": False})
        first = self.propose(key)
        second = self.propose(self.agent_of(key)._issue_key(), function="Owner")
        self.assertFalse(first.activity_ids)
        self.commit(first, key)
        self.refusal("stale", key, "erp_commit", proposal_id=second.id)
        self.assertEqual((self.partner.function, second.state), ("Director", "stale"))

    def test_requiring_approval_again_stops_a_proposal_made_without_it(self):
        key = self.make_writer(approval={"required": False})
        proposal = self.propose(key)
        self.agent_of(key).approval_required = True
        self.refusal("approval_invalid", key, "erp_commit", proposal_id=proposal.id)
        self.assert_untouched()

    def test_repeating_a_pending_proposal_returns_it(self):
        self.assertEqual(self.propose(), self.propose())
        self.assertNotEqual(self.propose(), self.propose(function="Owner"))

    def test_a_create_is_proposed_once_and_made_once(self):
        request = {"model": "res.partner", "idempotency_key": "k1"}
        first = self.call(self.key, "erp_propose_create", values={"name": "Newco"}, **request)
        self.assertEqual(
            first["diff"], [{"id": None, "changes": {"name": {"from": None, "to": "Newco"}}}]
        )
        self.assertFalse(self.env["res.partner"].search([("name", "=", "Newco")]))
        self.approve(first["proposal_id"], self.approver)
        again = self.call(self.key, "erp_propose_create", values='{"name": "Newco"}', **request)
        self.assertEqual((again["replayed"], again["status"]), (True, "committed"))
        self.refusal(
            "idempotency_conflict", self.key, "erp_propose_create", values={"name": "N"}, **request
        )
        self.assertEqual(
            self.env["res.partner"].search([("name", "=", "Newco")]).ids, again["written"]
        )

    def test_a_create_outside_the_scope_is_refused(self):
        request = {"model": "res.partner", "idempotency_key": "k1"}
        values = {"name": "Far", "city": "Forbidden City"}
        self.refusal("policy_denied", self.key, "erp_propose_create", values=values, **request)
        with mute_logger("odoo.sql_db"):
            self.refusal(
                "business_rule", self.key, "erp_propose_create", values={"city": "X"}, **request
            )
        self.assertFalse(self.env["agent.proposal"].search([]))

    def test_a_hundred_records_work_and_one_more_is_refused(self):
        partners = self.env["res.partner"].create([{"name": f"Bulk {n}"} for n in range(100)])
        self.assertIn("100", self.refuse_write("too_large", partners | self.partner))
        self.approve(self.propose(records=partners).id, self.approver)
        self.assertEqual(set(partners.mapped("function")), {"Director"})

    def test_values_are_checked_by_grant_type_and_scope(self):
        secret = self.env["res.partner.category"].create({"name": "Secret"})
        hidden = self.env["res.partner"].create({"name": "Far", "city": "Forbidden City"})
        self.assertIn("Did you mean 'function'?", self.refuse_write("policy_denied", functoin="x"))
        self.refuse_write("policy_denied", name="Readable, not writable")
        self.refuse_write("policy_denied", child_ids=[[1, 1, {"name": "x"}]])
        self.refuse_write("invalid_arguments", function=7)
        self.refuse_write("invalid_arguments", country_id="Spain")
        self.refuse_write("invalid_arguments", category_id=[[0, 0, {"name": "x"}]])
        self.refuse_write("invalid_arguments", function="Buyer")
        self.refuse_write("too_large", function="x" * 10_001)
        self.refuse_write("not_found", country_id=2**31 - 1)
        self.refuse_write("not_found", category_id=secret.ids)
        missing = self.refuse_write("not_found", hidden.browse(2**31 - 1))
        self.assertEqual(
            self.refuse_write("not_found", hidden), missing.replace(str(2**31 - 1), str(hidden.id))
        )
        self.assert_untouched()

    def test_a_list_of_links_replaces_those_that_the_agent_sees(self):
        tags = self.env["res.partner.category"].create(
            [{"name": n} for n in ("Old", "New", "Secret")]
        )
        self.partner.category_id = tags[0] | tags[2]
        proposal = self.propose(category_id=tags[1].ids)
        change = self.status(proposal)["diff"][0]["changes"]["category_id"]
        self.assertEqual(
            [[tag["name"] for tag in side] for side in change.values()], [["Old"], ["New"]]
        )
        self.approve(proposal.id, self.approver)
        self.assertEqual(self.partner.category_id, tags[1:])

    def test_markup_in_a_note_stays_text(self):
        self.approve(self.propose(comment='<img src="//x"> ]]>').id, self.approver)
        self.assertEqual(self.partner.comment, '<p>&lt;img src="//x"&gt; ]]&gt;</p>')

    def test_a_withdrawn_proposal_cannot_be_committed_and_leaves_no_activity(self):
        proposal = self.propose()
        for _ in range(2):
            reply = self.call(self.key, "erp_withdraw_proposal", proposal_id=proposal.id)
            self.assertEqual(reply["status"], "withdrawn")
        self.refusal("invalid_state", self.key, "erp_commit", proposal_id=proposal.id)
        self.assertFalse(proposal.activity_ids)
        self.assert_untouched()

    def test_a_proposal_belongs_to_one_agent_and_operator(self):
        proposal = self.propose()
        for key in (self.make_writer(), self.agent._issue_key(operator=self.approver)):
            for tool in ("erp_commit", "erp_proposal_status", "erp_withdraw_proposal"):
                self.refusal("not_found", key, tool, proposal_id=proposal.id)
            self.assertEqual(self.call(key, "erp_proposal_status")["proposals"], [])
        self.assertEqual(self.status(proposal, self.agent._issue_key())["status"], "pending")

    def test_a_proposal_is_shown_under_todays_policy(self):
        proposal = self.propose()
        rules = self.agent.model_rule_ids.field_rule_ids
        rules.filtered(lambda rule: rule.name == "function").mask = "initials"
        self.assertEqual(self.status(proposal)["diff"][0]["changes"]["function"]["from"], "B.")
        self.partner.city = "Forbidden City"
        self.assertEqual(self.status(proposal)["diff"], [])

    def test_an_operator_who_may_not_write_stops_the_proposal(self):
        key = self.agent._issue_key(operator=self.make_user("base.group_user"))
        body = self.refusal("policy_denied", key, "erp_propose_write", **self.write_request())
        self.assertIn("operator", body["message"])
        self.assertFalse(self.env["agent.proposal"].search([]))

    def test_a_diff_says_which_values_it_cut(self):
        reply = self.call(self.key, "erp_propose_write", **self.write_request(street="x" * 2001))
        self.assertEqual(reply["diff"][0]["truncated"], ["street"])

    def test_a_value_too_long_to_index_is_refused_recorded_and_frees_its_key(self):
        request = {"model": "res.partner", "idempotency_key": "long"}
        name = random.Random(0).randbytes(4500).hex()
        with mute_logger("odoo.sql_db"):
            self.refusal(
                "too_large", self.key, "erp_propose_create", **request, values={"name": name}
            )
        self.assertEqual(self.entries(self.agent, event="outcome").error, "too_large")
        reply = self.call(self.key, "erp_propose_create", **request, values={"name": "Short"})
        self.assertEqual((reply["status"], reply["replayed"]), ("pending", False))

    def test_expiry_holds_at_the_click_and_by_the_scheduled_job(self):
        clicked, forgotten = self.propose(), self.propose(ref="R-2")
        with freeze_time(fields.Datetime.now() + timedelta(days=1, seconds=5)):
            self.assertEqual(self.status(clicked)["status"], "expired")
            self.assertEqual(self.approve(clicked.id, self.approver).state, "expired")
            self.env.ref("agent_gateway.cron_expire_proposals").ir_actions_server_id.run()
        self.assertEqual((forgotten.state, forgotten.activity_ids.ids), ("expired", []))
        self.assert_untouched()
