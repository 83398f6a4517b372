"""The presets, alone and together, and policies that work when they have been imported."""

import json

import yaml
from odoo import Command
from odoo.addons.agent_gateway.admin import access_check
from odoo.addons.agent_gateway.kernel import compat
from odoo.addons.agent_gateway.kernel.policy import files
from odoo.exceptions import UserError
from odoo.tests import tagged

from .common import BusinessCase

ROLES = {
    "sales": ("sales_team.group_sale_salesman", "base.group_partner_manager"),
    "analyst": ("sales_team.group_sale_salesman",),
    "steward": ("base.group_user", "base.group_partner_manager"),
    "buyer": ("purchase.group_purchase_manager", "stock.group_stock_manager"),
    "receivables": ("account.group_account_invoice",),
    "warehouse": ("stock.group_stock_user",),
    "crm": ("sales_team.group_sale_salesman",),
    "projects": ("project.group_project_user",),
    "finance": ("account.group_account_manager", "stock.group_stock_manager"),
    "employee": ("base.group_user",),
}
FIVE = ("sales", "buyer", "receivables", "warehouse", "crm")


@tagged("slow")
class TestRoles(BusinessCase):
    def size(self, key):
        tools = self.tools(key).values()
        seen = [{n: tool[n] for n in ("name", "description", "inputSchema")} for tool in tools]
        return len(json.dumps(seen).encode())

    def test_each_role_works_for_its_people_with_no_group_and_is_described_in_14_kb(self):
        self.assertEqual({name for name, _ in self.env["agent.preset"]._choices()}, set(ROLES))
        for role, groups in ROLES.items():
            with self.subTest(role):
                operator = self.make_user(*groups)
                operator.action_create_employee()
                agent = self.agent_of(key := self.role_key(role, operator=operator))
                found = [
                    f for f in access_check.findings(agent) if f.kind in access_check.NEED_ACTION
                ]
                self.assertEqual(
                    (found, agent.user_id.share, agent.extra_group_ids.ids), ([], True, [])
                )
                [partner] = self.call(key, "odoo_search_partner", email="a@example.com")["partners"]
                self.assertEqual(partner["email"], "***@example.com")
                self.assertLessEqual(self.size(key), 14_000)

    def test_five_roles_take_25_kb_and_one_call_gives_the_whole_order_or_customer(self):
        key = self.role_key(*FIVE)
        self.assertLessEqual(self.size(key), 25_000)
        self.product.write({"is_storable": True, "invoice_policy": "order"})
        order = self.make_order()
        order.action_confirm()
        order._create_invoices().action_post()
        line = Command.create({"product_id": self.product.id})
        purchase = self.env["purchase.order"].create(
            {"partner_id": self.customer.id, "order_line": [line]}
        )
        purchase.button_confirm()
        for tool, document in (
            ("odoo_get_sale_order", order),
            ("odoo_get_purchase_order", purchase),
        ):
            reply = self.call(key, tool, number=document.name)
            self.assertEqual([row["id"] for row in reply["transfers"]], document.picking_ids.ids)
            self.assertEqual([row["id"] for row in reply["invoices"]], document.invoice_ids.ids)
        whole = self.call(key, "odoo_get_partner", name="Acme")
        self.assertEqual((whole["balance"]["due"], whole["omitted"]), (order.amount_total, []))
        self.assertEqual([len(whole[n]) for n in ("orders", "purchases", "transfers")], [1, 1, 2])
        alone = self.call(self.role_key("sales"), "odoo_get_sale_order", order_id=order.id)
        self.assertEqual(alone["omitted"], [])

    def test_the_summary_has_quantities_in_the_products_unit_and_the_last_order(self):
        dozen, unit = self.env.ref("uom.product_uom_dozen"), "product_uom" + "_id" * compat.ODOO_19
        for day, values in (("05", {}), ("09", {unit: dozen.id})):
            line = {"product_id": self.product.id, "product_uom_qty": 2, **values}
            order = self.make_order(order_line=[Command.create(line)])
            order.action_confirm()
            order.date_order = f"2021-03-{day} 12:00:00"
        request = {"customer": "Acme", "group_by": ["customer", "product"]}
        [group] = self.call(self.role_key("analyst"), "odoo_sales_summary", **request)["groups"]
        self.assertEqual(
            (group["quantity"], group["unit"], group["last_order"]), (26, "Units", "2021-03-09")
        )

    def test_the_projects_role_creates_moves_and_finishes_a_task_and_sees_no_private_one(self):
        stages = [Command.create({"name": name}) for name in ("Plan", "Build")]
        project = self.env["project.project"].create({"name": "Fit-out", "type_ids": stages})
        self.env["project.task"].create({"name": "Paint my shed"})
        key = self.role_key("projects")
        self.approve(
            self.create(key, "project.task", name="Paint", project_id=project.id).id, self.approver
        )
        task = {"model": "project.task", "id": project.task_ids.id}
        for action, arguments in (("move", {"stage": "build"}), ("done", {})):
            reply = self.call(key, "erp_propose_action", **task, action=action, arguments=arguments)
            self.approve(reply["proposal_id"], self.approver)
        self.apply(key, project.tasks, name="Paint the hall", user_ids=self.approver.ids)
        named = [["name", "=like", "Paint%"]]
        [row] = self.call(key, "erp_search_read", model="project.task", domain=named)["records"]
        self.assertEqual((row["stage_id"]["name"], row["state"]), ("Build", "1_done"))

    def test_a_stages_mail_or_sms_is_shown_to_the_approver_and_needs_no_group(self):
        model = self.env["ir.model"]._get_id("project.task")
        sms = self.env["sms.template"].create({"name": "News", "model_id": model, "body": "Begun"})
        mail = self.env.ref("project.mail_template_data_project_task")
        rules = {"project.task": {"create": ["name", "project_id", "partner_id"]}}
        key = self.unattended({**rules, "project.project": ["name"], "res.partner": ["name"]})
        for sends in ({"sms_template_id": sms.id}, {"mail_template_id": mail.id}):
            stage = Command.create({"name": "New", **sends})
            project = self.env["project.project"].create({"name": "Fit-out", "type_ids": [stage]})
            values = {"name": "Paint", "project_id": project.id, "partner_id": self.customer.id}
            proposal = self.create(key, "project.task", **values)
            self.assert_waits(key, proposal, "Outside the company")
            self.assertEqual(self.approve(proposal.id, self.approver).state, "committed")

    def test_the_steward_adds_a_company_with_its_people_in_one_approval(self):
        new = {"op": "create", "model": "res.partner"}
        changes = [
            {**new, "ref": "firm", "values": {"name": "Northwind", "is_company": True}},
            {**new, "values": {"name": "Jo Park", "parent_id": {"ref": "firm"}}},
        ]
        key = self.role_key("steward")
        reply = self.call(key, "erp_propose_changes", changes=changes, idempotency_key="a")
        self.approve(reply["proposal_id"], self.approver)
        jo = self.env["res.partner"].search([("name", "=", "Jo Park")])
        self.assertEqual(jo.parent_id.name, "Northwind")

    def test_the_wizard_adds_roles_up(self):
        values = {"preset": "sales", "role_ids": [Command.create({"preset": "crm"})]}
        wizard = self.env["agent.connect"].with_user(self.env.ref("base.user_admin")).create(values)
        tools = self.tools(wizard.action_connect()["context"]["default_key"])
        self.assertLessEqual({"odoo_pipeline", "odoo_sales_summary"}, set(tools))
        self.assertEqual(wizard.name, "sales")


class TestImports(BusinessCase):
    def load(self, **policy):
        data = yaml.safe_dump({"agents": {"tried": policy}}).encode()
        report = files.load(self.env["agent.agent"], data)
        return self.env["agent.agent"]._named("tried"), report.to_fix

    def test_what_odoo_reads_to_compute_a_field_is_borrowed_and_never_reaches_the_agent(self):
        rules = {
            "stock.warehouse.orderpoint": {
                "read": ["product_id", "qty_forecast", "rule_ids", "route_id"]
            },
            "res.partner": {"read": ["name", "property_product_pricelist"]},
        }
        agent, left = self.load(models=rules)
        key, supports = agent._issue_key(), ("stock.move", "product.pricelist.item")
        self.assertEqual(left, [])
        for model in rules:
            self.assertTrue(self.call(key, "erp_search_read", model=model)["records"])
        for model in supports:
            self.refusal("policy_denied", key, "erp_search_read", model=model)
        self.load(models={"res.country": {"read": ["name"]}})
        self.assertFalse(
            any(self.env[m].with_user(agent.user_id).has_access("read") for m in supports)
        )

    def test_following_the_fix_for_a_restricted_field_loses_no_record(self):
        self.make_order()
        rules = {"crm.lead": {"read": ["name"]}, "res.partner": {"read": ["sale_order_count"]}}
        agent, [fix] = self.load(models=rules)
        key, group = agent._issue_key(), "sales_team.group_sale_salesman_all_leads"
        leads = self.call(key, "erp_search_read", model="crm.lead")["total"]
        self.assertRegex(fix, f"res.partner.sale_order_count: .*{group}.*internal user")
        self.assertEqual(self.load(models=rules, groups=[group])[1], [])
        self.assertEqual(self.call(key, "erp_search_read", model="crm.lead")["total"], leads)
        own = [["id", "=", self.customer.id]]
        [row] = self.call(key, "erp_search_read", model="res.partner", domain=own)["records"]
        self.assertEqual(row["sale_order_count"], 1)

    def test_a_group_that_hides_records_is_named_to_the_admin_and_the_agent(self):
        policy = {
            "models": {"crm.lead": {"read": ["name"]}},
            "groups": ["sales_team.group_sale_salesman"],
        }
        agent, [fix] = self.load(**policy)
        self.assertIn("crm.lead: An Extra Group's record rules hide records", fix)
        self.assertIn(
            "groups allow",
            self.call(agent._issue_key(), "erp_search_read", model="crm.lead")["view"],
        )
        kinds = [finding.kind for finding in access_check.findings(agent)]
        self.assertEqual((kinds[0], kinds[-1]), ("narrowed", "excess"))

    def test_groups_round_trip_stay_when_absent_and_come_off_cleanly(self):
        own = self.env["res.groups"].create({"name": "Made in the form"})
        names = sorted(["stock.group_stock_user", own.name])
        agent, _ = self.load(groups=[name.upper() for name in names])
        self.assertEqual(yaml.safe_load(files.dump(agent))["agents"]["tried"]["groups"], names)
        self.assertEqual(
            files.load(agent.browse(), files.dump(agent).encode()).changes, {"tried": []}
        )
        self.load()
        self.assertFalse(agent.user_id.share)
        agent.invalidate_recordset()
        agent.extra_group_ids -= self.env.ref("stock.group_stock_user")
        self.assertTrue(agent.user_id.share)
        self.load(groups=[])
        self.assertEqual(agent.user_id[compat.ALL_USER_GROUPS], agent.group_id)
        for name, message in (
            ("base.group_system", "as no agent may"),
            ("stock.group_stock_usr", "Did you mean"),
        ):
            with self.assertRaisesRegex(UserError, message):
                self.load(groups=[name])
        self.assertEqual(agent.user_id[compat.ALL_USER_GROUPS], agent.group_id)

    def test_what_the_operator_lacks_is_named(self):
        agent = self.agent_of(self.role_key("buyer", operator=self.make_user("base.group_user")))
        self.assertIn(
            "odoo_create_rfq_draft", [f.subject for f in access_check.needing_action(agent)]
        )
