import yaml
from odoo.addons.agent_gateway.kernel.policy import files
from odoo.exceptions import AccessError, UserError

from .common import ADD, APPROVER, CREATE, OWN_ORDERS, SalesCase

LIMITS = {"max_discount": 10, "max_amount": 1000, "max_quantity": 20}
FOLLOW_UP = ["erp_commit", "erp_proposal_status", "erp_describe"]


class TestLimits(SalesCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.limited = cls.sales_key(FOLLOW_UP, limits=LIMITS, approval={"required": False})

    def propose(self, tool, request, key=None):
        before = self.stored()
        reply = self.call(key or self.limited, tool, **request)
        self.assertNotIn("order", reply)
        self.assertEqual(self.stored(), before)
        return reply["proposal"]

    def test_a_draft_at_the_limits_is_created(self):
        self.assertEqual(self.draft((self.chair, 12.5), key=self.limited).amount_untaxed, 1000)
        order = self.draft((self.shop.lamp, 20, 10), key=self.limited)
        self.assertEqual(order.order_line.discount, 10)

    def test_each_limit_turns_a_draft_into_a_proposal(self):
        fitting = self.shop.fitting
        for limit, *wanted in (
            ("max_discount", (self.chair, 1, 10.5)),
            ("max_amount", (self.chair, 13)),
            ("max_quantity", (fitting, 11), (fitting, 10)),
        ):
            proposal = self.propose(CREATE, self.request(*wanted))
            self.assertEqual(proposal["beyond_limits"], [limit])

    def test_without_a_limit_in_the_policy_any_discount_needs_a_person(self):
        self.propose(CREATE, self.request((self.chair, 1, 1)), self.key)

    def test_the_amount_limit_is_in_the_companys_currency(self):
        numbat = self.shop.numbat
        order = self.draft((self.chair, 10), key=self.limited, customer=numbat)
        self.assertEqual((order.amount_untaxed, order.currency_id.name), (500, "EUR"))
        self.propose(CREATE, self.request((self.chair, 11), customer=numbat))

    def test_only_a_persons_approval_creates_the_draft_and_only_once(self):
        self.wombat.user_id = self.seller
        request = self.request((self.chair, 10, 95), note="Old friend")
        proposal = self.propose(CREATE, request)
        changes = proposal["diff"][0]["changes"]
        self.assertEqual(changes["lines"]["to"][0]["price_subtotal"], 40)
        self.assertEqual((changes["amount_total"]["to"], proposal["currency"]), (48.4, "USD"))
        ids = {"proposal_id": proposal["proposal_id"]}
        self.refuse("approval_invalid", "erp_commit", ids, self.limited)

        self.assertEqual(self.approve(proposal["proposal_id"], self.seller).state, "committed")

        written = self.call(self.limited, "erp_commit", **ids)["written"]
        replayed = self.call(self.limited, CREATE, **request)["proposal"]
        [order] = self.wombat.sale_order_ids
        self.assertEqual((written, replayed["written"]), (order.ids, order.ids))
        self.assertEqual((order.state, order.amount_total), ("draft", 48.4))
        self.assertEqual(order.activity_ids.user_id, self.seller)
        self.assertEqual(order.create_uid, self.agent_of(self.limited).user_id)

    def test_the_review_shows_priced_lines_and_totals_to_those_who_may_read_orders(self):
        request = self.request((self.chair, 10, 95), note="<b>urgent</b>")
        proposal = self.env["agent.proposal"].browse(self.propose(CREATE, request)["proposal_id"])
        review = proposal.with_user(self.seller).review
        for text in (
            "Wombat Works",
            "Quokka Chair",
            "80.00",
            "95%",
            "48.40",
            "10%",
            "&lt;b&gt;urg",
        ):
            self.assertIn(text, review)
        outsiders = proposal.with_user(self.make_user(APPROVER)).review
        self.assertNotRegex(outsiders, "Wombat|Quokka|48.40")

    def test_a_proposal_is_stale_once_a_price_or_tax_has_moved(self):
        for record, values in ((self.chair, {"list_price": 101}), (self.shop.vat, {"amount": 22})):
            proposal = self.propose(CREATE, self.request((self.chair, 1, 50)))
            record.write(values)
            self.assertEqual(self.approve(proposal["proposal_id"], self.seller).state, "stale")
            self.assertFalse(self.wombat.sale_order_ids)

    def test_an_approver_needs_the_right_to_make_that_quotation(self):
        self.wombat.user_id = self.seller
        proposal = self.propose(CREATE, self.request((self.chair, 1, 50)))
        for user in (self.make_user(APPROVER), self.make_user(APPROVER, OWN_ORDERS)):
            with self.assertRaises(AccessError):
                self.approve(proposal["proposal_id"], user)
        self.assertFalse(self.wombat.sale_order_ids)

    def test_adding_lines_one_by_one_does_not_get_round_a_limit(self):
        order = self.draft((self.chair, 6), key=self.limited)
        self.call(self.limited, ADD, **self.addition(order, self.chair, 4))
        proposal = self.propose(ADD, self.addition(order))
        totals = proposal["diff"][0]["changes"]["amount_untaxed"]
        self.assertEqual(totals, {"from": 1000, "to": 1100})
        self.approve(proposal["proposal_id"], self.seller)
        self.assertEqual(order.amount_untaxed, 1100)

        order = self.draft((self.shop.fitting, 20), key=self.limited)
        proposal = self.propose(ADD, self.addition(order, self.shop.fitting, 1))
        self.assertEqual(proposal["beyond_limits"], ["max_quantity"])

    def test_a_proposed_line_is_not_added_to_an_order_that_changed_or_was_confirmed(self):
        for state, change in (
            ("stale", lambda order: order.order_line.write({"product_uom_qty": 2})),
            ("failed", lambda order: order.action_confirm()),
        ):
            order = self.draft(key=self.limited)
            proposal = self.propose(ADD, self.addition(order, self.chair, 1, 50))
            change(order)
            self.assertEqual(self.approve(proposal["proposal_id"], self.seller).state, state)
            self.assertEqual(len(order.order_line), 1)

    def test_the_generic_tools_need_a_person_for_lines_and_pricelists_even_without_approval(self):
        key = self.make_key(
            mode="read-write",
            approval={"required": False},
            models={
                "sale.order.line": {"read": ["product_uom_qty"], "write": ["product_uom_qty"]},
                "sale.order": {"read": ["origin"], "write": ["origin", "date_order"]},
            },
        )
        order = self.draft()
        for record, values, needed in (
            (order.order_line, {"product_uom_qty": 5000}, True),
            (order, {"date_order": "2020-01-01T10:00:00"}, True),
            (order, {"origin": "Fair"}, False),
        ):
            request = {"model": record._name, "ids": record.ids, "values": values}
            proposal = self.call(key, "erp_propose_write", **request)
            self.assertEqual(proposal["approval_required"], needed)
            if needed:
                self.refusal(
                    "approval_invalid", key, "erp_commit", proposal_id=proposal["proposal_id"]
                )
        self.assertEqual(order.order_line.product_uom_qty, 1)
        self.assertNotEqual(order.date_order.year, 2020)

    def test_limits_are_described_and_survive_export_and_import(self):
        self.assertLessEqual(
            LIMITS.items(), self.call(self.limited, "erp_describe")["limits"].items()
        )
        agent = self.agent_of(self.limited)
        revision, exported = agent.revision, files.dump(agent)
        self.assertEqual(yaml.safe_load(exported)["agents"][agent.name]["limits"], LIMITS)
        files.load(self.env["agent.agent"], exported.encode())
        self.assertEqual(agent.revision, revision)

    def test_a_limit_out_of_range_is_refused_in_a_file_and_in_the_form(self):
        for limits in ({"max_discount": 101}, {"max_amount": 0}, {"max_quantity": -1}):
            with self.assertRaisesRegex(UserError, next(iter(limits))):
                self.make_agent(limits=limits)
        with self.assertRaisesRegex(UserError, "max_amount"):
            self.agent_of(self.key).max_amount = -1
