"""An agent that buys also finds the products that are not for sale."""

from odoo import models
from odoo.addons.agent_gateway import api

from ..rfq import SPEC


class Products(models.AbstractModel):
    _inherit = "agent.pack.product"

    def _offered(self, call: api.Call) -> api.Domain:
        if {"odoo_vendor_prices", *SPEC.pricing_tools}.isdisjoint(call.policy.tools):
            return super()._offered(call)
        return ["|", *SPEC.products.domain, *super()._offered(call)]
