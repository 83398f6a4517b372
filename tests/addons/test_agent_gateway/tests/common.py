from odoo import Command
from odoo.addons.agent_gateway.tests.common import GatewayCase

MANAGER = (
    "agent_gateway.group_approver",
    "base.group_partner_manager",
    "product.group_product_manager",
    "project.group_project_manager",
    "hr_holidays.group_hr_holidays_manager",
    "hr.group_hr_manager",
    "purchase.group_purchase_manager",
    "sales_team.group_sale_manager",
    "stock.group_stock_manager",
)


class BusinessCase(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.approver = cls.make_user(*MANAGER)
        cls.customer = cls.env["res.partner"].create(
            {
                "name": "Acme",
                "is_company": True,
                "phone": "+1 555 010 1111",
                "email": "a@example.com",
            }
        )
        cls.product = cls.env["product.product"].create({"name": "Chair", "list_price": 10})

    @classmethod
    def writer(cls, models, **policy):
        """A key that may read and write ``{model: [field]}``; a whole rule may stand for a list."""
        rules = {
            model: rule if isinstance(rule, dict) else {"read": rule, "write": rule}
            for model, rule in models.items()
        }
        return cls.make_key(mode="read-write", models=rules, **policy)

    @classmethod
    def unattended(cls, models, *groups, **policy):
        key = cls.writer(models, approval={"required": False}, **policy)
        if groups:
            cls.agent_of(key).extra_group_ids = [cls.env.ref(group).id for group in groups]
        return key

    @classmethod
    def make_invoice(cls, partner):
        line = Command.create({"product_id": cls.product.id, "price_unit": 100})
        values = {"move_type": "out_invoice", "partner_id": partner.id, "invoice_line_ids": [line]}
        invoice = cls.env["account.move"].create(values)
        invoice.action_post()
        return invoice

    def automate(self, model, code=None, *, name="House rule", action=None, **rule):
        """An automation that runs ``code``, or an action with these values."""
        self.env.flush_all()  # Pending computations would start it.
        model_id = self.env["ir.model"]._get_id(model)
        action = {
            "name": "Step",
            "model_id": model_id,
            **(action or {"state": "code", "code": code}),
        }
        made = self.env["base.automation"].create(
            {
                "name": name,
                "model_id": model_id,
                "trigger": "on_create_or_write",
                "action_server_ids": [Command.create({**action, "usage": "base_automation"})],
                **rule,
            }
        )
        self.addCleanup(made._unregister_hook)
        return made

    def commit(self, key, proposal):
        """Apply a proposal that must need no person."""
        self.assertFalse(proposal.approval_required, proposal.sudo().review)
        self.call(key, "erp_commit", proposal_id=proposal.id)
        self.assertEqual(proposal.state, "committed")

    def assert_waits(self, key, proposal, *shown):
        """The agent cannot apply it, and the approver's page has these texts."""
        self.refusal("approval_invalid", key, "erp_commit", proposal_id=proposal.id)
        self.assertEqual((proposal.state, proposal.approval_required), ("pending", True))
        for text in shown:
            self.assertIn(text, proposal.with_user(self.approver).review)

    @classmethod
    def make_order(cls, **values):
        line = Command.create({"product_id": cls.product.id, "product_uom_qty": 1})
        return cls.env["sale.order"].create(
            {"partner_id": cls.customer.id, "order_line": [line], **values}
        )

    def propose(self, key, records, **values):
        reply = self.call(
            key, "erp_propose_write", model=records._name, ids=records.ids, values=values
        )
        return self.env["agent.proposal"].browse(reply["proposal_id"])

    def apply(self, key, records, approver=None, **values):
        proposal = self.approve(self.propose(key, records, **values).id, approver or self.approver)
        self.assertEqual((proposal.state, proposal.failure), ("committed", False))
        return proposal

    def create(self, key, model, **values):
        request = {"model": model, "values": values, "idempotency_key": str(values)}
        return self.env["agent.proposal"].browse(
            self.call(key, "erp_propose_create", **request)["proposal_id"]
        )

    def refuse(self, code, key, records, **values):
        """A refused proposal's message. The records and the proposals must be as they were."""
        before = records.read(list(values)), self.env["agent.proposal"].search([])
        request = {"model": records._name, "ids": records.ids, "values": values}
        body = self.refusal(code, key, "erp_propose_write", **request)
        self.assertEqual(
            (records.read(list(values)), self.env["agent.proposal"].search([])), before
        )
        return body["message"]
