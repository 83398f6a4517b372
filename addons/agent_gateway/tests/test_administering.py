"""An administrator cannot widen an agent by accident, and is told what does not work."""

from datetime import timedelta

from odoo import Command, fields
from odoo.addons.agent_gateway.kernel.declarations import catalogue
from odoo.addons.agent_gateway.kernel.declarations.installed import installed
from odoo.addons.agent_gateway.kernel.policy import files
from odoo.exceptions import ValidationError
from odoo.tests import Form, tagged

from .common import GatewayCase

READS = {"res.partner": {"read": ["name"]}}
WRITES = {"res.partner": {"read": ["name"], "write": ["function"]}}


@tagged("slow")
class TestAdministering(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.other = cls.env["res.company"].create({"name": "Unticked Ltd"})
        cls.person = cls.make_user("base.group_user", companies=cls.company | cls.other)
        cls.boss = cls.make_user(
            "base.group_system", "base.group_partner_manager", companies=cls.company | cls.other
        )

    def ticked(self, user):
        self.env.invalidate_all()
        return self.env(user=user.id, su=False, context={"allowed_company_ids": self.company.ids})

    def test_rotating_keeps_the_company_operator_and_lifetime_and_both_keys_work_for_a_while(self):
        agent = self.make_agent(models=READS, companies=[self.company.name, self.other.name])
        first = agent._issue_key(self.other, self.person, 30)
        old = agent.key_ids
        keeper = self.make_user("agent_gateway.group_admin", companies=self.company | self.other)
        second = old.with_env(self.ticked(keeper)).action_rotate()["context"]["default_key"]
        self.env.invalidate_all()
        new = agent.key_ids - old
        self.assertEqual((new.company_id, new.operator_id), (self.other, self.person))
        days = [
            round((key.expires_at - fields.Datetime.now()) / timedelta(days=1)) for key in old | new
        ]
        self.assertEqual(days, [7, 30])
        for key in (first, second):
            self.assertEqual(self.send("hello", key=key)["result"]["operator"], self.person.login)

    def test_a_rotated_key_is_marked_and_rotating_it_again_gives_a_whole_lifetime(self):
        agent = self.make_agent(models=READS)
        used = agent._issue_key(days=30)
        first = agent.key_ids
        self.call(used, "erp_describe")
        for _ in range(2):
            first.action_rotate()
        self.env.invalidate_all()
        keys, now = agent.key_ids.sorted("id"), fields.Datetime.now()
        self.assertEqual(keys.mapped("state"), ["replaced", "replaced", "active"])
        self.assertEqual(
            [round((k.expires_at - now) / timedelta(days=1)) for k in keys], [7, 7, 30]
        )
        self.assertEqual([bool(key.last_used) for key in keys], [True, False, False])
        self.assertEqual((agent.state, agent.key_warning), ("ready", False))

    def test_the_dialogs_begin_with_the_last_operator_and_warn_without_one(self):
        agent = self.agent_of(self.make_key(operator=self.person, models=READS))
        for model in ("agent.key.issue", "agent.trial"):
            form = Form(self.env[model].with_context(default_agent_id=agent.id))
            self.assertEqual((form.operator_id, form.widens), (self.person, False))
            form.operator_id = self.person.browse()
            self.assertTrue(form.widens)

    def test_an_agent_of_an_unticked_company_is_connected_edited_exported_and_imported(self):
        local = self.make_user("agent_gateway.group_approver", companies=self.other)
        env = self.ticked(self.boss)
        values = {"name": "far", "company_id": self.other.id, "operator_id": local.id}
        env["agent.connect"].create(values).action_connect()
        agent = self.ticked(self.boss)["agent.agent"]._named("far")
        [saved] = agent.web_save(
            {"max_records": 7, "approver_ids": [Command.link(local.id)]},
            {"approver_ids": {}, "state": {}},
        )
        self.assertEqual((saved["approver_ids"], saved["state"]), (local.ids, "partial"))
        for button in ("action_check_access", "action_restore_rights", "action_export_policy"):
            getattr(agent.with_env(self.ticked(self.boss)), button)()
        exported = files.dump(agent.with_env(self.ticked(self.boss)))
        self.assertIn(local.login, exported)
        report = files.load(self.ticked(self.boss)["agent.agent"], exported.encode())
        self.assertEqual(report.changes, {"far": []})
        agent.with_env(self.ticked(self.boss)).unlink()

    def test_a_key_that_cannot_work_says_so_and_so_does_its_agent(self):
        faults = {
            "no longer an active user": lambda agent: setattr(
                agent.key_ids.operator_id, "active", False
            ),
            "no longer works in": lambda agent: setattr(agent, "company_ids", self.other),
        }
        for reason, cause in faults.items():
            key = self.make_key(operator=self.make_user("base.group_user"), models=READS)
            cause(agent := self.agent_of(key))
            self.refusal("unauthenticated", key, "erp_describe")
            self.assertEqual((agent.key_ids.state, agent.state), ("unusable", "keyless"))
            self.assertIn(reason, agent.state_reason)

    def test_the_status_follows_the_switches_the_quotas_and_the_agents_user(self):
        key = self.make_key(mode="read-write", models=WRITES, quota={"rows_per_day": 1})
        agent = self.agent_of(key)

        def state():
            self.env.invalidate_all()
            self.assertEqual(bool(agent.state_reason), agent.state != "ready")
            return agent.state

        self.assertEqual(state(), "ready")
        self.env["ir.config_parameter"].set_param("agent_gateway.stop_writes", "True")
        self.assertEqual(state(), "reading")
        self.call(key, "erp_search_read", model="res.partner", limit=1)
        self.assertEqual(state(), "spent")
        agent.user_id.active = False
        self.assertEqual(state(), "faulty")
        agent.action_restore_rights()
        self.assertEqual(state(), "spent")

    def test_what_does_nothing_is_warned_of(self):
        tags = {"res.partner.category": {"read": ["name"]}}
        cases = [
            ("read-only mode", {"models": WRITES}),
            ("no granted tool can use this rule", {"models": tags, "tools": ["odoo_search_user"]}),
            (
                "its write grant",
                {"mode": "read-write", "models": WRITES, "tools": ["erp_search_read"]},
            ),
            ("Did you mean 'account.*'", {"deny": {"models": ["acount.*"]}}),
            ("'*_slary' matches nothing", {"deny": {"fields": ["*_slary"]}}),
        ]
        for warning, policy in cases:
            self.assertIn(warning, self.make_agent(**policy).idle_parts)
            text = files.as_yaml({"idle": policy}).encode()
            self.assertIn(warning, str(files.load(self.env["agent.agent"], text, keep=False)))

    def test_no_preset_has_an_idle_part(self):
        for name, preset in catalogue.presets(self.env).items():
            self.assertEqual(self.make_agent(**preset.document).idle_parts, "", name)

    def test_a_name_is_taken_in_any_letter_case_and_by_an_archived_agent(self):
        self.make_agent("lead-helper").active = False
        with self.assertRaisesRegex(ValidationError, "Another agent"):
            self.env["agent.agent"].create({"name": "Lead-Helper"})

    def test_settings_out_of_range_are_refused(self):
        for name in ("timeout_seconds", "calls_per_minute", "retention_days"):
            with self.assertRaises(ValidationError):
                self.env["res.config.settings"].create({f"agent_{name}": -5})
        self.env["ir.config_parameter"].set_param("agent_gateway.timeout_seconds", "-5")
        self.assertEqual(self.env["res.config.settings"].create({}).agent_timeout_seconds, 20)

    def test_the_records_editor_says_what_the_save_would_refuse(self):
        rule = self.make_agent(models=READS).model_rule_ids
        cases = {
            '[("user_id", "=", uid)]': "fixed values only",
            '[("country_id", "ilike", "Spain")]': "For “Country”, choose the records",
            '[("parent_id", "any", [("city", "=", "X")])]': "choose the records",
            '[("color", "like", 1)]': "cannot compare",
            '[("create_date", ">", "today")]': "does not fit the field",
            '[("image_1920", "!=", False)]': "cannot depend on",
            '[(0, "=", 1)]': "Choose a field",
        }
        for domain, problem in cases.items():
            self.assertIn(problem, rule.new({"domain": domain}, origin=rule).domain_problem)
            with self.assertRaisesRegex(ValidationError, problem), self.cr.savepoint():
                rule.domain = domain
            self.assertFalse(rule.domain)
        self.assertFalse(rule.new({"domain": '[("city", "=", "X")]'}, origin=rule).domain_problem)

    def test_errors_on_saving_and_the_guides_to_tools_come_in_spanish(self):
        agent = self.make_agent(models=READS).with_context(lang="es_ES")
        with self.assertRaisesRegex(ValidationError, "no está entre 1 y 1000"), self.cr.savepoint():
            agent.max_records = 0
        with self.assertRaisesRegex(ValidationError, "res.partner está denegado"):
            agent.denied_models = "res.*"
        for name, tool in installed(self.env).tools.items():
            module = self.env[tool.pack]._original_module
            if module.startswith("agent_gateway") and "example" not in module:
                rule = agent.tool_rule_ids.new({"tool": name})
                english = rule.with_context(lang="en_US").description
                self.assertNotEqual(rule.description, english, name)
        trial = agent.env["agent.trial"].new({"tool": "odoo_read_attachment"})
        trial._onchange_tool()
        self.assertRegex(trial.argument_ids[0].hint, "entero, obligatorio")

    def test_the_key_dialog_warns_of_an_unencrypted_address(self):
        key = self.agent_of(self.make_key(models=READS)).key_ids
        for url, warned in (
            ("http://odoo.example.com", True),
            ("https://odoo.example.com", False),
            ("http://localhost:8069", False),
        ):
            self.env["ir.config_parameter"].set_param("web.base.url", url)
            self.assertEqual(bool(key.action_rotate()["params"]["plain_url"]), warned)
