"""The inventory pack: transfers and the outlook for stock. It validates and reserves nothing."""

from collections.abc import Mapping
from typing import Any

from odoo import models
from odoo.addons.agent_gateway import api

from .. import outlook, transfers
from ..transfers import MOVE, PICKING
from .agent_stock_figures import PRODUCT, shown_figures

_SEARCH = "odoo_search_transfer"
# From a transfer to the order that it serves, by the order's model.
_ORDERS = {"sale.order": "sale_line_id", "purchase.order": "purchase_line_id"}
_PRODUCT_KEYS = {"default_code": "default_code", "uom_id": "unit"}


class Inventory(models.AbstractModel):
    _name = "agent.pack.stock"
    _inherit = ["agent.pack", "agent.products", "agent.stock.figures"]
    _description = "Agent Pack: Inventory"

    def _model_labels(self) -> dict[str, str]:
        return {
            **super()._model_labels(),
            "stock.quant": self.env._("Stock on hand"),
            "stock.picking": self.env._("Delivery, receipt or transfer"),
            "stock.move": self.env._("Line of a transfer"),
        }

    def _page_remarks(self, document: api.Json) -> list[str]:
        codes = ", ".join(document.get("warehouses", ()))
        text = self.env._("Its stock figures, transfers and drafts keep to: %s.", codes)
        return [*super()._page_remarks(document), *([text] if codes else [])]

    def _summaries(self) -> dict[str, str]:
        return {
            **super()._summaries(),
            "odoo_search_transfer": self.env._("Find deliveries and receipts."),
            "odoo_stock_outlook": self.env._("Show stock, shortfalls and the next receipts."),
        }

    def _further_reads(self, tool: str) -> Mapping[str, api.Reads]:
        own = self._stock_reads() if tool != _SEARCH else {}
        return api.all_reads(super()._further_reads(tool), self._product_reads(), own)

    @api.tool(
        _SEARCH,
        level=api.Level.READ,
        reads={
            PICKING: api.Reads(tuple(transfers.KEYS)),
            MOVE: api.Reads(("product_id", *transfers.MOVE_KEYS)),
            transfers.LOCATION: api.Reads(()),
            api.PARTNER: api.Reads(("name", "parent_id"), api.PARTNER_MASKS),
        },
        supports=("stock.picking.type", "stock.warehouse", "uom.uom"),
        arguments=api.schema.arguments(
            optional={
                "query": api.schema.text(
                    "Its number, its order's, a tracking number or a partner."
                ),
                "direction": api.schema.choice("outgoing", "incoming", "internal"),
                "state": api.schema.choice(*transfers.STATES, "any"),
                "late": api.schema.flag(),
                "product_id": api.schema.record_id(),
                "product": api.schema.text(),
                **api.schema.PERIOD,
                **api.schema.PAGING,
            }
        ),
        result=api.schema.found(
            "transfers",
            f"id, {', '.join(transfers.KEYS.values())}, late, and moves: product, demand,"
            " quantity (reserved, or done), unit",
        ),
    )
    def _search_transfer(self, call: api.Call, query: str | None = None, **given: Any) -> api.Json:
        """Find deliveries and receipts, by scheduled date. A move's quantity: reserved, or done."""
        scope, product_id = call.scope(PICKING), None
        domain = scope.during("scheduled_date", given.get("date_from"), given.get("date_to"))
        domain += self._in_permitted_warehouses(call)
        if "direction" in given:
            domain += transfers.going(call, given["direction"])
        if given.get("state", "any") != "any":
            domain.append(("state", "in", transfers.STATES[given["state"]]))
        if given.keys() & {"product_id", "product"}:
            product_id = self._the_product(call, given)
            domain.append(
                ("move_ids", "in", call.scope(MOVE).query([("product_id", "=", product_id)]))
            )
        domain += transfers.late(call) if given.get("late") else []
        named = transfers.matching_partners(call, query, domain) if query else []
        page = scope.find(
            "transfers",
            None if named else query,
            transfers.SEARCHED,
            [*domain, *named],
            fields=(*transfers.KEYS, *scope.grant.extra),
            order="scheduled_date, id" if given.get("late") else "id desc",
            limit=given.get("limit"),
            offset=given.get("offset", 0),
        )
        transfers.add_moves(call, self, transfers.describe(call, page), product_id)
        return page

    def _in_permitted_warehouses(self, call: api.Call) -> api.Domain:
        if (codes := call.policy.document.get("warehouses")) is None:
            return []
        call.remarks.view.append(f"Only the warehouses {', '.join(codes)}.")
        return [("picking_type_id.warehouse_id.code", "in", codes)]

    @api.tool(
        "odoo_stock_outlook",
        level=api.Level.READ,
        reads={
            PRODUCT: api.Reads(()),
            PICKING: api.Reads(("name",)),
            outlook.LOCATION: api.Reads(("complete_name",), label="complete_name"),
        },
        supports=("res.company", "uom.uom", "product.template.attribute.line"),
        arguments=api.schema.arguments(
            optional={
                "query": api.schema.text("A product's name or reference."),
                "warehouse": api.schema.text("Its code."),
                "short_only": api.schema.flag(),
                **api.schema.PAGING,
            }
        ),
        result=api.schema.found(
            "products",
            "id, name, default_code, unit, on_hand, free, forecast, shortfall, next_receipt,"
            " locations",
            warehouses={"type": "array", "description": "the codes that the figures add up"},
        ),
    )
    def _stock_outlook(self, call: api.Call, query: str | None = None, **given: Any) -> api.Json:
        """Stock, where it lies and the next receipt. Short: the forecast is below zero."""
        if not self._shows_stock(call):
            raise api.Refusal("policy_denied", "This agent's policy or operator cannot see stock.")
        places, shown = self._permitted_warehouses(call), shown_figures(call)
        places = self._with_code(places, given["warehouse"]) if "warehouse" in given else places
        if not places:
            raise api.Refusal("policy_denied", "This agent may see no warehouse of this company.")
        domain = self._stocked()
        if given.get("short_only"):
            if "forecast" not in shown:
                raise api.Refusal(
                    "policy_denied", "The policy hides the forecast, so what is short."
                )
            domain.append(("id", "in", outlook.short(call, places)))
        page = call.scope(PRODUCT).find(
            "products",
            query,
            self._product_search(call)["searched"],
            domain,
            fields=("name", *_PRODUCT_KEYS),
            limit=given.get("limit"),
            offset=given.get("offset", 0),
        )
        rows = api.rename_rows(page, _PRODUCT_KEYS)
        ids = [row["id"] for row in rows]
        names = self._product_names(call, set(ids))
        parts = (
            self._stock_figures(call, call.env[PRODUCT].browse(ids), places),
            outlook.next_receipts(call, ids, places) if "forecast" in shown else {},
            outlook.locations(call, ids, places) if "on_hand" in shown else {},
        )
        for row in rows:
            row |= {key: value for part in parts for key, value in part.get(row["id"], {}).items()}
            row["name"] = names.get(row["id"])
            row["shortfall"] = max(0, -row["forecast"]) if "forecast" in shown else api.REDACTED
        return {**page, "warehouses": places.mapped("code")}

    def _parts(self) -> list[api.Part]:
        linked = (model for model, name in _ORDERS.items() if name in self.env[MOVE]._fields)
        return [
            api.Part(of=model, key="transfers", tool=_SEARCH, method="_transfers_of")
            for model in (api.PARTNER, *linked)
        ]

    def _transfers_of(self, call: api.Call, record: api.Records) -> list[api.Json]:
        if record._name == api.PARTNER:
            contacts = api.parties.with_contacts(call.scope(api.PARTNER), record.id)
            domain: api.Domain = [("partner_id", "in", contacts)]
        else:
            moves = call.scope(MOVE).query([(f"{_ORDERS[record._name]}.order_id", "=", record.id)])
            domain = [("move_ids", "in", moves)]
            if record._name == "sale.order":  # The steps before the last have no order line.
                domain = ["|", ("sale_id", "=", record.id), *domain]
        page = call.scope(PICKING).page(
            "transfers",
            [*domain, *self._in_permitted_warehouses(call)],
            fields=[name for name in transfers.KEYS if name != "partner_id"],
            order="id desc",
            limit=api.parts.SIZE,
        )
        transfers.describe(call, page)
        return api.parts.first(call, "transfers", page, _SEARCH)

    def _presets(self) -> dict[str, api.Preset]:
        tools = [_SEARCH, "odoo_stock_outlook"]
        rule = {"read": ["name", "partner_id", "state"], "chatter": list(api.policy_format.CHATTER)}
        if (tracking := "carrier_tracking_ref") in self.env[PICKING]._fields:
            rule |= {"read": [*rule["read"], tracking], "after_confirmation": [tracking]}
            tools.append("erp_propose_write")
        warehouse = api.Preset(
            label=self.env._("Warehouse"),
            description=self.env._(
                "Says what is late to ship or receive, what is short, where it lies and when more"
                " comes. It validates nothing."
            ),
            document=api.role(tools, {PICKING: rule}),
        )
        return {
            "warehouse": warehouse,
            "buyer": api.Preset(document={"tools": ["odoo_stock_outlook"]}),
        }

    def _profiles(self) -> list[api.Profile]:
        return [
            api.Profile(
                model="stock.picking",
                open_states=("draft",),
                harmless=("carrier_tracking_ref",),
                follows=("date_deadline", "scheduled_date"),
            ),
            api.Profile(model="stock.move", follows=("date_deadline", "date", "reservation_date")),
            api.Profile(
                model="stock.move", open_states=("draft",), apart=_in_stock_units("product_qty")
            ),
            api.Profile(
                model="stock.move.line",
                parents=("move_id",),
                apart=_in_stock_units("quantity_product_uom"),
            ),
            api.Profile(
                model="stock.quant", apart=_in_stock_units("quantity", "reserved_quantity")
            ),
            *api.lookup_tables("stock.location", named_by="complete_name"),
            *api.lookup_tables("stock.warehouse", "stock.picking.type", "stock.route"),
            *api.lookup_tables("delivery.carrier"),
            *(
                api.Profile(model=model, closed=("qty_available",), supports=("stock.route",))
                for model in ("product.product", "product.template")
            ),
        ]


def _in_stock_units(*fields: str) -> tuple[api.Apart]:
    return (api.Apart("product_id.uom_id", fields),)
