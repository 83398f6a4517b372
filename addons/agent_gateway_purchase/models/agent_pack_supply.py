"""The buyer's two checks: what to reorder, and whether a vendor's bill is right."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from odoo import models
from odoo.addons.agent_gateway import api

from .. import bills, offers, reordering
from ..bills import ITEM, MOVE
from ..reordering import RULE
from ..rfq import OFFER, SPEC

_REORDER, _CHECK = "odoo_replenishment", "odoo_check_bill"
_STOCK = "agent.stock.figures"
_PARTIES = api.Reads(api.parties.CANDIDATE_FIELDS, api.PARTNER_MASKS)
_BILLED = api.schema.arguments(
    {
        "product": api.schema.text(),
        "quantity": api.schema.number(minimum=0, maximum=10**9),
        "price": api.schema.number("Net, for one.", minimum=-(10**12), maximum=10**12),
    }
)


class Supply(models.AbstractModel):
    _name = "agent.pack.supply"
    _inherit = ["agent.pack", "agent.products"]
    _description = "Agent Pack: Supply"

    def _has_rules(self) -> bool:
        return _STOCK in self.env and "supplier_id" in self.env[RULE]._fields

    def _declared_tools(self) -> list[Any]:
        return [t for t in super()._declared_tools() if t.name != _REORDER or self._has_rules()]

    def _summaries(self) -> dict[str, str]:
        return {
            **super()._summaries(),
            _REORDER: self.env._("Show what to reorder, by vendor."),
            _CHECK: self.env._("Check a vendor's bill against order and receipt."),
        }

    def _further_reads(self, tool: str) -> Mapping[str, api.Reads]:
        stock = self.env[_STOCK]._stock_reads() if tool == _REORDER else {}
        return api.all_reads(self._product_reads(), stock)

    def _with_products(self, call: api.Call, rows: list[api.Json]) -> list[api.Json]:
        links = self._product_links(call, {row["product_id"] for row in rows} - {None})
        call.rows_read += len(rows)
        return [{"product": links.get(row.pop("product_id")), **row} for row in rows]

    @api.tool(
        _REORDER,
        level=api.Level.READ,
        heavy=True,
        reads={
            RULE: api.Reads(reordering.FIELDS),
            OFFER: api.Reads(offers.FIELDS),
            SPEC.lines.model: api.Reads(("product_id", "product_qty")),
            api.PARTNER: _PARTIES,
        },
        arguments=api.schema.arguments(
            optional={
                "warehouse": api.schema.text("Its code."),
                "vendor": api.schema.text(),
                **api.schema.PAGING,
            }
        ),
        result=api.schema.page(
            "vendors",
            "vendor, and lines: product, quantity (still to order), unit, price, already_requested;"
            " needed and min_quantity where the vendor's minimum is more",
        ),
    )
    def _replenishment(self, call: api.Call, offset: int = 0, **given: Any) -> api.Json:
        """What the reordering rules call for, by vendor. An RFQ takes each quantity and unit."""
        stock = call.env[_STOCK]
        if not (stock._shows_stock(call) and stock._shows_forecast(call)):
            raise api.Refusal("policy_denied", "This agent's policy or operator cannot see stock.")
        places = stock._permitted_warehouses(call)
        places = stock._with_code(places, given["warehouse"]) if "warehouse" in given else places
        found, partners = reordering.by_vendor(call, places), call.scope(api.PARTNER)
        if vendor_id := api.parties.meant(partners, given, "vendor"):
            found = {i: found[i] for i in api.parties.family(partners, vendor_id) if i in found}
        if len(places) > 1 and found:
            call.remarks.notes.append("These add up all warehouses. Give one to order for it.")
        end = offset + call.page_size(given.get("limit"))
        ids = sorted(found, key=lambda i: (not i, i))[offset:end]
        names = api.record_names(call, api.PARTNER, filter(None, ids))
        vendors: list[api.Json] = [
            {
                "vendor": i and api.link(call, api.PARTNER, i, names),
                "lines": self._with_products(call, found[i]),
            }
            for i in ids
        ]
        if any(not line["quantity"] for one in vendors for line in one["lines"]):
            call.remarks.notes.append(
                "Draft nothing for a quantity of 0: requests cover it, which may still be unsent."
                " odoo_search_purchase_order with state rfq and the product finds them."
            )
        listed = [line["product"]["id"] for one in vendors for line in one["lines"]]
        own = [("warehouse_id", "in", places.ids), ("product_id", "in", listed)]
        api.hand_over.matches(call.scope(RULE), own)
        call.touched(RULE, [])
        return {
            "vendors": vendors,
            "returned": len(vendors),
            "has_more": len(found) > end,
            "warehouses": places.mapped("code"),
            "currency": call.env.company.currency_id.name,
        }

    @api.tool(
        _CHECK,
        level=api.Level.READ,
        reads={
            SPEC.lines.model: api.Reads(bills.ORDERED),
            SPEC.model: api.Reads(("name", "partner_id", "state")),
            MOVE: api.Reads(bills.HEADER),
            ITEM: api.Reads(bills.BILLED),
            api.PARTNER: _PARTIES,
        },
        arguments=api.schema.arguments(
            optional={
                "invoice_id": api.schema.record_id(),
                "number": api.schema.text(),
                "purchase": api.schema.text("Its number."),
                "ref": api.schema.text("The vendor's number."),
                "lines": api.schema.array(_BILLED, max_items=200),
            }
        ),
        result=api.schema.result(
            matches={"type": "boolean", "description": "no differences and no duplicates"},
            differences={"type": "array", "description": "line, product, kind, and the figures"},
            duplicates={"type": "array", "description": "other bills, each with why"},
            url={"type": "string", "description": "where a person makes or posts the bill"},
        ),
    )
    def _check_bill(self, call: api.Call, **given: Any) -> api.Json:
        """Compare a bill with order and receipt: one in Odoo, or else give purchase and lines."""
        if call.env["agent.pack.purchase"]._hides_money(call):
            raise api.not_in_policy("Prices are hidden from this agent, so it checks no bill.")
        is_stored = not given.keys().isdisjoint(("invoice_id", "number"))
        if given.keys() & {"purchase", "lines"} != (set() if is_stored else {"purchase", "lines"}):
            raise api.invalid("Give a bill's invoice_id or number, or else purchase and lines.")
        record, bill = (
            self._stored_bill(call, given) if is_stored else self._typed_bill(call, given)
        )
        call.touched(record._name, record.ids)
        found = self._with_products(call, list(bills.differences(bill)))
        same = bills.duplicates(call, bill)
        reply = {"matches": not (found or same), "differences": found, "duplicates": same}
        return {**reply, "url": api.record_url(record)}

    def _stored_bill(self, call: api.Call, given: api.Json) -> tuple[api.Records, bills.Bill]:
        scope = call.needs(MOVE, *bills.HEADER)
        naming: Any = {"noun": "bill", "exact": ("name", "ref"), "domain": bills.BILLS}
        found = api.choosing.the_one(scope, given, ("invoice_id", "number"), **naming)
        bill = scope.get(found, bills.BILLS)
        return bill, bills.stored(call, bill)

    def _typed_bill(self, call: api.Call, given: api.Json) -> tuple[api.Records, bills.Bill]:
        scope = call.needs(SPEC.model, "partner_id", "state")
        order = scope.get(api.choosing.the_one(scope, given, ("id", "purchase"), noun="purchase"))
        if order.state not in SPEC.states["purchase"]:
            raise api.Refusal(
                "invalid_state", "This purchase is not confirmed, so nothing is owed."
            )
        own = call.scope(SPEC.lines.model).search([("order_id", "=", order.id)]).product_id
        names = {line["product"] for line in given["lines"]}
        ids = {name: self._billed_product(call, order, own, name) for name in sorted(names)}
        lines = [{**line, "product_id": ids[line["product"]]} for line in given["lines"]]
        return order, bills.typed(call, order, given.get("ref", ""), lines)

    def _billed_product(
        self, call: api.Call, order: api.Records, ordered: api.Records, name: str
    ) -> int | None:
        """One of the order's own, by our name or the vendor's. Anything else was not ordered."""
        try:
            return api.choosing.the_one(
                call.scope(SPEC.products.model),
                {"product": name},
                ("product_id", "product"),
                noun="product",
                domain=[("id", "in", ordered.ids)],
                archived=True,
                aliases=partial(offers.called, call, order.partner_id.id),
                **self._product_search(call),
            )
        except api.Refusal as refusal:
            if refusal.code != "not_found":
                raise
            return None

    def _presets(self) -> dict[str, api.Preset]:
        terms = ["price", "discount", "min_qty", "delay", "date_start", "date_end", "product_code"]
        of = ["partner_id", "product_tmpl_id", "product_id"]
        rules = {
            OFFER: {"read": [*of, *terms], "write": terms, "create": [*of, *terms]},
            SPEC.products.model: {"read": ["name", "product_tmpl_id"]},
            "product.template": {"read": ["name"]},
            SPEC.lines.model: {"read": ["date_planned"], "after_confirmation": ["date_planned"]},
        }
        tools = [_CHECK, "erp_search_read", "erp_propose_changes"]
        if self._has_rules():
            bounds = ["product_min_qty", "product_max_qty"]
            rules[RULE] = {"read": list(reordering.FIELDS), "write": bounds}
            tools.append(_REORDER)
        return {"buyer": api.Preset(document={"tools": tools, "models": rules})}
