"""Finding products."""

from odoo import models
from odoo.addons.agent_gateway.core import schema
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.core.domain import Domain
from odoo.addons.agent_gateway.core.errors import Refusal
from odoo.addons.agent_gateway.declarations.tool import Level, tool
from odoo.addons.agent_gateway.scope.call import Call
from odoo.addons.agent_gateway.scope.scope import Scope

from ..scope import reads, replies
from ..scope.reads import PRODUCT, PRODUCT_KEYS, VARIANT, VARIANT_FIELD

MAX_WORDS = 12


class AgentTools(models.AbstractModel):
    _inherit = "agent.tools"

    @tool(
        "odoo_search_product",
        level=Level.READ,
        reads=reads.PRODUCTS,
        groups=("agent_gateway.group_agent_read",),
        arguments=schema.arguments(
            optional={
                "query": schema.text("Name, internal reference or barcode."),
                "warehouse": schema.text("Its code."),
                **schema.PAGING,
            }
        ),
        result=schema.page(
            "products",
            "id, name, default_code, barcode, type, unit, list_price, currency, and stock:"
            " warehouse, on_hand, free, forecast (null where none is kept)",
        ),
    )
    def _search_product(
        self,
        call: Call,
        query: str | None = None,
        warehouse: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Json:
        """Find saleable products, with their stock in each warehouse."""
        scope = call.scope(PRODUCT)
        if reads.hides(call, PRODUCT, reads.LIST_PRICES):
            scope = reads.redacting(scope, reads.LIST_PRICES)
        page = scope.page(
            "products",
            [("sale_ok", "=", True), *_matching(scope, query or "")],
            fields=(*PRODUCT_KEYS, "currency_id"),
            order="name, id" if query and scope.shows("name") else "id",
            limit=limit,
            offset=offset,
        )
        stock = self._stock_of(call, [row["id"] for row in page["products"]], warehouse)
        rows = [{**_product(row), "stock": stock.get(row["id"])} for row in page["products"]]
        return {**page, "products": rows}

    def _stock_of(self, call: Call, ids: list[int], warehouse: str | None) -> dict[int, list[Json]]:
        """The figures of each warehouse, for those products that are kept in stock."""
        if warehouse:
            raise Refusal("not_found", "This database keeps no stock. Leave warehouse out.")
        return {}


def _matching(scope: Scope, query: str) -> Domain:
    """Each word is in the name, the reference, the barcode or the variant."""
    variants = reads.open_scope(scope.call, VARIANT) if scope.shows(VARIANT_FIELD) else None
    words = [word.strip("(),[]") or word for word in query.split()]
    domain: Domain = []
    for word in words if len(words) <= MAX_WORDS else [query]:
        if variants and variants.shows("name"):
            values = variants.model._search(variants.domain(variants.matching(word, ["name"])))
            domain += ["|", (VARIANT_FIELD, "in", values)]
        domain += scope.matching(word, ("name", "default_code", "barcode"))
    return domain


def _product(row: Json) -> Json:
    variant = row.pop(VARIANT_FIELD, None)
    if "name" in row:
        row["name"] = replies.variant_name(row["name"], variant)
    currency = row.pop("currency_id", None)
    row["currency"] = currency["name"] if isinstance(currency, dict) else None
    return replies.renamed(row, PRODUCT_KEYS)
