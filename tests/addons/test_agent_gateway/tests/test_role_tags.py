"""Roles are copied into an agent, and come off again without touching anything else."""

import itertools

import yaml
from odoo import Command
from odoo.addons.agent_gateway.kernel.declarations import catalogue
from odoo.addons.agent_gateway.kernel.policy import files
from odoo.exceptions import UserError

from .common import BusinessCase

PARTNER, ORDER, LEAD = "res.partner", "sale.order", "crm.lead"


class TestRoleTags(BusinessCase):
    def agent(self, *roles, **policy):
        return self.make_agent(exact=True, roles=list(roles), **policy)

    def tag(self, agent, *roles):
        agent.role_ids = self.env["agent.role"]._named(list(roles))
        return agent._policy_document()

    def rule(self, agent, model):
        return agent.model_rule_ids.filtered(lambda rule: rule.model == model)

    def row(self, agent, model, name):
        return self.rule(agent, model).field_rule_ids.filtered(lambda row: row.name == name)

    def draft(self, quantity=1):
        lines = [{"product_id": self.product.id, "quantity": quantity}]
        return {"customer_id": self.customer.id, "lines": lines, "idempotency_key": f"n{quantity}"}

    def test_a_tag_gives_what_a_file_does_and_taking_it_off_leaves_the_other_role(self):
        names = list(catalogue.presets(self.env))
        self.assertEqual(set(self.env["agent.role"].search([]).mapped("code")), set(names))
        for first, second in itertools.pairwise(names):
            with self.subTest(first=first, second=second):
                agent = self.agent(first)
                alone, both = agent._policy_document(), self.tag(agent, first, second)
                self.assertEqual(both, self.agent(first, second)._policy_document())
                self.assertEqual(self.tag(agent, first), alone)

    def test_the_administrators_edits_outlast_adding_and_taking_off(self):
        agent = self.agent("sales")
        self.row(agent, PARTNER, "street").can_read = False
        self.row(agent, PARTNER, "email").mask = "redact"
        self.rule(agent, PARTNER).domain = "[('is_company', '=', True)]"
        field = self.env["ir.model.fields"]._get(ORDER, "origin")
        self.rule(agent, ORDER).field_rule_ids = [Command.create({"field_id": field.id})]
        agent.tool_rule_ids.filtered(lambda row: row.tool == "odoo_log_note").unlink()
        agent.max_amount = 700
        edited, wider = agent._policy_document(), self.tag(agent, "sales", "crm")
        self.assertEqual(wider["models"][PARTNER], edited["models"][PARTNER])
        self.assertEqual({"odoo_log_note", "odoo_pipeline"} & {*wider["tools"]}, {"odoo_pipeline"})
        self.assertEqual(self.tag(agent, "sales"), edited)
        bare = self.tag(agent)
        self.assertEqual((bare["tools"], bare["mode"]), ([], "read-only"))
        self.assertEqual(bare["models"].keys(), {PARTNER, ORDER})
        self.assertEqual(bare["models"][ORDER], {"search": False, "read": ["origin"]})
        self.assertNotIn("read", bare["models"][PARTNER])

    def test_what_the_agent_had_before_a_role_stays_after_it(self):
        rules = {PARTNER: {"read": ["name", "email"]}, "project.task": {"read": ["name"]}}
        agent = self.make_agent(exact=True, models=rules)
        before, tools = agent._policy_document()["models"], agent._tool_names()
        self.assertNotIn("email", self.tag(agent, "projects")["models"][PARTNER]["mask"])
        self.assertEqual((self.tag(agent)["models"], agent._tool_names()), (before, tools))

    def test_a_files_own_keys_add_to_its_roles_and_win_over_them(self):
        rules = {"project.task": {"read": ["color"]}, ORDER: {"mode": "read-only"}}
        own = {"models": rules, "limits": {"max_amount": 5}, "deny": {"fields": ["function"]}}
        document = self.agent("sales", "projects", **own)._policy_document()
        plain = self.agent("sales", "projects")._policy_document()
        self.assertEqual(document["tools"], plain["tools"])
        self.assertEqual(document["limits"], {**plain["limits"], "max_amount": 5})
        task = plain["models"]["project.task"]
        task["read"] = sorted([*task["read"], "color"])
        self.assertEqual(document["models"]["project.task"], task)
        self.assertEqual(document["models"][PARTNER]["write"], ["phone"])
        self.assertEqual(self.agent("sales", mode="read-only").mode, "read-only")
        with self.assertRaisesRegex(UserError, "line .*no role 'sale'. Did you mean 'sales'"):
            self.agent("sale")

    def test_an_export_keeps_the_edits_and_its_roles_can_be_changed_in_the_file(self):
        agent = self.agent("sales", "crm")
        self.row(agent, PARTNER, "street").unlink()
        exported = files.dump(agent)
        self.assertEqual(files.load(agent.browse(), exported.encode()).changes, {agent.name: []})
        section = yaml.safe_load(exported)["agents"][agent.name]
        other = self.make_agent(exact=True, **{**section, "roles": ["sales", "buyer"]})
        rules = other._policy_document()["models"]
        self.assertEqual(rules.keys() & {"crm.tag", "purchase.order"}, {"purchase.order"})
        self.assertNotIn("actions", rules[LEAD])
        self.assertNotIn("street", rules[PARTNER]["read"])

    def test_a_later_release_changes_no_agent_and_its_role_still_comes_off(self):
        agent, pack = self.agent("sales", "crm"), self.registry["agent.pack.crm"]
        before = agent._policy_document()
        self.patch(pack, "_presets", lambda _: {})
        agent.max_records = 50
        self.assertEqual(agent._policy_document(), before)
        self.assertEqual(self.tag(agent, "sales"), self.agent("sales")._policy_document())

    def test_a_slip_in_a_quantity_waits_for_a_person(self):
        key = self.agent("sales", "buyer")._issue_key()
        self.assertIn("order", self.call(key, "odoo_create_sale_order_draft", **self.draft(3)))
        slip = self.draft(10**9)
        self.assertIn("proposal", self.call(key, "odoo_create_sale_order_draft", **slip))
        slip = {**slip, "vendor_id": slip.pop("customer_id"), "idempotency_key": "rfq"}
        slip.pop("customer_id", None)
        self.assertIn("proposal", self.call(key, "odoo_create_rfq_draft", **slip))

    def test_a_read_only_rule_stops_drafts_and_leads(self):
        agent = self.agent("sales", "crm")
        key, lead = agent._issue_key(), {"name": "Lamps", "idempotency_key": "lead"}
        counts = [self.env[model].search_count([]) for model in (ORDER, LEAD)]
        for model in (ORDER, "sale.order.line"):
            self.rule(agent, model).mode = "read-only"
            self.refusal("policy_denied", key, "odoo_create_sale_order_draft", **self.draft())
            self.rule(agent, model).mode = "read-write"
        self.rule(agent, LEAD).mode = "read-only"
        self.refusal("policy_denied", key, "odoo_create_lead", **lead)
        self.assertEqual([self.env[model].search_count([]) for model in (ORDER, LEAD)], counts)
        self.rule(agent, LEAD).mode = "read-write"
        self.call(key, "odoo_create_lead", **lead)
        self.call(key, "odoo_create_sale_order_draft", **self.draft())

    def test_a_field_added_to_a_role_comes_with_its_tools(self):
        order = self.make_order(origin="Fair")
        self.env[LEAD].create({"name": "Quayside lamps", "city": "Bergen"})
        rules = {ORDER: ["origin"], "sale.order.line": ["sequence"], LEAD: ["city"]}
        rules = {model: {"read": names} for model, names in rules.items()}
        key = self.agent("sales", "crm", models=rules)._issue_key()
        got = self.call(key, "odoo_get_sale_order", order_id=order.id)["order"]
        self.assertEqual((got["origin"], got["lines"][0]["sequence"]), ("Fair", 10))
        [lead] = self.call(key, "odoo_search_lead", query="Quayside")["leads"]
        self.assertEqual(lead["city"], "Bergen")

    def test_a_total_needs_no_rule_and_opens_its_table_to_no_other_tool(self):
        agent = self.agent("receivables")
        key = agent._issue_key()
        owed = self.call(key, "odoo_receivables")["total"]
        (self.rule(agent, "account.move") | self.rule(agent, "account.move.line")).unlink()
        self.assertEqual(self.call(key, "odoo_receivables")["total"], owed)
        self.refusal("policy_denied", key, "odoo_search_invoice")
