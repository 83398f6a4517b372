"""Keys: issued once, bound, and dead the moment that they should be."""

from datetime import timedelta

from odoo import Command, fields
from odoo.addons.agent_gateway.kernel.core.canonical import sha256
from odoo.exceptions import AccessError, UserError

from .common import GatewayCase


class TestKeys(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.south = cls.env["res.company"].create({"name": "South"})
        cls.agent = cls.make_agent(companies=[cls.company.name, "South"])
        cls.key = cls.agent._issue_key()
        cls.record = cls.agent.key_ids

    def assert_refused(self, key, cause):
        self.assertEqual(self.refusal("unauthenticated", key, "erp_describe")["cause"], cause)

    def test_only_the_hash_is_stored_and_the_orm_cannot_reach_it(self):
        self.cr.execute("SELECT hash, k::text FROM agent_key k WHERE id = %s", [self.record.id])
        stored, row = self.cr.fetchone()
        self.assertEqual(stored, sha256(self.key))
        self.assertNotIn(self.key, row)
        self.assertNotIn(stored, str(self.record.read()))
        self.assertNotIn(self.key, str(self.entries(self.agent).read()))

    def test_anything_but_the_key_is_refused(self):
        for wrong in (self.key[:-1], self.key[:12], sha256(self.key), "", None, 7, ["x"], "oag_é"):
            self.assert_refused(wrong, "unknown_key")

    def test_a_revoked_key_stops_at_once_and_its_successor_goes_on(self):
        successor = self.agent._issue_key()
        self.call(self.key, "erp_describe")
        self.record.action_revoke()
        self.assert_refused(self.key, "revoked_key")
        self.assertEqual(self.call(successor, "erp_describe")["agent"], self.agent.name)
        self.assertEqual(self.entries(self.agent, event="key")[-1].summary, "revoked")

    def test_an_expired_key_is_refused(self):
        self.record._gateway_sudo().expires_at = fields.Datetime.now() - timedelta(seconds=1)
        self.assert_refused(self.key, "expired_key")

    def test_a_paused_or_archived_agent_is_refused_until_it_is_back(self):
        for name, off in (("paused", True), ("active", False)):
            self.agent[name] = off
            self.refusal("paused", self.key, "erp_describe")
            self.agent[name] = not off
            self.call(self.key, "erp_describe")

    def test_the_key_decides_the_company_until_the_policy_drops_it(self):
        key = self.agent._issue_key(self.south)
        self.assertEqual(self.call(key, "erp_describe")["company"]["name"], "South")
        self.agent.company_ids = self.company
        self.assert_refused(key, "revoked_key")
        with self.assertRaisesRegex(UserError, "not one of this agent's companies"):
            self.agent._issue_key(self.south)

    def test_a_key_does_not_outlive_its_operator(self):
        for leave in (
            lambda user: user.write({"active": False}),
            lambda user: user.write(
                {"company_id": self.south.id, "company_ids": [Command.set(self.south.ids)]}
            ),
            lambda user: user.unlink(),
        ):
            operator = self.make_user("base.group_user")
            key = self.agent._issue_key(operator=operator)
            self.assertEqual(self.call(key, "erp_describe")["operator"], operator.login)
            leave(operator)
            self.refusal("unauthenticated", key, "erp_describe")

    def test_only_a_gateway_administrator_manages_keys(self):
        approver = self.make_user("agent_gateway.group_approver", "agent_gateway.group_auditor")
        with self.assertRaises(AccessError):
            self.agent.with_user(approver)._issue_key(self.company)
        with self.assertRaises(AccessError):
            self.record.with_user(approver).action_revoke()
        self.assertEqual(self.agent.key_ids.mapped("state"), ["active"])
        manager = self.make_user("agent_gateway.group_admin")
        wizard = self.env["agent.key.issue"].with_user(manager).create({"agent_id": self.agent.id})
        self.call(wizard.action_issue()["context"]["default_key"], "erp_describe")

    def test_not_even_the_superuser_can_edit_or_copy_a_key(self):
        for forge in (lambda: self.record.write({"company_id": self.south.id}), self.record.copy):
            with self.assertRaises(AccessError):
                forge()
        self.assertEqual(self.agent.key_ids.company_id, self.company)
