"""A dry run leaves nothing."""

from odoo.addons.agent_gateway.kernel.approval import stored

from .common import BusinessCase

LEFTOVERS = ("mail.mail", "mail.message", "mail.notification", "sale.order")


class TestDryRun(BusinessCase):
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
