"""The limits of an agent's quotations."""

from odoo import fields, models


class Agent(models.Model):
    _inherit = "agent.agent"

    max_discount = fields.Float(
        "Discount (%)", help="The most on one line. A pricelist's own discount does not count."
    )
    max_amount = fields.Float(
        "Untaxed Amount", help="Of one order, in the company's currency. 0 sets no limit."
    )
    max_quantity = fields.Float("Quantity", help="Of one product in one order. 0 sets no limit.")
    propose_prices = fields.Boolean(
        "Propose Prices", help="Agreed prices, and changes to sent quotations. A person approves."
    )
