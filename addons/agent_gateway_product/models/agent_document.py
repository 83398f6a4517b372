"""Products as the lines of every document name them."""

from odoo import models
from odoo.addons.agent_gateway import api

from ..variants import PRODUCT, VARIANT, VARIANT_FIELD

# Odoo writes these into a line's description.
_DESCRIBING = ("name", "default_code", VARIANT_FIELD)


class DocumentPack(models.AbstractModel):
    _name = "agent.document"
    _inherit = ["agent.document", "agent.products"]

    def _described_products(self, call: api.Call, ids: set[int], names: api.Names) -> set[int]:
        products, variants = call.open_scope(PRODUCT), call.open_scope(VARIANT)
        if not products or not all(
            map(products.can_filter, (*_DESCRIBING, self._spec.products.text))
        ):
            return set()
        if not variants or not variants.shows("name") or call.written_domain(VARIANT):
            return set()
        return set(names)
