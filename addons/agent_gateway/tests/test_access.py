"""The agent's user, its rights, and what people can see of the gateway."""

import inspect

from odoo import Command
from odoo.addons.agent_gateway.kernel import compat
from odoo.exceptions import AccessDenied, AccessError, ValidationError

from .common import ProposalCase


class TestAccess(ProposalCase):
    def findings(self, agent, kind):
        check = self.env["agent.access.check"].browse(agent.action_check_access()["res_id"])
        return {f.subject: f.advice for f in check.finding_ids if f.kind == kind}

    def test_the_user_is_not_internal_and_cannot_sign_in_even_with_a_password(self):
        user = self.agent.user_id
        self.assertTrue(user.share)
        user.password = "correct horse battery"
        credential = {"type": "password", "login": user.login, "password": "correct horse battery"}
        with self.assertRaises(AccessDenied):
            user.with_user(user)._check_credentials(credential, {"interactive": True})

    def test_rights_follow_the_policy_and_shrink_with_it(self):
        partners = self.env["res.partner"].with_user(self.agent.user_id)

        def held():
            return [op for op in ("read", "write", "create", "unlink") if partners.has_access(op)]

        self.assertEqual(held(), ["read", "write", "create"])
        self.agent.mode = "read-only"
        self.assertEqual(held(), ["read"])
        self.agent.model_rule_ids.unlink()
        self.assertEqual(held(), [])

    def test_a_change_to_one_field_rule_holds_from_the_next_call_and_is_recorded(self):
        request = {"model": "res.partner", "fields": ["function"]}
        self.call(self.key, "erp_search_read", **request)
        rules = self.agent.model_rule_ids.field_rule_ids
        rules.filtered(lambda rule: rule.name == "function").with_user(
            self.env.ref("base.user_admin")
        ).can_read = False
        self.refusal("policy_denied", self.key, "erp_search_read", **request)
        entry = self.entries(self.agent, event="policy")[-1]
        self.assertEqual(entry.actor, "admin")
        self.assertRegex(entry.summary, r'^models > res.partner > read: .*"function".* -> ')

    def test_the_forms_refuse_what_a_file_would(self):
        rule = self.agent.model_rule_ids.filtered(lambda rule: rule.model == "res.partner")
        twin = self.env["ir.model.fields"]._get("res.partner", "active")
        revision = self.agent.revision
        for change in (
            lambda: rule.write({"domain": "[('nope', '=', 1)]"}),
            lambda: rule.write({"domain": "[('id', '=', user.id)]"}),
            lambda: rule.write(
                {"field_rule_ids": [Command.create({"field_id": twin.id, "can_write": True})]}
            ),
            lambda: self.agent.write({"max_records": 0}),
            lambda: self.agent.write({"denied_fields": "func*"}),
            lambda: self.agent.write({"company_ids": [Command.clear()]}),
        ):
            with self.assertRaises(ValidationError):
                change()
        self.assertEqual(self.agent.revision, revision)

    def test_an_administrative_user_is_refused(self):
        with self.assertRaises(ValidationError):
            self.agent.extra_group_ids = self.env.ref("base.group_system")
        manager = Command.link(self.env.ref("base.group_erp_manager").id)
        self.agent.user_id.write({compat.USER_GROUPS: [manager]})
        self.refusal("policy_denied", self.key, "erp_describe")

    def test_nobody_can_point_an_agent_at_another_user(self):
        with self.assertRaises(AccessError):
            self.agent.user_id = self.env.ref("base.user_admin")
        agents = self.env["agent.agent"].with_context(default_user_id=self.approver.id)
        self.assertNotEqual(agents.create({"name": "by default"}).user_id, self.approver)

    def test_a_gateway_administrator_can_pause_but_not_change_the_policy(self):
        agent = self.agent.with_user(self.make_user("agent_gateway.group_admin"))
        agent.action_pause()
        self.assertEqual(self.entries(self.agent, event="policy")[-1].summary, "paused")
        for change in (lambda: agent.write({"max_records": 9}), agent.model_rule_ids.unlink):
            with self.assertRaises(AccessError):
                change()
        self.assertEqual((self.agent.max_records, len(self.agent.model_rule_ids)), (50, 2))

    def test_employees_and_agents_see_none_of_the_gateways_rows(self):
        self.propose()
        stored = [m for m in self.env if m.startswith("agent.") and not self.env[m]._abstract]
        self.assertIn("agent.receipt", stored)
        employee = self.make_user("base.group_user")
        # Of these, an employee sees those that are their own as an operator.
        own = ("agent.proposal", "agent.proposal.decision")
        own += ("agent.key",) if "agent.connector" in self.env else ()
        self.env[own[1]].create({"decision": "reject", "digests": "{}"})
        for model in own:
            self.assertTrue(self.env[model].search([]))
            self.assertFalse(self.env[model].with_user(employee).search([]))
        for user, closed in ((employee, set(stored) - set(own)), (self.agent.user_id, stored)):
            for model in closed:
                with self.subTest(model), self.assertRaises(AccessError):
                    self.env[model].with_user(user).search([])

    def test_only_buttons_are_public(self):
        public = {
            name
            for model in self.env
            for cls in type(self.env[model]).__mro__
            if cls.__module__.startswith("odoo.addons.agent_gateway")
            for name, member in vars(cls).items()
            if inspect.isfunction(member)
            and not name.startswith("_")
            and not hasattr(super(cls, self.env[model]), name)
        }
        buttons = """
            approve approve_many check_access checkpoint connect export_policy import issue
            open_call open_proposal open_records pause preview reject restore_rights resume revoke
            open_approval revoke_and_keep_proposals try undo verify waiting_proposals
            agent_connections connector disconnect new_secret export review rotate
            allow print_page ask_reason dismiss
        """
        others = ("approve", "reject", "waiting_on", "open")  # The web client calls the last two.
        self.assertEqual(public, {*others, *(f"action_{b}" for b in buttons.split())})

    def test_a_deleted_agent_leaves_a_user_without_rights(self):
        user = self.agent.user_id
        self.agent.unlink()
        self.assertEqual((user.active, user[compat.USER_GROUPS].ids), (False, []))
        self.refusal("unauthenticated", self.key, "erp_describe")

    def test_check_access_finds_nothing_missing_or_in_excess_by_default(self):
        self.assertEqual(self.findings(self.agent, "missing"), {})
        self.assertEqual(self.findings(self.agent, "excess"), {})
        self.assertIn("res.partner.category", self.findings(self.agent, "unruled"))
        self.assertNotIn("res.partner", self.findings(self.agent, "unruled"))

    def test_check_access_names_a_lost_right_and_the_button_restores_it(self):
        self.agent.group_id.model_access.unlink()
        self.refusal("policy_denied", self.key, "erp_search_read", model="res.partner")
        self.assertIn("Restore Rights", self.findings(self.agent, "missing")["res.partner"])
        self.agent.action_restore_rights()
        self.assertEqual(self.findings(self.agent, "missing"), {})

    def test_check_access_adds_up_the_rights_of_extra_groups(self):
        self.agent.extra_group_ids = self.env.ref("base.group_partner_manager")
        self.assertRegex(self.findings(self.agent, "excess")["res.partner"], "^unlink, through ")
        self.agent.max_records = 10
        self.assertIn(self.env.ref("base.group_partner_manager"), self.agent.extra_group_ids)
