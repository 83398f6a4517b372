"""An edit on the agent's form does what it says, and nothing else."""

import yaml
from odoo import Command
from odoo.addons.agent_gateway.kernel.policy import files
from odoo.exceptions import UserError, ValidationError
from odoo.tests import Form

from .common import GatewayCase

PARTNER = "res.partner"


class TestEdits(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        values = {"name": "Edda Quill", "street": "4 Reed Row", "email": "edda@quill.example"}
        cls.partner = cls.env[PARTNER].create({**values, "comment": "Pays early", "ref": "Q-7"})

    def load(self, version=2, keep=True, **policy):
        data = yaml.safe_dump({"version": version, "agents": {"edited": policy}}).encode()
        self.report = str(files.load(self.env["agent.agent"], data, keep=keep))
        return self.env["agent.agent"]._named("edited").with_user(self.env.ref("base.user_admin"))

    def row(self, agent, name):
        return agent.model_rule_ids.field_rule_ids.filtered(lambda row: row.name == name)

    def got(self, key):
        return self.call(key, "odoo_get_partner", partner_id=self.partner.id)["partner"]

    def test_a_tool_returns_the_fields_of_its_rule_and_no_other(self):
        rules = {PARTNER: {"read": ["name", "comment"]}}
        key = self.load(
            tools=["odoo_get_partner", "odoo_search_partner"], models=rules
        )._issue_key()
        self.assertEqual(self.got(key).keys(), {"id", "name", "comment", "url"})
        [row] = self.call(key, "odoo_search_partner", query="Edda Quill")["partners"]
        self.assertEqual(row, {"id": self.partner.id, "name": "Edda Quill"})
        self.assertEqual(self.call(key, "odoo_search_partner", query="Q-7")["partners"], [])

    def test_a_tool_granted_on_the_form_brings_its_rule_and_costs_no_other_tool(self):
        agent = self.load(models={"res.country": {"read": ["name"]}})
        key = agent._issue_key()
        before = set(self.tools(key))
        agent.tool_rule_ids = [Command.create({"tool": "odoo_get_partner"})]
        self.assertEqual(set(self.tools(key)), {*before, "odoo_get_partner"})
        self.assertIn("erp_search_read", before)
        self.assertEqual(self.got(key)["email"], "e***@quill.example")
        self.assertEqual(self.row(agent, "email").mask, "email")
        self.refusal("policy_denied", key, "erp_search_read", model=PARTNER)

    def test_choosing_listed_tools_starts_from_those_that_the_agent_had(self):
        agent = self.load(models={"res.country": {"read": ["name"]}})
        row = Command.create({"tool": "erp_aggregate", "granted": False})
        agent.write({"tool_choice": "listed", "tool_rule_ids": [row]})
        self.assertEqual(agent._tool_names(), ["erp_describe", "erp_search_read"])

    def test_an_unticked_field_is_hidden_and_stays_so_when_a_tool_is_added(self):
        agent = self.load(version=1, tools=["odoo_get_partner"])
        key = agent._issue_key()
        self.assertLessEqual({"ref", "email"}, self.got(key).keys())
        (self.row(agent, "ref") | self.row(agent, "email")).can_read = False
        agent.tool_rule_ids = [Command.create({"tool": "odoo_search_partner"})]
        [row] = self.call(key, "odoo_search_partner", query="Edda Quill")["partners"]
        self.assertFalse({"ref", "email"} & {*row, *self.got(key)})

    def test_a_deleted_rule_closes_its_model_and_the_export_still_imports(self):
        rules = {PARTNER: {"domain": [["ref", "=", "Q-7"]]}}
        agent = self.load(version=1, tools=["odoo_search_partner"], models=rules)
        key = agent._issue_key()
        self.assertEqual(self.call(key, "odoo_search_partner")["returned"], 1)
        agent.model_rule_ids.unlink()
        self.refusal("policy_denied", key, "odoo_search_partner")
        self.assertIn("odoo_search_partner needs a rule for res.partner", agent.idle_parts)
        files.load(agent.browse(), files.dump(agent).encode())
        self.refusal("policy_denied", key, "odoo_search_partner")

    def test_a_denial_wins_over_the_fields_that_a_tool_brought(self):
        agent = self.load(version=1, tools=["odoo_get_partner"])
        agent.denied_fields = "street*"
        self.assertNotIn("street", self.got(agent._issue_key()))

    def test_a_file_without_a_tools_rule_is_told_the_lines_that_make_it_work(self):
        with self.assertRaises(UserError) as caught:
            self.load(tools=["odoo_get_partner"])
        said, lines = str(caught.exception).split("Add under `models`:")
        self.assertRegex(said, r"line \d+, .*odoo_get_partner cannot work without rules")
        self.assertFalse(self.env["agent.agent"]._named("edited"))
        agent = self.load(tools=["odoo_get_partner"], models=yaml.safe_load(lines))
        self.assertEqual(self.got(agent._issue_key())["street"], "4 Reed Row")

    def test_the_preview_of_a_version_1_file_lists_its_new_rules_and_the_export_is_version_2(self):
        self.assertFalse(self.load(version=1, keep=False, tools=["odoo_search_partner"]))
        self.assertRegex(self.report, "these fields of res.partner, .*: name, .*email")
        agent = self.load(version=1, tools=["odoo_search_partner", "erp_search_read"])
        exported = yaml.safe_load(files.dump(agent))
        rule = exported["agents"]["edited"]["models"][PARTNER]
        self.assertEqual((exported["version"], rule["search"]), (2, False))
        self.assertEqual(rule["mask"], {"email": "email", "phone": "last4", "vat": "last4"})
        self.assertNotIn("street", rule["read"])
        self.assertEqual(agent._tool_names(), ["odoo_search_partner"])

    def test_a_version_1_filter_cannot_go_through_a_model_that_only_its_tools_read(self):
        rules = {"res.partner.bank": {"read": ["partner_id"]}}
        tools = ["odoo_search_partner", "erp_search_read"]
        key = self.load(version=1, tools=tools, models=rules)._issue_key()
        request = {"model": "res.partner.bank"}
        self.call(key, "erp_search_read", **request, domain=[["partner_id.name", "=", "A"]])
        through = [["partner_id.city", "=", "A"]]
        self.refusal("policy_denied", key, "erp_search_read", **request, domain=through)

    def test_a_duplicate_is_whole_and_can_be_made_twice(self):
        agent = self.load(roles=["steward"], groups=["base.group_allow_export"])
        self.row(agent, "ref").unlink()
        copies = agent.copy() | agent.copy()
        self.assertEqual(copies.mapped("name"), ["edited-copy", "edited-copy-2"])
        for copy in copies:
            self.assertEqual(copy._policy_document(), agent._policy_document())
            self.assertEqual(copy.brought_by_roles, agent.brought_by_roles)

    def test_the_pickers_and_the_patterns_edit_one_list_of_denials(self):
        agent = self.load(deny={"models": ["hr.*", "res.bank"], "fields": ["credit*"]})
        with Form(agent) as form:
            self.assertEqual((form.denied_model_patterns, len(form.denied_model_ids)), ("hr.*", 1))
            form.denied_field_ids.add(self.env["ir.model.fields"]._get(PARTNER, "ref"))
        expected = {"models": ["hr.*", "res.bank"], "fields": ["credit*", "res.partner.ref"]}
        self.assertEqual(agent._policy_document()["deny"], expected)
        self.env.invalidate_all()
        with Form(agent) as form:
            form.denied_model_patterns = "mrp.*"
        self.assertEqual(
            agent._policy_document()["deny"], {**expected, "models": ["mrp.*", "res.bank"]}
        )

    def test_the_expiry_is_given_in_days(self):
        agent = self.load()
        agent.approval_ttl_days = 1.5
        self.assertEqual(agent._policy_document()["approval"]["ttl_seconds"], 129_600)
        for days in (0, 91):
            with self.assertRaisesRegex(ValidationError, "at most 90 days"), self.cr.savepoint():
                agent.approval_ttl_days = days

    def test_an_agent_that_is_made_in_the_form_has_every_default(self):
        agents = self.env["agent.agent"].with_user(self.env.ref("base.user_admin"))
        with Form(agents) as form:
            form.name = "typed"
        plain = agents.create({"name": "created"})
        self.assertEqual(form.record._policy_document(), plain._policy_document())
