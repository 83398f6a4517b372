"""Every quota, the stop switches and the statement time-out."""

from datetime import datetime, time, timedelta
from unittest.mock import patch

import pytz
from odoo.addons.agent_gateway.kernel.door.running import Run
from odoo.tools import mute_logger

from .common import ProposalCase

READ = {"model": "res.partner", "fields": ["name"]}
AUTOMATIC = {"required": False}


class TestQuotas(ProposalCase):
    def admitted(self, key, count, tool="erp_describe", **arguments):
        """Exactly ``count`` calls pass. Returns the refusal of the next."""
        for _ in range(count):
            self.call(key, tool, **arguments)
        return self.exceeded(key, tool, **arguments)

    def exceeded(self, key, tool, **arguments):
        refusal = self.refusal("quota_exceeded", key, tool, **arguments)
        self.assertTrue(refusal["retryable"])
        self.assertIn(f"Retry in {refusal['retry_after']} seconds", refusal["message"])
        return refusal

    def let_pass(self, seconds):
        self.cr.execute("UPDATE agent_counter SET closes = closes - %s", [seconds])

    def assert_ends_at_midnight(self, refusal, timezone):
        zone = pytz.timezone(timezone)
        now = datetime.now(zone)
        midnight = zone.localize(datetime.combine(now.date() + timedelta(days=1), time()))
        self.assertAlmostEqual(refusal["retry_after"], (midnight - now).total_seconds(), delta=600)

    def writes_left(self, key):
        return self.call(key, "erp_describe")["quota"]["writes_per_day"]["left"]

    def commit(self, key, proposal):
        return self.call(key, "erp_commit", proposal_id=proposal.id)

    def test_calls_a_minute_are_shared_by_an_agents_keys_and_return_after_retry_after(self):
        key = self.make_key(quota={"calls_per_minute": 3})
        refusal = self.admitted(key, 3)
        self.assertIn(refusal["retry_after"], range(1, 61))
        self.exceeded(self.agent_of(key)._issue_key(), "erp_describe")
        self.call(self.key, "erp_describe")
        self.let_pass(refusal["retry_after"])
        self.admitted(key, 3)

    def test_each_operator_has_a_quota_of_their_own(self):
        agent = self.make_agent(quota={"operator_calls_per_minute": 2})
        for _ in range(2):
            key = agent._issue_key(operator=self.make_user("base.group_user"))
            self.assertIn("for this operator", self.admitted(key, 2)["message"])

    def test_a_companys_quota_is_shared_by_its_agents_alone(self):
        other = self.env["res.company"].create({"name": "Quota South"})
        south = self.make_key(company=other, companies=[other.name])
        self.company.agent_calls_per_minute = 3
        self.call(self.key, "erp_describe")
        self.assertIn("for this company", self.admitted(self.make_key(), 2)["message"])
        self.call(south, "erp_describe")

    def test_a_tools_quota_leaves_the_other_tools_and_its_refusals_cost_them_nothing(self):
        key = self.make_writer(quota={"calls_per_minute": 3, "tools": {"erp_search_read": 1}})
        refusal = self.admitted(key, 1, "erp_search_read", **READ)
        self.assertIn("for erp_search_read", refusal["message"])
        self.admitted(key, 2)

    def test_a_call_with_bad_arguments_counts(self):
        key = self.make_key(quota={"calls_per_minute": 2})
        self.refusal("invalid_arguments", key, "erp_describe", surplus=1)
        self.admitted(key, 1)

    def test_a_write_over_the_call_quota_does_not_start(self):
        key = self.make_writer(quota={"calls_per_minute": 1}, approval=AUTOMATIC)
        self.exceeded(key, "erp_commit", proposal_id=self.propose(key).id)
        self.assert_untouched()

    def test_the_old_values_in_a_proposal_count_as_rows(self):
        key = self.make_writer(quota={"rows_per_day": 1})
        first = self.propose(key)
        self.exceeded(key, "erp_propose_write", **self.write_request(function="Owner"))
        self.exceeded(key, "erp_search_read", **READ)
        self.assertEqual(first.search([]), first)

    def test_rows_a_day_are_exact_and_return_at_the_agents_midnight(self):
        key = self.make_writer(quota={"rows_per_day": 5}, timezone="Asia/Kolkata")
        refusal = self.admitted(key, 2, "erp_search_read", limit=2, **READ)
        self.assertIn("5 rows a day has 1 left", refusal["message"])
        self.assert_ends_at_midnight(refusal, "Asia/Kolkata")
        self.assertFalse(self.entries(self.agent_of(key))[-1].record_ids)
        self.admitted(key, 1, "erp_search_read", limit=1, **READ)
        self.let_pass(refusal["retry_after"])
        self.admitted(key, 1, "erp_search_read", limit=5, **READ)

    def test_a_proposal_is_charged_by_the_record_when_it_is_committed_and_only_once(self):
        key = self.make_writer(quota={"writes_per_day": 3}, approval=AUTOMATIC)
        proposal = self.propose(key, self.partner | self.partner.copy())
        self.assertEqual(self.writes_left(key), 3)
        for _ in range(2):
            self.commit(key, proposal)
            self.assertEqual(self.writes_left(key), 1)

    def test_a_write_over_the_quota_changes_nothing_and_can_wait_for_tomorrow(self):
        policy = {"quota": {"writes_per_day": 1}, "timezone": "America/Lima"}
        key = self.make_writer(approval=AUTOMATIC, **policy)
        first, second = self.propose(key, self.partner.copy()), self.propose(key)
        self.commit(key, first)
        refusal = self.exceeded(key, "erp_commit", proposal_id=second.id)
        self.assert_ends_at_midnight(refusal, "America/Lima")
        self.assert_untouched()
        self.cr.execute("UPDATE agent_write_ledger SET day = day - 1")
        self.assertEqual(self.commit(key, second)["status"], "committed")

    def test_an_approvers_click_is_charged_to_the_agent_and_cannot_pass_its_quota(self):
        key = self.make_writer(quota={"writes_per_day": 1})
        first, second = self.propose(key, self.partner.copy()), self.propose(key)
        self.assertEqual(self.approve(first.id, self.approver).state, "committed")
        self.assertEqual(self.approve(second.id, self.approver).state, "pending")
        self.assert_untouched()

    def test_a_replay_costs_no_write_and_works_when_none_is_left(self):
        key = self.make_writer(quota={"writes_per_day": 1}, approval=AUTOMATIC)
        request = {
            "model": "res.partner",
            "values": {"name": "New"},
            "idempotency_key": "once-123",
        }
        proposal_id = self.call(key, "erp_propose_create", **request)["proposal_id"]
        self.call(key, "erp_commit", proposal_id=proposal_id)
        again = self.call(key, "erp_propose_create", **request)
        self.assertEqual((again["replayed"], again["status"]), (True, "committed"))
        self.assertEqual(self.env["agent.write.ledger"].search_count([]), 1)


class TestSwitches(ProposalCase):
    def configure(self, **values):
        self.env["res.config.settings"].create(values).set_values()

    def test_one_switch_stops_every_write_and_leaves_reads(self):
        proposal = self.propose()
        self.configure(agent_stop_writes=True)
        self.refusal("paused", self.key, "erp_propose_write", **self.write_request(ref="R-2"))
        self.assertEqual(self.approve(proposal.id, self.approver).state, "pending")
        self.assert_untouched()
        self.assertTrue(self.call(self.key, "erp_search_read", **READ)["records"])
        self.configure(agent_stop_writes=False)
        self.assertEqual(self.approve(proposal.id, self.approver).state, "committed")

    def test_the_other_stops_every_call_and_both_flips_are_recorded(self):
        self.configure(agent_stop_calls=True)
        for key in (self.key, self.make_key()):
            self.refusal("paused", key, "erp_describe")
        self.configure(agent_stop_calls=False)
        self.call(self.key, "erp_describe")
        flips = self.entries(self.env["agent.agent"], event="policy").mapped("summary")
        self.assertEqual(flips, ["Stop All Calls: True", "Stop All Calls: False"])

    def test_a_slow_query_is_cancelled_and_recorded(self):
        self.env["ir.config_parameter"].set_param("agent_gateway.timeout_seconds", "0.2")

        def slow(model, *_arguments):
            model.env.cr.execute("SELECT pg_sleep(30)")

        slowed = patch.object(Run, "_invoke", slow)
        with slowed, mute_logger("odoo.sql_db"):
            self.assertTrue(self.refusal("timeout", self.key, "erp_describe")["retryable"])
        self.assertEqual(self.entries(self.agent, event="outcome").error, "timeout")
