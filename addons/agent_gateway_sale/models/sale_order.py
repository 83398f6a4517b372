"""A draft says which agent made it."""

from odoo import fields, models


class SaleOrder(models.Model):
    _inherit = "sale.order"

    # A name and not a relation: salespeople may not read agents, and it outlives the agent.
    # It is only a label. Whose draft an order is follows from `create_uid`, which nobody can set.
    agent_name = fields.Char("Drafted by Agent", readonly=True, copy=False, index="btree_not_null")
