"""A draft says which agent made it."""

from odoo import api, fields, models


class SaleOrder(models.Model):
    _inherit = "sale.order"

    # A name and not a relation: salespeople may not read agents, and it outlives the agent.
    # It is only a label. Whose draft an order is follows from `create_uid`, which nobody can set.
    agent_name = fields.Char("Drafted by Agent", readonly=True, copy=False, index="btree_not_null")
    agent_shows_discount = fields.Boolean("Has a Discount", compute="_compute_agent_shows_discount")

    @api.depends("order_line.discount")
    def _compute_agent_shows_discount(self) -> None:
        for order in self:
            order.agent_shows_discount = any(order.order_line.mapped("discount"))
