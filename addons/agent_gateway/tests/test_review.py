"""What an approver's page says, before and after the click."""

from lxml import html
from odoo.exceptions import UserError

from .common import ProposalCase


class TestReview(ProposalCase):
    def page(self, proposal, lang="en_US", field="review"):
        with self.signed_in(self.approver) as env:
            return str(proposal.with_env(env).with_context(lang=lang)[field])

    def test_after_a_colleagues_edit_it_shows_todays_value_and_says_so_before_the_click(self):
        proposal = self.propose()
        self.assertNotIn("o_agent_forecast", self.page(proposal))
        self.partner.function = "Owner"
        page = html.fromstring(self.page(proposal))
        self.assertEqual(
            [cell.text_content() for cell in page.find_class("o_agent_old")], ["Owner"]
        )
        self.assertIn("no longer be applied", page.find_class("o_agent_forecast")[0].text_content())
        self.assertEqual(proposal.state, "pending")

        self.approve(proposal.id, self.approver)
        self.assertEqual((proposal.state, self.partner.function), ("stale", "Owner"))
        self.assertIn("(function)", proposal.failure)
        self.assertRegex(self.page(proposal), "(?s)Owner.*Buyer|Buyer.*Owner")

    def test_an_obstacle_is_told_in_a_persons_words_and_language(self):
        proposal = self.propose()
        self.partner.active = False
        self.assertIn("is deleted, archived or closed to the agent", self.page(proposal))
        self.assertIn("archivado", self.page(proposal, "es_ES"))
        self.approve(proposal.id, self.approver)
        self.assertIn("archivado", self.page(proposal, "es_ES", "problem"))
        self.assertNotIn("guessing", self.page(proposal, field="problem"))

    def test_looking_at_a_proposal_changes_nothing(self):
        self.page(self.propose())
        self.assert_untouched()

    def test_a_new_record_is_one_click_away_and_its_defaults_are_folded(self):
        request = {
            "model": "res.partner",
            "values": {"name": "Nia New"},
            "idempotency_key": "new-0001",
        }
        reply = self.call(self.key, "erp_propose_create", **request)
        proposal = self.approve(reply["proposal_id"], self.approver)
        page = html.fromstring(self.page(proposal))
        [link] = page.find_class("o_agent_made")[0].iter("a")
        self.assertEqual(link.text_content(), "Nia New")
        self.assertRegex(link.get("href"), rf"res.partner/{proposal.written}\b")
        rows = page.xpath("//div[contains(@class, 'o_agent_row')][not(ancestor::details)]")
        self.assertEqual(len(rows), 1)

    def test_an_undone_change_reads_undone_to_people_and_to_the_agent(self):
        proposal = self.approve(self.propose().id, self.approver)
        with self.signed_in(self.approver) as env:
            undo = proposal.with_env(env).action_undo()["res_id"]
        self.approve(undo, self.approver)
        [shown] = self.call(self.key, "erp_proposal_status", proposal_id=proposal.id)["proposals"]
        self.assertEqual(
            (proposal.state, shown["status"], proposal.can_be_undone), ("undone", "undone", False)
        )

    def test_a_proposal_is_found_by_its_record_and_its_activity_names_that(self):
        proposal, _other = self.propose(), self.propose(records=self.partner.copy({"name": "Bo"}))
        found = proposal.with_user(self.approver).search([("subject", "ilike", "ada buy")])
        self.assertEqual(found, proposal)
        own = proposal.activity_ids.filtered(lambda one: one.user_id == self.approver)
        self.assertIn("Ada Buyer", own.summary)

    def test_blanks_are_no_reason(self):
        proposal = self.propose()
        for blank in ("  ", "\n\t", "\xa0\u200b"):
            with self.signed_in(self.approver) as env, self.assertRaises(UserError):
                dialog = env["agent.proposal.decision"].browse(
                    proposal.with_env(env).action_reject()["res_id"]
                )
                dialog.reason = blank
                dialog.action_reject()
        self.assertEqual(proposal.state, "pending")
