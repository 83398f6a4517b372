"""Finding products."""

from odoo import models
from odoo.addons.agent_gateway import api

from ..variants import KEYS, PRODUCT, READS, SEARCHED, VARIANT, VARIANT_FIELD, variant_name

_LIST_PRICES = ("list_price", "lst_price")
_PRICELISTS = ("property_product_pricelist", "specific_property_product_pricelist")


class Products(models.AbstractModel):
    _name = "agent.pack.product"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Products"

    def _model_labels(self) -> dict[str, str]:
        return {
            **super()._model_labels(),
            "product.product": self.env._("Product"),
            "product.template": self.env._("Product template"),
            "product.template.attribute.value": self.env._("Colour, size or other variant"),
            "product.supplierinfo": self.env._("Vendor price"),
        }

    def _summaries(self) -> dict[str, str]:
        return {
            **super()._summaries(),
            "odoo_search_product": self.env._("Find products, with prices and stock."),
        }

    def _profiles(self) -> list[api.Profile]:
        prices = ("list_price", "lst_price", "price_extra")
        return [
            # A new cost revalues the stock.
            *(
                api.Profile(model=model, catalogue_prices=prices, closed=("standard_price",))
                for model in (PRODUCT, "product.template")
            ),
            api.Profile(model=PRODUCT, code="default_code", variant=VARIANT_FIELD),
            api.Profile(
                model=VARIANT,
                catalogue_prices=("price_extra",),
                archive=("ptav_active",),
                lookup="name",
                supports=("product.template.attribute.line",),
            ),
            *api.lookup_tables("product.tag", "product.pricelist", "product.attribute"),
            *api.lookup_tables("product.category", named_by="complete_name"),
            api.Profile(model="product.combo.item", catalogue_prices=("extra_price",)),
            api.Profile(
                model="product.supplierinfo",
                catalogue_prices=(
                    *("price", "discount", "min_qty", "currency_id", "date_start", "date_end"),
                    *("partner_id", "product_id", "product_tmpl_id", "product_uom_id"),
                ),
            ),
            api.Profile(model=api.PARTNER, catalogue_prices=_PRICELISTS),
        ]

    def _presets(self) -> dict[str, api.Preset]:
        description = self.env._("It also finds products.")
        document = {"tools": ["odoo_search_product"]}
        return {"analyst": api.Preset(description=description, document=document)}

    @api.tool(
        "odoo_search_product",
        level=api.Level.READ,
        reads=READS,
        supports=("res.company", "res.currency", "uom.uom", "product.template.attribute.line"),
        groups=("agent_gateway.group_agent_read",),
        arguments=api.schema.arguments(
            optional={
                "query": api.schema.text("Name, reference or barcode."),
                "warehouse": api.schema.text("Its code."),
                **api.schema.PAGING,
            }
        ),
        result=api.schema.found(
            "products",
            "id, name, default_code, barcode, type, unit, list_price, currency, and stock:"
            " warehouse, on_hand, free, forecast (null where none is kept)",
        ),
    )
    def _search_product(
        self,
        call: api.Call,
        query: str | None = None,
        warehouse: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> api.Json:
        """Find products, with their stock in each warehouse."""
        scope = call.scope(PRODUCT)
        if call.conceals(PRODUCT, _LIST_PRICES):
            scope = scope.redacting(_LIST_PRICES)
        page = scope.find(
            "products",
            query,
            SEARCHED,
            self._offered(call),
            fields=(*KEYS, "currency_id", *scope.grant.extra),
            order="name, id" if query and scope.shows("name") else "id",
            limit=limit,
            offset=offset,
        )
        key = "did_you_mean" if "did_you_mean" in page else "products"
        stock = self._stock_of(call, [row["id"] for row in page[key]], warehouse)
        return {
            **page,
            key: [{**_product(row), "stock": stock.get(row["id"])} for row in page[key]],
        }

    def _offered(self, call: api.Call) -> api.Domain:
        return [("sale_ok", "=", True)]

    def _stock_of(
        self, call: api.Call, ids: list[int], warehouse: str | None
    ) -> dict[int, list[api.Json]]:
        """The figures of each warehouse, for those products that are kept in stock."""
        if warehouse:
            raise api.Refusal("not_found", "This database keeps no stock. Leave warehouse out.")
        return {}


def _product(row: api.Json) -> api.Json:
    variant = row.pop(VARIANT_FIELD, None)
    if "name" in row:
        row["name"] = variant_name(row["name"], variant)
    currency = row.pop("currency_id", None)
    row["currency"] = currency["name"] if isinstance(currency, dict) else None
    return api.renamed(row, KEYS)
