"""The stock of the products that an agent finds."""

from collections.abc import Mapping

from odoo import models
from odoo.addons.agent_gateway import api

from .agent_stock_figures import PRODUCT, WAREHOUSE


class Products(models.AbstractModel):
    _name = "agent.pack.product"
    _inherit = ["agent.pack.product", "agent.stock.figures"]

    def _further_reads(self, tool: str) -> Mapping[str, api.Reads]:
        return api.all_reads(super()._further_reads(tool), self._stock_reads())

    def _stock_of(
        self, call: api.Call, ids: list[int], warehouse: str | None
    ) -> dict[int, list[api.Json]]:
        shown = self._shows_stock(call)
        if not warehouse and not shown:
            return {}
        places = self._permitted_warehouses(call) if shown else call.env[WAREHOUSE]
        if warehouse:
            places = self._with_code(places, warehouse)
        products = self._with_stock(call.env[PRODUCT].browse(ids))
        figures = {place.code: self._stock_figures(call, products, place) for place in places}
        return {
            product.id: [{"warehouse": code, **own[product.id]} for code, own in figures.items()]
            for product in products
        }
