"""A pack of declarations alone keeps the contract, beside sales."""

from odoo import Command
from odoo.addons.agent_gateway.kernel.approval import stored
from odoo.addons.agent_gateway.kernel.executor.plan import Plan
from odoo.addons.agent_gateway.kernel.policy import files
from odoo.addons.agent_gateway.tests import contract

from .common import BusinessCase

CREATE = "test_create_rfq"


class TestKit(contract.WritingContract, BusinessCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        offer = {"partner_id": cls.customer.id, "product_tmpl_id": cls.product.product_tmpl_id.id}
        offer = cls.env["product.supplierinfo"].create({**offer, "price": 4})
        line = Command.create({"product_id": cls.product.id})
        orders = cls.env["purchase.order"].create(
            [{"partner_id": cls.customer.id, "order_line": [line]} for _ in range(9)]
        )
        orders[-1].partner_ref = "V-CONTRACT"
        cls.fixture = contract.WritingFixture(
            pack="agent.pack.test_rfq",
            policy={"limits": {"max_quantity": 1, "rfq": {"max_quantity": 50}}},
            calls={
                "test_search_rfq": lambda size: {"vendor_id": cls.customer.id, "limit": size},
                "test_get_rfq": lambda _size: {"order_id": orders[-1].id},
                CREATE: lambda size: cls.request(size),
            },
            record=orders[-1],
            secret="partner_ref",
            groups=("purchase.group_purchase_manager",),
            proposal=(CREATE, cls.request(51)),
            outdate=lambda: offer.write({"price": 5}),
            confirm=lambda order: order.button_confirm(),
        )

    @classmethod
    def request(cls, quantity):
        line = {"product_id": cls.product.id, "quantity": quantity}
        return {"vendor_id": cls.customer.id, "lines": [line]}

    def test_each_pack_has_its_own_limits_and_they_survive_an_export(self):
        key = self.pack_key()
        order = self.call(key, CREATE, **self.request(50), idempotency_key="a")["order"]
        self.assertEqual((order["vendor"]["name"], order["amount_untaxed"]), ("Acme", 200))
        beyond = self.call(key, CREATE, **self.request(51), idempotency_key="b")["proposal"]
        self.assertEqual(beyond["beyond_limits"], ["max_quantity"])
        self.assertEqual(self.approve(beyond["proposal_id"], self.approver).state, "committed")
        agent = self.agent_of(key)
        report = files.load(agent.browse(), files.dump(agent).encode())
        self.assertEqual((report.changes[agent.name], agent.rfq_max_quantity), ([], 50))
        self.assertEqual(agent.max_quantity, 1)

    def test_a_direct_draft_passes_the_guards_of_a_proposal(self):
        orders = type(self.fixture.record)
        create, key = orders.create, self.pack_key()

        def with_a_payment_term(records, values):
            records.env["account.payment.term"].sudo().create({"name": "On the side"})
            return create(records, values)

        self.patch(orders, "create", with_a_payment_term)
        before = self.counts()
        self.refusal("policy_denied", key, CREATE, **self.request(1), idempotency_key="c")
        self.assertEqual(self.counts(), before)
        self.assertFalse(self.env["account.payment.term"].search([("name", "=", "On the side")]))


class TestSteps(BusinessCase):
    """A plan of several steps, filed as a pack's tool would."""

    def setUp(self):
        super().setUp()
        self.lead = self.env["crm.lead"].create({"name": "Desks"})
        rules = {"res.partner": ["function"], "crm.lead": ["name"]}
        self.key = self.writer(rules)
        steps = [
            {"op": "write", "model": r._name, "ids": r.ids, "values": values}
            for r, values in ((self.customer, {"function": "HQ"}), (self.lead, {"name": "Chairs"}))
        ]

        def propose(pack, call, **_arguments):
            filed = pack.env["agent.proposal"]._propose(
                call, "changes", "res.partner", {"steps": steps}
            )
            return {"proposal_id": filed.id}

        self.patch(self.registry["agent.pack.proposals"], "_propose_write", propose)
        self.proposal = self.propose(self.key, self.customer, function="-")

    def test_steps_on_two_models_are_applied_and_undone_together(self):
        plan = stored.plan_of(self.proposal)
        self.assertEqual([entry["model"] for entry in plan.diff], ["res.partner", "crm.lead"])
        self.assertEqual(Plan.read("res.partner", plan.stored("res.partner")), plan)
        self.approve(self.proposal.id, self.approver)
        self.assertEqual((self.customer.function, self.lead.name), ("HQ", "Chairs"))
        with self.signed_in(self.approver) as env:
            undo = self.proposal.with_env(env).action_undo()["res_id"]
        self.approve(undo, self.approver)
        self.assertEqual((self.customer.function, self.lead.name), (False, "Desks"))

    def test_one_stale_step_keeps_the_others_from_being_written(self):
        self.lead.name = "Lamps"
        self.assertEqual(self.approve(self.proposal.id, self.approver).state, "stale")
        self.assertFalse(self.customer.function)
