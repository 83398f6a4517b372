"""Evidence outlives its subject, and a proposal outlives its key."""

import json
from datetime import timedelta
from unittest.mock import patch

from odoo import fields
from odoo.addons.agent_gateway.kernel.audit import archive, folder
from odoo.addons.agent_gateway.kernel.policy import files
from odoo.exceptions import AccessError, UserError
from odoo.tools import file_open

from .common import ProposalCase
from .test_audit_tampering import SignedCase


class TestPeopleAndAgents(ProposalCase):
    def test_with_the_only_named_approver_deleted_nobody_may_approve(self):
        named = self.make_approver()
        key = self.make_writer(approvers=[named.login])
        agent, proposal, login = self.agent_of(key), self.propose(key), named.login
        named.unlink()
        with self.assertRaises(AccessError):
            self.approve(proposal.id, self.approver)
        self.assert_untouched()
        self.assertNotIn(proposal, proposal.with_user(self.approver).search([]))
        self.assertIn(f'["{login}"] -> nobody', self.entries(agent, event="policy")[-1].summary)
        with self.assertRaisesRegex(UserError, f"no internal user '{login}'"):
            files.load(agent, files.dump(agent).encode())
        agent.max_records = 5
        self.assertTrue(agent.lacks_approver)
        agent.approver_ids = self.approver
        self.assertEqual(self.approve(proposal.id, self.approver).state, "committed")

    def test_deleting_one_of_two_approvers_is_recorded_and_leaves_the_other(self):
        named = self.make_approver()
        key = self.make_writer(approvers=[named.login, self.approver.login])
        named.unlink()
        self.assertIn("approvers", self.entries(self.agent_of(key), event="policy")[-1].summary)
        self.assertEqual(self.approve(self.propose(key).id, self.approver).state, "committed")

    def test_an_agent_with_proposals_can_only_be_archived(self):
        proposal = self.approve(self.propose().id, self.approver)
        with self.assertRaisesRegex(UserError, "Archive it"):
            self.agent.unlink()
        self.agent.active = False
        self.assertIn("Director", proposal.with_user(self.approver).review)

    def test_a_proposal_whose_field_model_or_pack_is_gone_fails_alone(self):
        sound, *orphans = (self.propose(records=self.partner.copy()) for _ in range(4))
        plan = sound._gateway_sudo().plan
        self.tamper(orphans[0], plan=plan.replace('"function"', '"x_gone"'))
        self.tamper(orphans[1], model="x_gone")
        self.tamper(orphans[2], op="gone")
        with self.signed_in(self.approver) as env:
            inbox = env["agent.proposal"].search([("waits_for_me", "=", True)])
            self.assertEqual(len(inbox.read(["subject", "review", "obstacle"])), 4)
        self.assertEqual(self.call(self.key, "erp_proposal_status")["returned"], 4)
        stored = "odoo.addons.agent_gateway.kernel.approval.stored.has_digest"
        for orphan in orphans:
            with patch(stored, return_value=True):  # The row was edited in place of the database.
                self.approve(orphan.id, self.approver)
            self.assertEqual((orphan.state, "no longer exists" in orphan.failure), ("failed", True))
        self.assert_untouched()
        self.assertEqual(self.approve(sound.id, self.approver).state, "committed")


class TestKeysOfProposals(ProposalCase):
    def test_a_proposal_survives_its_keys_expiry(self):
        proposal = self.propose()
        self.agent.key_ids._gateway_sudo().expires_at = fields.Datetime.now() - timedelta(days=1)
        self.assertEqual(self.approve(proposal.id, self.approver).state, "committed")

    def test_revoking_cancels_that_keys_proposals_unless_a_person_keeps_them(self):
        cancelled, kept = (self.propose(self.agent._issue_key(), function=t) for t in "AB")
        cancelled.key_id.action_revoke()
        self.assertEqual((cancelled.state, kept.state), ("withdrawn", "pending"))
        self.assertFalse(cancelled.activity_ids)
        self.assertEqual(self.entries(self.agent, event="decision").proposal, cancelled.id)
        kept.key_id.action_revoke_and_keep_proposals()
        self.assertEqual(self.approve(kept.id, self.approver).state, "committed")

    def test_the_operator_is_still_checked_at_the_click(self):
        for leave in ("action_archive", "unlink"):
            operator = self.make_user("base.group_user", "base.group_partner_manager")
            proposal = self.propose(self.agent._issue_key(operator=operator))
            getattr(operator, leave)()
            self.assertEqual(self.approve(proposal.id, self.approver).state, "failed")
            self.assert_untouched()

    def test_a_stop_holds_though_the_workers_cache_lags(self):
        self.propose()
        insert = "INSERT INTO ir_config_parameter (key, value) VALUES (%s, 'True')"
        self.cr.execute(insert, ["agent_gateway.stop_writes"])
        self.refusal("paused", self.key, "erp_propose_write", **self.write_request(function="B"))

    def test_a_neutralized_copy_has_no_working_key_and_keeps_its_jobs(self):
        proposal, secret = self.propose(), self.env["agent.secret"]._get()
        self.env.flush_all()
        for module in ("agent_gateway", "base"):  # The order in which ours would lose.
            with file_open(f"{module}/data/neutralize.sql") as file:
                self.cr.execute(file.read())
        self.cr.execute("SET CONSTRAINTS ALL IMMEDIATE")
        self.env.invalidate_all()
        self.registry.clear_all_caches()
        self.addCleanup(self.registry.clear_all_caches)
        self.refusal("unauthenticated", self.key, "erp_describe")
        self.assertNotEqual(self.env["agent.secret"]._get(), secret)
        self.assertEqual(proposal.state, "withdrawn")
        self.assertTrue(self.env.ref("agent_gateway.cron_audit_upkeep").active)
        self.assertIn("tools", self.call(self.agent._issue_key(), "erp_describe"))


class TestAuditFiles(SignedCase):
    def test_an_export_replaces_only_a_file_whose_entries_are_all_still_stored(self):
        older, moved, other = (self.scratch / name for name in ("older", "moved", "other"))
        with older.open("w") as file:
            archive.export(self.notary, file, self.first)
        archive.check_replaceable(self.notary, older)
        other.write_bytes(b"\x1f\x8b a compressed archive")
        archive.archive(self.notary, moved, before=None, through=self.first)
        for path in (older, moved, other):
            with self.assertRaisesRegex(UserError, "Name another file"):
                archive.check_replaceable(self.notary, path)

    def test_a_file_stays_whole_when_its_replacement_fails(self):
        (path := self.scratch / "export").write_text("old")
        with self.assertRaises(OSError), folder.replacing(path) as file:
            file.write("new")
            raise OSError("No space left on device")
        self.assertEqual((path.read_text(), list(self.scratch.glob(".export*"))), ("old", []))

    def test_signing_after_a_failed_verification_warns_until_one_passes(self):
        edit = "UPDATE agent_audit SET tool = %s WHERE sequence = %s"
        self.beneath_the_trigger(edit, "other", self.middle)
        self.assertEqual(self.audit.action_verify()["params"]["type"], "danger")
        notice = self.audit.action_checkpoint()["params"]
        self.assertEqual(notice["type"], "warning")
        self.assertIn(f"Entry {self.middle} ", notice["message"])
        self.beneath_the_trigger(edit, "erp_search_read", self.middle)
        self.audit.action_verify()
        self.assertEqual(self.audit.action_checkpoint()["params"]["type"], "success")

    def test_a_checkpoint_that_a_full_disk_cut_short_is_recovered_from(self):
        file = self.folder.checkpoint_file
        for lost in (1, 2, 200):
            self.grow()
            file.write_bytes(file.read_bytes()[:-lost])
            self.notary.verify()
            last = self.grow()
            self.assertEqual(self.notary.verify().witness.last.sequence, last)
            self.assertTrue(all(map(json.loads, file.read_text().splitlines())))
