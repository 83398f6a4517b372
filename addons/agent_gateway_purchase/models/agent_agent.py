"""The limits of an agent's requests for quotation."""

from odoo import fields, models


class Agent(models.Model):
    _inherit = "agent.agent"

    purchase_max_amount = fields.Float(
        "Untaxed Amount of a Request", help="In the company's currency. 0 sets no limit."
    )
    purchase_max_quantity = fields.Float(
        "Quantity in a Request", help="Of one product, in its own unit. 0 sets no limit."
    )
    purchase_propose_prices = fields.Boolean(
        "Propose Vendors' Prices",
        help="Quoted prices, and changes to sent requests. A person approves.",
    )
