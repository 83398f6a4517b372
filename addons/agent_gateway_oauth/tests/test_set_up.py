"""Setting sign-in up: the policy key, the wizard, the settings and the clean-up."""

from datetime import timedelta

from freezegun import freeze_time
from odoo import fields
from odoo.addons.agent_gateway.api import keys
from odoo.addons.agent_gateway.tests.common import GatewayCase
from odoo.exceptions import UserError, ValidationError

from .. import hooks, settings


class TestSetUp(GatewayCase):
    def test_the_policy_names_groups_and_without_the_key_nobody(self):
        agent = self.make_agent("open", sign_in={"groups": ["Base.Group_User"]})
        self.assertEqual(agent._policy_document()["sign_in"], {"groups": ["base.group_user"]})
        self.assertEqual(agent.state, "ready")
        with self.assertRaisesRegex(UserError, "no group 'base.group_usr'"):
            self.make_agent("open", sign_in={"groups": ["base.group_usr"]})
        self.assertTrue(agent.sign_in_group_ids)
        self.assertFalse(self.make_agent("open").sign_in_group_ids)

    def test_the_wizard_issues_no_key_and_shows_the_address(self):
        group = self.env.ref("base.group_user")
        values = {"way": "sign_in", "name": "all", "connectors": "https://MCP.test/"}
        wizard = self.env["agent.connect"].create(values)
        with self.assertRaisesRegex(UserError, "Choose the groups"):
            wizard.action_connect()
        wizard.sign_in_group_ids = group
        shown = self.env["agent.connector"].browse(wizard.action_connect()["res_id"])
        agent = self.env["agent.agent"]._named("all")
        self.assertEqual((agent.sign_in_group_ids, agent.key_ids.ids), (group, []))
        self.assertEqual((shown.address, shown.is_trial), ("https://mcp.test/mcp", False))

    def test_a_wrong_address_or_host_is_not_saved(self):
        before = settings.hosts(self.env)
        for values in ({"agent_connectors": "http://mcp.test"}, {"agent_hosts": "https://a.test"}):
            with self.assertRaises(ValidationError):
                self.env["res.config.settings"].create(values).set_values()
        with self.assertRaises(ValidationError):
            self.env["agent.oauth.client"].create({"name": "A", "redirect_uris": "https://a.test"})
        self.assertEqual((settings.hosts(self.env), settings.connectors(self.env)), (before, []))

    def connect(self, client):
        own = {"client": client.name, "oauth_client_id": client.id}
        person = self.make_user("base.group_user")
        return keys.add(self.make_agent(), self.env.company, person, 1, **own)

    def test_a_registration_that_nobody_used_outlasts_a_holiday_and_goes_after_a_month(self):
        kinds = ("dynamic", "manual", "dynamic", "document")
        clients = self.env["agent.oauth.client"].create([{"name": k, "kind": k} for k in kinds])
        self.connect(clients[0])
        with freeze_time(fields.Datetime.now() + timedelta(days=21)):
            clients._gc_unused()
        self.assertEqual(clients.exists(), clients)
        with freeze_time(fields.Datetime.now() + timedelta(days=31)):
            clients._gc_unused()
        self.assertEqual(clients.exists(), clients[:2])

    def test_a_connection_warns_nobody_of_its_expiry_and_ends_with_the_addon(self):
        key = self.connect(self.env["agent.oauth.client"].create({"name": "Desk"}))
        self.assertFalse(key.agent_id.key_warning)
        hooks.uninstall(self.env)
        self.assertEqual(key.state, "revoked")
