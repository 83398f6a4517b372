"""Products as the lines of every document name them."""

from collections.abc import Mapping

from odoo import models
from odoo.addons.agent_gateway import api

from ..variants import PRODUCT, READS, SEARCHED, VARIANT, VARIANT_FIELD, variant_name

# Odoo writes these into a line's description.
_DESCRIBING = ("name", "default_code", VARIANT_FIELD)


class DocumentPack(models.AbstractModel):
    _inherit = "agent.document"

    def _product_reads(self) -> Mapping[str, api.Reads]:
        return READS

    def _product_names(self, call: api.Call, ids: set[int]) -> api.Names:
        scope = call.open_scope(PRODUCT)
        if scope is None or not ids:
            return {}
        scope = scope.with_archived()
        names = [name for name in ("name", VARIANT_FIELD) if name in scope.readable]
        stored = scope.stored([("id", "in", sorted(ids))], [*names, "active"])
        rows = scope.masked(stored, {name: name for name in names})
        call.remarks.archived.update((PRODUCT, row["id"]) for row in rows if "archived" in row)
        return {row["id"]: variant_name(row.get("name"), row.get(VARIANT_FIELD)) for row in rows}

    def _product_search(self, call: api.Call) -> api.Json:
        def rows(products: api.Records) -> list[api.Json]:
            names = self._product_names(call, set(products.ids))
            found = call.scope(PRODUCT).read(products, ["default_code"])
            return [{**row, "name": names.get(row["id"])} for row in found]

        return {"exact": SEARCHED[:3], "searched": SEARCHED, "rows": rows}

    def _described_products(self, call: api.Call, ids: set[int], names: api.Names) -> set[int]:
        products, variants = call.open_scope(PRODUCT), call.open_scope(VARIANT)
        if not products or not all(
            map(products.can_filter, (*_DESCRIBING, self._spec.products.text))
        ):
            return set()
        if not variants or not variants.shows("name") or call.written_domain(VARIANT):
            return set()
        return set(names)
