"""A line keeps the customer's own code, from which later orders find the product."""

from odoo import fields, models


class SaleOrderLine(models.Model):
    _inherit = "sale.order.line"

    agent_customer_code = fields.Char(
        "Customer's Code",
        index="btree_not_null",
        help="Once the order is confirmed, an agent takes this code to mean this product.",
    )
