"""A draft says which agent made it."""

from odoo import fields, models


class PurchaseOrder(models.Model):
    _inherit = "purchase.order"

    # A name and not a relation: buyers may not read agents.
    agent_name = fields.Char("Drafted by Agent", readonly=True, copy=False, index="btree_not_null")
