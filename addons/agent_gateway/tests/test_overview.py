"""The overview of agents, and the warning before a key expires."""

from datetime import timedelta

from odoo import fields
from odoo.addons.agent_gateway.kernel.audit import chain, store

from .common import ProposalCase


class TestOverview(ProposalCase):
    def setUp(self):
        super().setUp()
        self.person = self.make_user("agent_gateway.group_admin")

    def shown(self, *names):
        self.env.invalidate_all()
        [row] = self.agent.with_user(self.person).read(names)
        return [row[name] for name in names]

    def run_the_daily_job(self):
        self.env.invalidate_all()
        self.env.ref("agent_gateway.cron_warn_of_expiry").ir_actions_server_id.run()
        return self.reminders()

    def reminders(self):
        return self.agent.activity_ids.filtered(lambda activity: activity.user_id == self.person)

    def test_the_figures_follow_the_calls(self):
        figures = ("calls_today", "refusals_today", "rows_left", "writes_left", "waiting_count")
        self.assertEqual(self.shown("last_call", *figures), [False, 0, 0, 200_000, 500, 0])
        self.call(self.key, "erp_search_read", model="res.partner", limit=2)
        self.refusal("policy_denied", self.key, "erp_search_read", model="res.users")
        self.approve(self.propose().id, self.approver)
        waiting = self.propose(function="Chair")
        self.assertEqual(self.shown(*figures), [4, 1, 199_996, 499, 1])
        last = self.entries(self.agent, event="outcome", actor=False)[-1]
        self.assertEqual(self.shown("last_call"), [last.time])
        action = self.agent.action_waiting_proposals()
        self.assertEqual(waiting.search(action["domain"]), waiting)

    def test_yesterdays_call_is_the_last_but_not_one_of_todays(self):
        then = fields.Datetime.now() - timedelta(days=1)
        head = store.lock(self.cr)
        head.time = then.strftime(chain.TIME_FORMAT)
        store.insert(
            self.cr, head, [{"event": "outcome", "agent_ref": self.agent.id, "status": "ok"}]
        )
        self.assertEqual(self.shown("last_call", "calls_today"), [then, 0])

    def test_the_status_names_what_keeps_an_agent_from_working(self):
        self.assertEqual(self.shown("state"), ["ready"])
        self.agent.key_ids.action_revoke()
        self.assertEqual(self.shown("state"), ["keyless"])
        self.env["ir.config_parameter"].set_param("agent_gateway.stop_calls", "True")
        self.assertEqual(self.shown("state"), ["stopped"])
        self.agent.action_pause()
        self.assertEqual(self.shown("state"), ["paused"])

    def test_administrators_are_reminded_once_without_mail_until_the_key_has_a_successor(self):
        self.assertFalse(self.run_the_daily_job())
        key = self.agent._issue_key(operator=self.approver, days=13)
        mails = self.env["mail.mail"].search_count([])
        self.run_the_daily_job()
        [reminder] = self.run_the_daily_job()
        self.assertIn(key[:12], reminder.summary)
        self.assertIn(key[:12], self.shown("key_warning")[0])
        self.assertNotIn(self.approver, self.agent.activity_ids.user_id)
        self.assertEqual(self.env["mail.mail"].search_count([]), mails)

        self.agent.with_user(self.person)._issue_key(operator=self.approver)
        self.assertFalse(self.agent.activity_ids)
        self.assertEqual(self.shown("key_warning"), [False])

    def test_revoking_the_key_ends_the_reminder(self):
        self.agent._issue_key(operator=self.approver, days=1)
        self.assertTrue(self.run_the_daily_job())
        self.agent.key_ids.filtered("operator_id").with_user(self.person).action_revoke()
        self.assertFalse(self.reminders())
