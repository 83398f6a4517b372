"""A second kind of document, to show that the kit knows nothing of sales."""

from odoo import fields, models
from odoo.addons.agent_gateway import api

_STATES = ["draft", "sent", "to approve", "purchase", "cancel"]


class Agent(models.Model):
    _inherit = "agent.agent"

    rfq_max_amount = fields.Float()
    rfq_max_quantity = fields.Float()


class Rfq(models.AbstractModel):
    _name = "agent.pack.test_rfq"
    _inherit = ["agent.document"]
    _description = "Test Pack: Requests for Quotation"

    _spec = api.Document(
        model="purchase.order",
        noun="test request",
        party=api.Party("partner_id", "vendor"),
        owner=api.Party("user_id", "buyer"),
        reference="partner_ref",
        lines=api.Lines(
            model="purchase.order.line",
            quantity="product_qty",
            unit="product_uom_id" if api.ODOO_19 else "product_uom",
        ),
        products=api.Products(
            domain=[("purchase_ok", "=", True)],
            adjective="purchasable",
            text="description_purchase",
        ),
        states={"any": _STATES},
        limits=api.Limits("rfq", ("max_amount", "max_quantity")),
        search=api.Named("test_search_rfq", "Find requests for quotation."),
        get=api.Named("test_get_rfq", "One request for quotation."),
        draft=api.Named("test_create_rfq", "Draft a request for quotation."),
    )

    def _wording(self):
        return api.Wording(name="RFQ", new_for="To", beyond_limits="RFQ", line_beyond_limits="Line")
