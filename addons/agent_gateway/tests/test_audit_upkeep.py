"""Reconciliation after a crash, delivery of people's actions, and the bound on floods."""

from datetime import timedelta
from unittest.mock import ANY, patch

from freezegun import freeze_time
from odoo import fields
from odoo.addons.agent_gateway.kernel import quotas
from odoo.addons.agent_gateway.kernel.audit import store
from odoo.addons.agent_gateway.kernel.door import receipts, recorder
from odoo.addons.agent_gateway.kernel.door.running import Run
from odoo.tools import mute_logger
from psycopg2 import errors

from .audit_common import AuditCase


class Killed(BaseException):
    """The process ends here: no handler of the gateway runs."""


class TestReconciliation(AuditCase):
    def setUp(self):
        super().setUp()
        self.upkeep = self.env["agent.audit.upkeep"]
        self.key = self.make_writer(approval={"required": False})
        self.proposal = self.propose()

    def die_in(self, module, function):
        """Commit the proposal in a process that dies there. Returns the call's intent."""
        dying = patch.object(module, function, side_effect=Killed)
        try:
            with dying:
                self.call(self.key, "erp_commit", proposal_id=self.proposal.id)
        except Killed:
            self.assertEqual(self.head().event, "intent")
            return self.head()
        self.fail("The call never got there.")

    def outcomes(self, intent):
        return self.audit.search([("call_id", "=", intent.call_id), ("event", "=", "outcome")])

    def test_a_write_that_was_committed_gets_its_real_outcome_once(self):
        intent = self.die_in(recorder, "outcome")
        self.assertEqual(self.partner.function, "Director")
        self.upkeep._run(0)
        self.upkeep._run(0)
        expected = {
            "status": "ok",
            "tool": "erp_commit",
            "key": self.key[:12],
            "record_ids": str(self.partner.id),
            "row_count": 1,
            "proposal": self.proposal.id,
            "summary": f"Reconciled. {intent.summary}",
        }
        self.assertRecordValues(self.outcomes(intent), [expected])
        self.notary.verify()

    def test_a_write_that_was_not_committed_is_said_to_have_written_nothing(self):
        intent = self.die_in(receipts, "complete")
        self.upkeep._run(0)
        self.assert_untouched()
        self.assertEqual(self.outcomes(intent).mapped("status"), ["interrupted"])

    def test_a_slow_call_that_was_given_up_can_no_longer_write(self):
        transact = Run.transact

        def overtaken(run, work):
            self.upkeep._run(0)
            run.env.cr.commit()
            return transact(run, work)

        with patch.object(Run, "transact", overtaken):
            self.refusal("timeout", self.key, "erp_commit", proposal_id=self.proposal.id)
        self.assert_untouched()
        self.assertEqual(self.outcomes(self.head()).mapped("status"), ["interrupted"])

    def test_a_hook_that_fails_after_the_commit_neither_repeats_nor_denies_the_write(self):
        complete, failures = receipts.complete, [errors.SerializationFailure()]

        def with_failing_hook(receipt, *arguments, **options):
            """As mail that is sent after the commit may fail. Test cursors run no such hook."""
            cr, commit = receipt.env.cr, receipt.env.cr.commit

            def commit_and_fail():
                commit()
                if failures:
                    raise failures.pop()

            cr.commit = commit_and_fail
            return complete(receipt, *arguments, **options)

        request = {"model": "res.partner", "values": {"name": "New"}, "idempotency_key": "once-123"}
        hooked = patch.object(receipts, "complete", autospec=True, side_effect=with_failing_hook)
        with hooked as run, mute_logger("odoo.addons.agent_gateway.kernel.door.running"):
            self.call(self.key, "erp_propose_create", **request)
        self.assertEqual((run.call_count, failures, self.head().status), (1, [], "ok"))

    def test_a_young_intent_is_left_alone_and_not_forgotten(self):
        intent = self.die_in(recorder, "outcome")
        self.env.ref("agent_gateway.cron_audit_upkeep").ir_actions_server_id.run()
        self.assertFalse(self.outcomes(intent))
        self.upkeep._run(0)
        self.assertTrue(self.outcomes(intent))

    def test_after_the_receipts_have_expired_it_does_not_guess(self):
        intent = self.die_in(recorder, "outcome")
        with freeze_time(fields.Datetime.now() + timedelta(days=31)):
            self.upkeep._gc_old_receipts()
            self.upkeep._run(0)
        self.assertEqual(self.outcomes(intent).status, "unknown")

    def test_a_run_looks_only_at_entries_since_the_last_one(self):
        self.upkeep._run(0)
        seen = self.head().sequence
        self.read()
        with patch.object(store, "open_intents", return_value=[]) as scan:
            self.upkeep._run(0)
        scan.assert_called_once_with(ANY, seen, seen + 1)

    def test_a_persons_action_that_missed_its_delivery_is_delivered_once(self):
        self.agent.action_pause()
        self.cr.flush()
        before = self.head().sequence
        self.upkeep._run()
        self.upkeep._run()
        new = self.audit.search([("sequence", ">", before), ("agent_ref", "=", self.agent.id)])
        self.assertEqual(new.mapped("event"), ["policy"])


@patch.object(quotas, "RECORDED_REFUSALS_PER_HOUR", 3)
class TestFloods(AuditCase):
    def flood(self, code, send):
        """The listed refusals and the counted ones, after ten calls."""
        before = self.head().sequence
        for number in range(10):
            self.refusal(code, *send(number))
        self.env["agent.audit.upkeep"]._run()
        self.env["agent.audit.upkeep"]._run()
        new = self.audit.search([("sequence", ">", before), ("error", "=", code)], order="sequence")
        self.assertEqual(new.mapped("event"), ["outcome"] * 3 + ["flood"])
        self.assertEqual(new[-1].row_count, 7)
        return new[-1]

    def test_unknown_keys_are_counted_instead_of_listed(self):
        flood = self.flood("unauthenticated", lambda n: (f"oag_{n:043}", "erp_describe"))
        self.assertFalse(flood.agent)
        self.assertEqual(self.env["agent.counter"].search_count([("name", "like", "refused")]), 1)

    def test_unknown_tools_are_counted_and_the_agents_real_calls_are_still_listed(self):
        flood = self.flood("unknown_tool", lambda n: (self.key, f"tool_{n}"))
        self.assertEqual(flood.agent, self.agent.name)
        self.read()
        self.assertEqual(self.head().tool, "erp_search_read")

    def test_calls_over_the_quota_are_counted(self):
        key = self.make_key(quota={"calls_per_minute": 0})
        self.flood("quota_exceeded", lambda n: (key, "erp_describe"))
        self.notary.verify()
