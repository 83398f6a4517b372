"""A dry run leaves nothing, and automations cannot bend an approved change."""

from odoo import Command
from odoo.addons.agent_gateway.kernel.approval import stored

from .common import BusinessCase

LEFTOVERS = ("mail.mail", "mail.message", "mail.notification", "sale.order")


class TestDryRun(BusinessCase):
    def automate(self, model, code):
        self.env.flush_all()  # Pending computations would start the automation.
        model_id = self.env["ir.model"]._get_id(model)
        action = {"name": "Step", "state": "code", "code": code, "model_id": model_id}
        rule = self.env["base.automation"].create(
            {
                "name": "House rule",
                "model_id": model_id,
                "trigger": "on_create_or_write",
                "action_server_ids": [Command.create({**action, "usage": "base_automation"})],
            }
        )
        self.addCleanup(rule._unregister_hook)

    def test_a_proposed_order_uses_no_number_and_leaves_no_row(self):
        rules = {
            "sale.order": {"create": ["partner_id", "user_id"]},
            "res.partner": {"read": ["name"]},
        }
        key = self.writer(rules)
        number = int(self.make_order().name[1:])
        self.cr.flush()
        before = [self.env[model].search_count([]) for model in LEFTOVERS]
        proposal = self.create(
            key, "sale.order", partner_id=self.customer.id, user_id=self.approver.id
        )
        self.assertEqual([self.env[model].search_count([]) for model in LEFTOVERS], before)
        self.approve(proposal.id, self.approver)
        self.assertEqual((proposal.state, proposal.failure), ("committed", False))
        self.assertEqual(
            int(self.env["sale.order"].browse(stored.written(proposal)).name[1:]), number + 1
        )

    def test_an_automation_is_named_by_the_dry_run_and_run_by_the_commit(self):
        self.automate("res.partner", "record.write({'ref': 'automated'})")
        proposal = self.propose(
            self.writer({"res.partner": ["function"]}), self.customer, function="HQ"
        )
        self.assertIn("House rule: ", proposal.with_user(self.approver).review)
        self.assertFalse(self.customer.ref)
        self.approve(proposal.id, self.approver)
        self.assertEqual((self.customer.function, self.customer.ref), ("HQ", "automated"))

    def test_an_automation_that_alters_the_approved_value_rolls_it_all_back(self):
        self.automate("res.partner", "record.write({'function': 'Other', 'ref': 'automated'})")
        proposal = self.propose(
            self.writer({"res.partner": ["function"]}), self.customer, function="HQ"
        )
        self.approve(proposal.id, self.approver)
        self.assertEqual(
            (proposal.state, self.customer.function, self.customer.ref), ("failed", False, False)
        )
        self.assertIn("another function than the approved one", proposal.failure)

    def test_an_automation_that_confirms_the_order_rolls_it_all_back(self):
        order = self.make_order()
        self.automate(
            "sale.order", "record.sudo().filtered(lambda o: o.state == 'draft').action_confirm()"
        )
        proposal = self.propose(
            self.writer({"sale.order": ["client_order_ref"]}), order, client_order_ref="X"
        )
        self.approve(proposal.id, self.approver)
        self.assertEqual(
            (proposal.state, order.state, order.client_order_ref), ("failed", "draft", False)
        )
        self.assertIn("would also confirm", proposal.failure)
        self.assertFalse(order.picking_ids)

    def test_a_value_cached_during_a_dry_run_does_not_outlive_it(self):
        parameters, partners = self.env["ir.config_parameter"], type(self.customer)

        def cache_something(partner, values):
            partner.env["ir.config_parameter"].sudo().set_param("test.dry", "rolled back")
            partner.env["ir.config_parameter"].sudo().get_param("test.dry")

        key = self.writer({"res.partner": ["function"]})
        self.patch(partners, "_fields_sync", cache_something)
        self.propose(key, self.customer, function="HQ")
        self.assertFalse(parameters.get_param("test.dry"))

    def test_the_queries_of_a_proposal_grow_no_faster_than_its_records(self):
        partners = self.env["res.partner"].create([{"name": f"P{n}"} for n in range(100)])
        key = self.writer({"res.partner": ["function"]})
        counts = [
            self.count_queries(
                key,
                "erp_propose_write",
                model="res.partner",
                ids=partners[:n].ids,
                values={"function": "x"},
            )
            for n in (10, 100)
        ]
        self.assertLess(counts[1], 10 * counts[0])
