"""A quotation ships from a warehouse that the policy permits, and warns of short stock there."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from odoo import models
from odoo.addons.agent_gateway import api

from .. import expected

_RULE = "stock.rule"
_ROUTES = dict.fromkeys((_RULE, "stock.route", "product.category"), api.Reads(()))


class Sales(models.AbstractModel):
    _name = "agent.pack.sale"
    _inherit = ["agent.pack.sale", "agent.stock.figures"]

    def _further_reads(self, tool: str) -> Mapping[str, api.Reads]:
        own = {**self._stock_reads(), **(_ROUTES if self._has_dropship() else {})}
        is_pricing = tool in self._spec.pricing_tools
        return api.all_reads(super()._further_reads(tool), own if is_pricing else {})

    def _get_document(self, call: api.Call, **arguments: Any) -> api.Json:
        reply = super()._get_document(call, **arguments)
        if expected.is_shown(call) and self._shows_stock(call) and self._shows_forecast(call):
            expected.add_to(call, reply["order"]["lines"], self._permitted_warehouses(call))
        return reply

    def _presets(self) -> dict[str, api.Preset]:
        """With the tool, an order shows its deliveries."""
        presets = super()._presets()
        rules = {expected.MOVE: {"read": [expected.FORECAST], "search": False}}
        own = api.Preset(document={"tools": ["odoo_search_transfer"], "models": rules})
        return {**presets, "sales": api.add_up([presets["sales"], own])}

    def _has_dropship(self) -> bool:
        return "dropship_picking_count" in self.env[self._spec.model]._fields

    def _draft_fields(self) -> tuple[str, ...]:
        return (*super()._draft_fields(), "warehouse_id")

    def _header_values(self, call: api.Call, request: api.Json) -> api.Json:
        """The warehouse that the form would choose if it is permitted, else the first that is."""
        values = super()._header_values(call, request)
        if "warehouses" in call.policy.document:
            permitted = self._permitted_warehouses(call)
            if not permitted:
                message = "This agent's policy permits no warehouse of this company."
                raise api.Refusal("policy_denied", message)
            if call.env[self._spec.model].new(values).warehouse_id not in permitted:
                values["warehouse_id"] = permitted[0].id
        return values

    def _warnings(self, call: api.Call, values: api.Json) -> list[api.Json]:
        return [*super()._warnings(call, values), *self._shortages(call, values)]

    def _caution(self, warning: api.Json) -> api.Caution:
        if warning["code"] != "short_stock":
            return super()._caution(warning)
        known = [warning[key] for key in ("free", "forecast") if warning[key] != api.REDACTED]
        return api.Caution(
            self.env._(
                "Short stock of %(product)s: %(warehouse)s can promise %(quantity)s.",
                product=api.name_of(self.env["product.product"].browse(warning["product_id"])),
                warehouse=warning["warehouse"],
                quantity=f"{max(min(known), 0):.15g}",
            )
        )

    def _shortages(self, call: api.Call, order: api.Json) -> Iterator[api.Json]:
        """Products of which the order needs more than its warehouse has free, or will have."""
        spec = self._spec
        if not self._shows_stock(call) or call.hides(spec.model, ["warehouse_id"]):
            return
        if order["state"] != "draft" or call.hides(
            spec.lines.model, ("product_id", spec.lines.quantity)
        ):
            return
        wanted = self._wanted(call, order["order_line"])
        products = call.env[spec.products.model].browse(wanted)
        places = self._permitted_warehouses(call) if wanted else ()
        for warehouse in (place for place in places if place.id == order["warehouse_id"]):
            stock = self._stock_figures(call, products, warehouse)
            known = {
                i: [figures[k] for k in ("free", "forecast") if figures[k] != api.REDACTED]
                for i, figures in stock.items()
            }
            short = [i for i in stock if known[i] and round(wanted[i], 6) > min(known[i])]
            names = self._product_names(call, set(short))
            for product_id in short:
                message = (
                    f"Short stock of {names.get(product_id) or f'product {product_id}'}:"
                    f" {wanted[product_id]:.15g} wanted,"
                    f" and {warehouse.code} can promise {max(min(known[product_id]), 0):.15g}."
                )
                place = {"product_id": product_id, "warehouse": warehouse.code}
                yield {"code": "short_stock", "message": message, **place, **stock[product_id]}

    def _dropshipped(self, call: api.Call, products: api.Records) -> api.Records:
        """Those that a vendor sends straight to the customer, so that no stock of ours counts."""
        if not (products and self._has_dropship() and all(map(call.open_scope, _ROUTES))):
            return products.browse()
        direct = [
            ("location_src_id.usage", "=", "supplier"),
            ("location_dest_id.usage", "=", "customer"),
        ]
        routes = call.scope(_RULE).search(direct).route_id
        return products.filtered(
            lambda one: (one.route_ids | one.categ_id.total_route_ids) & routes
        )

    def _wanted(self, call: api.Call, lines: list[api.Json]) -> dict[int, float]:
        """The quantity of each stocked product in scope, in that product's own unit."""
        own = self._spec.lines
        ids = [line["product_id"] for line in lines if line["product_id"]]
        stocked = self._with_stock(call.scope(self._spec.products.model).among(ids))
        stocked -= self._dropshipped(call, stocked)
        units = {product.id: product.uom_id for product in stocked}
        wanted: defaultdict[int, float] = defaultdict(float)
        for line in lines:
            if unit := units.get(line["product_id"]):
                sold_in = unit.browse(line[own.unit])
                quantity = sold_in._compute_quantity(line[own.quantity], unit, round=False)
                wanted[line["product_id"]] += quantity
        return wanted
