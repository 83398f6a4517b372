"""The agent's page in words, and the other places that are made from it."""

import re

from odoo import Command
from odoo.addons.agent_gateway.admin import page
from odoo.addons.agent_gateway.kernel import compat
from odoo.addons.agent_gateway.kernel.policy import reach
from odoo.exceptions import AccessError
from odoo.tests import Form

from .common import BusinessCase

PARTNER = "res.partner"


def said(agent, title=None):
    found = [section for section in agent._page() if title in (None, section.title)]
    return re.sub(r"\s+", " ", page.as_text("", found))


class TestPage(BusinessCase):
    def test_it_lists_all_that_the_sales_and_crm_roles_see_and_do(self):
        agent = self.make_agent(exact=True, roles=["sales", "crm"])
        expected = {
            "What it sees": ("Street", "Tags", "Unit Price", "Stock on hand", "Phone (***2001)"),
            "What it does with no person": ("Draft a quotation", "Create a lead", "internal note"),
            "What needs a person": ("Any discount", "above 100,000", "Job Position", "Mark as won"),
            "What its free text can reveal": ("Attached files", "masked by their shape"),
        }
        for title, texts in expected.items():
            for text in texts:
                self.assertIn(text, said(agent, title))
        self.assertNotIn("Job Position", said(agent, "What it does with no person"))
        self.assertNotIn("Journal", said(self.make_agent(exact=True, roles=["receivables"])))

    def test_it_follows_an_edit_at_once(self):
        agent = self.make_agent(exact=True, roles=["sales"])
        self.assertIn("Draft a quotation", agent.page)
        agent.model_rule_ids.filtered(lambda rule: rule.model == "sale.order").mode = "read-only"
        agent.write({"approval_required": False, "trusted_hosts": "tax.example.com"})
        self.assertNotIn("Draft a quotation", agent.page)
        for text in ("Changing: Job Position, Phone.", "tax.example.com"):
            self.assertIn(text, said(agent, "What it does with no person"))

    def test_a_filter_is_in_words_and_its_values_stay_text(self):
        spain = self.env.ref("base.es").id
        domain = ["|", ["country_id", "=", spain], ["city", "ilike", "<b>x"], ["ref", "!=", False]]
        agent = self.make_agent(models={PARTNER: {"read": ["name"], "domain": domain}})
        words = "those where (Country is Spain or City contains “<b>x”) and Reference is set."
        self.assertIn(words, said(agent))
        self.assertIn("&lt;b&gt;x", agent.page)

    def test_an_auditor_reads_and_prints_it_in_their_language_and_an_employee_cannot(self):
        agent = self.make_agent(exact=True, roles=["sales", "warehouse"])
        auditor = self.make_user("agent_gateway.group_auditor")
        self.env.invalidate_all()
        self.assertIn("Calle", agent.with_user(auditor).with_context(lang="es_ES").page)
        reports = self.env["ir.actions.report"]
        html, _ = reports.with_user(auditor)._render_qweb_html(
            "agent_gateway.report_agent", agent.ids
        )
        self.assertIn(b"Draft a quotation", html)
        with self.assertRaises(AccessError):
            agent.with_user(self.make_user("base.group_user"))._page()

    def test_the_agent_is_told_the_same(self):
        agent = self.make_agent(exact=True, roles=["sales", "crm"])
        listed = reach.whole(self.env, agent._compile())["models"]
        told = self.call(agent._issue_key(), "erp_describe")["models"]
        self.assertEqual(told.keys(), set(agent.model_rule_ids.mapped("model")))
        for model in (PARTNER, "sale.order", "crm.lead"):
            for key in ("masked", "without_a_person", "with_approval"):
                self.assertEqual(told[model][key], listed[model][key])
            self.assertLessEqual(set(told[model]["read"]), set(listed[model]["read"]))
        self.assertIn("street", told[PARTNER]["read"])

    def test_the_wizard_is_true_of_two_roles_and_of_an_operator_without_their_rights(self):
        form = Form(self.env["agent.connect"].with_user(self.env.ref("base.user_admin")))
        self.assertNotIn("Draft a quotation", form.page)
        with form.role_ids.new() as further:
            further.preset = "sales"
        self.assertIn("Draft a quotation", form.page)
        self.assertNotIn("changes nothing", form.description)
        form.operator_id = clerk = self.make_user("base.group_user", "base.group_partner_manager")
        self.assertRegex(form.operator_warning, f"{clerk.name} lacks .*Sales Order")
        agent = self.agent_of(form.save().action_connect()["context"]["default_key"])
        self.assertEqual((agent.state, agent.state_reason), ("partial", form.operator_warning))
        self.assertEqual(sorted(agent.role_ids.mapped("code")), ["analyst", "sales"])
        clerk[compat.USER_GROUPS] = [
            Command.link(self.env.ref("sales_team.group_sale_salesman").id)
        ]
        self.env.invalidate_all()
        self.assertEqual(agent.state, "ready")
        agent.role_ids = [Command.clear()]
        self.assertFalse(agent.model_rule_ids)
