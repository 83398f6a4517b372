"""Products as every pack names and finds them. A pack that shows any inherits this."""

from collections.abc import Callable, Mapping, Sequence

from odoo import models
from odoo.addons.agent_gateway import api

from ..variants import NAMING, PRODUCT, SEARCHED, VARIANT_FIELD, variant_name


class Products(models.AbstractModel):
    _name = "agent.products"
    _description = "Agent Product Names"

    def _product_reads(self) -> Mapping[str, api.Reads]:
        return NAMING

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

    def _product_aliases(
        self, call: api.Call, party: Callable[[], int | None]
    ) -> Callable[[str], list[int]] | None:
        """Finds products by what a document's party calls them, where a pack knows that."""
        return None

    def _the_product(
        self, call: api.Call, given: api.Json, domain: Sequence[object] = (), noun: str = "product"
    ) -> int:
        """The one that the arguments ``product_id`` or ``product`` name."""
        scope, how = call.scope(PRODUCT), self._product_search(call)
        arguments = ("product_id", "product")
        found = api.choosing.the_one(
            scope, given, arguments, noun=noun, usable=domain, archived=True, **how
        )
        return int(scope.with_archived().get(found).id)

    def _product_links(self, call: api.Call, ids: set[int]) -> dict[int, api.Json]:
        names = self._product_names(call, ids)
        return {product_id: api.link(call, PRODUCT, product_id, names) for product_id in ids}
