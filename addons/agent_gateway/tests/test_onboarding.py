"""Connect an Agent, the client configurations, and Try a Tool."""

import json
import shlex

from odoo import Command
from odoo.addons.agent_gateway.admin import access_check
from odoo.addons.agent_gateway.kernel import compat
from odoo.addons.agent_gateway.kernel.core import clients
from odoo.addons.agent_gateway.kernel.declarations.catalogue import presets
from odoo.exceptions import AccessError, UserError
from odoo.tests import Form, tagged
from odoo.tools import SQL

from .common import GatewayCase, ProposalCase


@tagged("slow")
class TestConnect(GatewayCase):
    def setUp(self):
        super().setUp()
        self.admin = self.env.ref("base.user_admin")
        self.wizards = self.env["agent.connect"].with_user(self.admin)

    def connect(self, **values):
        return self.wizards.create(values).action_connect()["context"]["default_key"]

    def test_every_preset_gives_a_key_whose_tools_work_and_lack_no_right(self):
        for name, preset in presets(self.env).items():
            with self.subTest(name):
                needs_one = name in ("employee", "finance")
                key = self.connect(preset=name, operator_id=needs_one and self.admin.id)
                self.assertEqual(set(self.tools(key)), set(preset.document["tools"]))
                self.assertTrue(self.call(key, "odoo_search_partner", limit=1)["partners"])
                findings = access_check.findings(self.agent_of(key))
                self.assertEqual([f for f in findings if f[0] in ("missing", "copy")], [])

    def test_the_analyst_has_reading_tools_only(self):
        tools = self.tools(self.connect(preset="analyst")).values()
        self.assertEqual({tool["annotations"]["readOnlyHint"] for tool in tools}, {True})

    def test_the_key_is_bound_to_the_chosen_company_and_operator(self):
        south = self.env["res.company"].create({"name": "South"})
        self.admin.company_ids |= south
        operator = self.make_user("base.group_user", companies=south)
        key = self.connect(company_id=south.id, operator_id=operator.id)
        hello = self.send("hello", key=key)["result"]
        self.assertEqual((hello["company"], hello["operator"]), ("South", operator.login))
        self.assertEqual(self.agent_of(key).company_ids, south)

    def test_an_existing_agent_is_never_overwritten_even_if_archived_or_in_other_case(self):
        agent = self.make_agent("Analyst", max_records=7)
        agent.active = False
        revision = agent.revision
        with self.assertRaisesRegex(UserError, "Analyst exists"):
            self.connect(name=" ANALYST ")
        self.assertEqual((agent.revision, agent.key_ids.ids), (revision, []))
        self.assertEqual(Form(self.wizards).name, "analyst-2")

    def test_a_typed_name_outlasts_a_change_of_preset(self):
        form = Form(self.wizards)
        form.name = "mine"
        form.preset = "steward"
        self.assertEqual(form.name, "mine")

    def test_with_no_approver_the_wizard_offers_the_admin_who_can_then_approve(self):
        group = self.env.ref("agent_gateway.group_approver")
        group[compat.GROUP_MEMBERS].write({compat.USER_GROUPS: [Command.unlink(group.id)]})
        self.assertTrue(self.make_agent(mode="read-write").lacks_approver)
        form = Form(self.wizards)
        self.assertFalse(form.lacks_approver)
        form.preset = "steward"
        self.assertTrue(form.lacks_approver)
        key = form.save().action_connect()["context"]["default_key"]

        partner = self.env["res.partner"].create({"name": "Ada Buyer"})
        changes = {"phone": "+1 555 010 7345", "street": "1 Quay", "function": "Director"}
        new = {"name": "Bo Buyer", "email": "bo@example.com", **changes}
        for tool, arguments in (
            ("erp_propose_write", {"ids": partner.ids, "values": changes}),
            ("erp_propose_create", {"values": new, "idempotency_key": "a-new-contact"}),
        ):
            reply = self.call(key, tool, model="res.partner", **arguments)
            self.assertEqual(self.approve(reply["proposal_id"], self.admin).state, "committed")
        self.assertEqual(partner.function, "Director")
        self.assertFalse(self.agent_of(key).lacks_approver)

    def test_a_gateway_administrator_cannot_connect_an_agent(self):
        with self.assertRaises(AccessError):
            self.wizards.with_user(self.make_user("agent_gateway.group_admin")).create({})

    def test_awkward_names_stay_text_in_every_configuration(self):
        url, database = "https://example.com/a b?c=$(id)&d", 'it\'s "q" `id`; \\ ñ'
        env = {"ODOO_URL": url, "ODOO_DB": database, "ODOO_API_KEY": "oag_k"}
        texts = clients.configurations(agent="-x; rm 销售", url=url, database=database, key="oag_k")
        for client, root in (
            ("claude_desktop", "mcpServers"),
            ("cursor", "mcpServers"),
            ("vs_code", "servers"),
        ):
            self.assertEqual(json.loads(texts[client])[root]["odoo-x-rm"]["env"], env)
        options = [word for name in env for word in ("--env", f"{name}={env[name]}")]
        self.assertEqual(
            shlex.split(texts["claude_code"]),
            [
                "claude",
                "mcp",
                "add",
                "--scope",
                "user",
                "odoo-x-rm",
                *options,
                "--",
                "odoo-agent-bridge",
            ],
        )


class TestTrial(ProposalCase):
    def setUp(self):
        super().setUp()
        self.person = self.make_user("agent_gateway.group_admin")
        self.query = {"model": "res.partner", "domain": [["id", "=", self.partner.id]]}

    def attempt(self, tool="erp_search_read", **values):
        values = {"agent_id": self.agent.id, "arguments": json.dumps(self.query), **values}
        trial = self.env["agent.trial"].with_user(self.person).create({"tool": tool, **values})
        self.cr.flush()
        return json.loads(trial.action_try()["params"]["text"])

    def test_the_reply_is_the_agents_own_and_is_audited_under_the_persons_name(self):
        real = self.call(self.key, "erp_search_read", **self.query)
        self.assertEqual(real["records"][0]["phone"], "***2001")
        self.assertEqual(self.attempt(), real)
        self.assertEqual(self.attempt(key_id=self.agent.key_ids.id), real)
        self.assertEqual(
            [(entry.actor, entry.key) for entry in self.entries(self.agent, event="outcome")],
            [
                (False, self.key[:12]),
                (self.person.login, False),
                (self.person.login, self.key[:12]),
            ],
        )

    def test_the_reply_is_not_stored(self):
        self.assertEqual(self.attempt()["records"][0]["name"], "Ada Buyer")
        self.cr.flush()
        for table in ("agent_trial", "agent_audit"):
            self.cr.execute(SQL("SELECT t::text FROM %s t", SQL.identifier(table)))
            self.assertNotIn("Ada Buyer", str(self.cr.fetchall()))

    def test_an_operator_narrows_the_reply(self):
        operator = self.make_user("base.group_user")
        hidden = f"[('id', '!=', {self.partner.id})] if user.id == {operator.id} else []"
        partners = self.env["ir.model"]._get_id("res.partner")
        self.env["ir.rule"].create({"model_id": partners, "domain_force": hidden})
        self.assertEqual(self.attempt()["returned"], 1)
        self.assertEqual(self.attempt(operator_id=operator.id)["returned"], 0)

    def test_the_gates_hold_as_for_the_agent(self):
        other = self.env["res.company"].create({"name": "South"})
        self.person.company_ids |= other
        self.assertEqual(self.attempt(company_id=other.id)["error"], "unauthenticated")
        self.assertEqual(self.attempt("odoo_search_partner")["error"], "policy_denied")
        self.assertEqual(self.attempt(arguments='{"model": ')["error"], "invalid_arguments")
        self.agent.key_ids.action_revoke()
        self.assertEqual(self.attempt(key_id=self.agent.key_ids.id)["cause"], "revoked_key")
        self.agent.action_pause()
        self.assertEqual(self.attempt()["error"], "paused")

    def filled_in(self, tool, values=(), **typed):
        trials = self.env["agent.trial"].with_user(self.person)
        form = Form(trials.with_context(default_agent_id=self.agent.id))
        form.tool, form.model = tool, "res.partner"
        for position in range(len(form.argument_ids)):
            with form.argument_ids.edit(position) as row:
                row.value = typed.get(row.name, False)
        for name, value in values:
            with form.value_ids.new() as row:
                row.field, row.value = name, value
        trial = form.save()
        self.cr.flush()
        return json.loads(trial.action_try()["params"]["text"])

    def test_the_form_asks_as_the_agent_would(self):
        request = {"model": "res.partner", "fields": ["name", "phone"], "limit": 2}
        real = self.call(self.key, "erp_search_read", **request)
        self.assertEqual(self.filled_in("erp_search_read", fields="name, phone", limit="2"), real)

    def test_a_proposal_is_rehearsed_and_nothing_is_kept(self):
        def kept():
            models = ("agent.proposal", "agent.receipt", "mail.activity", "mail.message")
            return [self.env[model].search_count([]) for model in models]

        before = kept()
        reply = self.filled_in("erp_propose_write", [("function", "Director")], name="Ada Buyer")
        changes = {"function": {"from": "Buyer", "to": "Director"}}
        self.assertEqual(reply["diff"][0]["changes"], changes)
        self.assertFalse(reply.keys() & {"proposal_id", "url"})
        refused = self.filled_in("erp_propose_write", [("website", "x")], name="Ada Buyer")
        self.assertEqual((refused["error"], kept()), ("policy_denied", before))
        self.assert_untouched()
        statuses = self.entries(self.agent, event="outcome").mapped("status")
        self.assertEqual(statuses, ["rehearsed", "refused"])

    def test_a_tool_that_writes_at_once_cannot_be_tried(self):
        for tool in ("erp_commit", "odoo_log_note"):
            with self.assertRaisesRegex(UserError, "Only tools that read or propose"):
                self.attempt(tool)

    def test_an_auditor_cannot_try_a_tool(self):
        self.person = self.make_user("agent_gateway.group_auditor")
        with self.assertRaises(AccessError):
            self.attempt()
        self.assertFalse(self.entries(self.agent, event="outcome"))
