"""The bounds on one call's work, on what an agent stores in a day, and on how long it is kept."""

from datetime import datetime
from unittest.mock import patch

from odoo.addons.agent_gateway.kernel.executor import executor

from .common import ProposalCase

LINES = "a\n" * 5000


class TestFairness(ProposalCase):
    def assert_too_large(self, key, tool, **request):
        with patch.object(executor, "rehearse") as rehearse:
            self.refusal("too_large", key, tool, **request)
        rehearse.assert_not_called()
        self.assertFalse(self.agent_of(key).proposal_ids)

    def test_too_much_work_is_refused_before_any_of_it_is_done(self):
        people = self.partner.create([{"name": f"P{n}"} for n in range(100)])
        tags = self.partner.category_id.create([{"name": f"T{n}"} for n in range(100)]).ids
        for values in (
            {"comment": LINES},
            {"comment": {"append": LINES}},
            {"comment": "a\u2028" * 5000},
            {"function": "x" * 10_000},
            {"category_id": tags},
            {"category_id": {"add": tags}},
        ):
            self.assert_too_large(
                self.key, "erp_propose_write", **self.write_request(people, **values)
            )
        steps = [
            {"op": "write", "model": "res.partner", "id": i, "values": {"comment": LINES}}
            for i in people.ids[:5]
        ]
        self.assert_too_large(
            self.make_writer(tools=["erp_propose_changes"]), "erp_propose_changes", changes=steps
        )
        self.assertTrue(self.propose(records=people, comment="Met at the fair.\nCall in May."))
        self.assertTrue(self.propose(comment=LINES))

    def test_what_the_records_hold_counts_too_but_one_long_note_can_be_added_to(self):
        people = self.partner.create([{"name": "P", "comment": "<p>a</p>" * 4000}] * 4)
        rule = {"read": ["name", "comment"], "write": ["comment"]}
        key = self.make_writer(models={"res.partner": rule})
        self.assert_too_large(
            key, "erp_propose_write", **self.write_request(people, comment={"append": "x"})
        )
        self.assertTrue(self.propose(key, people[0], comment={"append": "x"}))

    def test_proposing_and_withdrawing_ends_with_the_days_storage(self):
        key = self.make_writer(quota={"stored_mb_per_day": 1})
        agent, people = self.agent_of(key), self.partner.create([{"name": "P"}] * 15)
        for number in range(20):
            arguments = self.write_request(people, function=f"{number}{'é' * 9000}")
            reply = self.send("call_tool", key=key, tool="erp_propose_write", arguments=arguments)
            if "refusal" in reply:
                break
            self.call(key, "erp_withdraw_proposal", proposal_id=reply["result"]["proposal_id"])
        self.assertEqual(reply["refusal"]["error"], "quota_exceeded")
        self.assertIn("stored a day", reply["refusal"]["message"])
        self.assertEqual(len(agent.proposal_ids), number)
        self.assertLess(sum(len(one.plan.encode()) for one in agent.proposal_ids[1:]), 1_000_000)
        self.assertEqual(agent.state, "reading")
        self.assertTrue(self.call(key, "erp_search_read", model="res.partner")["records"])

    def test_old_closed_proposals_and_old_values_go_once_a_period_is_set(self):
        applied = self.approve(self.propose().id, self.approver)
        recent = self.propose(function="Recent")
        self.call(self.key, "erp_withdraw_proposal", proposal_id=recent.id)
        waiting = self.propose(function="Waits")
        for old in (applied, waiting):
            self.tamper(old, write_date=datetime(2020, 1, 1))
        touch = self.env["agent.touch"]._gateway_sudo().search([("res_id", "=", self.partner.id)])
        touch.time = datetime(2020, 1, 1)
        every, entries = applied | waiting | recent, self.entries(self.agent)

        self.env["res.config.settings"].create({"agent_retention_days": 0}).set_values()
        every._gc_old_proposals()
        self.assertEqual((every.exists(), "Buyer" in touch.changes), (every, True))

        self.env["res.config.settings"].create({"agent_retention_days": 30}).set_values()
        every._gc_old_proposals()
        self.assertEqual((every.exists(), touch.exists().changes), (waiting | recent, False))
        self.assertEqual(self.entries(self.agent), entries)
