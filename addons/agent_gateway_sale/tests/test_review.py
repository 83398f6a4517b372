"""A proposed quotation on the approver's page, and what follows the approval."""

from unittest.mock import patch

from odoo.addons.agent_gateway.tools.documents import drafting

from .common import ADD, CREATE, PREVIEW, SalesCase, lines


class TestQuotationReview(SalesCase):
    def proposed(self, tool, request):
        return self.env["agent.proposal"].browse(
            self.call(self.key, tool, **request)["proposal"]["proposal_id"]
        )

    def page(self, proposal):
        with self.signed_in(self.seller) as env:
            return str(proposal.with_env(env).review)

    def test_the_approver_is_warned_of_the_duplicate_as_the_agent_was(self):
        proposal = self.proposed(CREATE, self.request((self.chair, 1, 25), client_order_ref="PO-7"))
        self.assertNotIn("o_agent_cautions", self.page(proposal))
        first = self.draft(client_order_ref="PO-7")
        self.assertRegex(self.page(proposal), f"(?s)o_agent_cautions.*{first.name}")

    def test_the_approved_quotation_is_linked_shows_its_discount_and_leads_to_the_agents_call(self):
        proposal = self.approve(
            self.proposed(CREATE, self.request((self.chair, 1, 25))).id, self.seller
        )
        order = self.env["sale.order"].browse(int(proposal.written))
        self.assertRegex(
            self.page(proposal), f"(?s)o_agent_made.*sale.order/{order.id}.*{order.name}"
        )
        self.assertEqual(order.activity_ids.user_id, order.user_id or self.seller)
        self.assertTrue(order.agent_shows_discount)
        self.entries(self.agent_of(self.key))
        audit = self.env["agent.audit"]
        self.assertIn(
            CREATE,
            audit.search(audit._action_for_record(order._name, order.id)["domain"]).mapped("tool"),
        )

    def test_two_approved_lines_for_one_draft_are_both_added(self):
        order = self.draft()
        both = [self.proposed(ADD, self.addition(order, self.chair, n, 25)) for n in (2, 3)]
        states = [self.approve(one.id, self.seller).state for one in reversed(both)]
        self.assertEqual(states, ["committed", "committed"])
        self.assertEqual(sorted(order.order_line.mapped("product_uom_qty")), [1, 2, 3])

    def test_a_products_form_shows_the_reads_of_its_variants(self):
        self.call(self.key, "odoo_search_product", query=self.chair.name)
        audit, template = self.env["agent.audit"], self.chair.product_tmpl_id
        found = audit.search(audit._action_for_record(template._name, template.id)["domain"])
        self.assertEqual(found.mapped("tool"), ["odoo_search_product"])

    def test_a_preview_does_not_run_once_the_rows_are_spent(self):
        key = self.sales_key(quota={"rows_per_day": 1})
        self.preview(key=key)
        with patch.object(drafting, "unsaved") as priced:
            self.refusal(
                "quota_exceeded",
                key,
                PREVIEW,
                customer_id=self.wombat.id,
                lines=lines((self.chair, 1)),
            )
        priced.assert_not_called()
