"""The purchase pack: where Odoo's requests for quotation differ from other documents."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from odoo import models
from odoo.addons.agent_gateway import api

from .. import awaited, minimums, offers
from ..rfq import A_PRODUCT, OFFER, PRODUCT, SPEC, TAXES, UNIT

_SET_BY_THE_FORM = ("name", "price_unit", "discount", "date_planned", UNIT, TAXES)


class Purchases(models.AbstractModel):
    _name = "agent.pack.purchase"
    _inherit = ["agent.document"]
    _description = "Agent Pack: Purchases"

    _spec = SPEC

    def _summaries(self) -> dict[str, str]:
        return {
            **super()._summaries(),
            "odoo_search_purchase_order": self.env._("Find purchase orders."),
            "odoo_get_purchase_order": self.env._("Show one purchase order."),
            "odoo_vendor_prices": self.env._("Compare vendors' prices for a product."),
            "odoo_create_rfq_draft": self.env._("Draft a request for quotation."),
            "odoo_update_rfq_draft": self.env._("Revise a draft request for quotation."),
        }

    def _profiles(self) -> list[api.Profile]:
        return [
            api.Profile(
                model="purchase.order",
                open_states=("draft", "sent"),
                closed=("date_approve",),
                harmless=("partner_ref", "date_planned"),
                to_lines=("order_line.date_planned",),
            ),
            api.Profile(
                model="purchase.order.line",
                parents=("order_id",),
                harmless=("date_planned",),
                prices=("price_unit", "discount", TAXES),
                closed=("qty_received", "qty_received_manual", "qty_received_method"),
                apart=(api.Apart("product_id.uom_id", ("product_uom_qty",)),),
            ),
        ]

    def _wording(self) -> api.Wording:
        return api.Wording(
            name=self.env._("Request for quotation"),
            new_for=self.env._("New request for quotation to"),
            beyond_limits=self.env._("Request for quotation beyond the limits"),
            line_beyond_limits=self.env._("Request's line beyond the limits"),
        )

    def _people_in_charge(self, party: api.Records) -> api.Records:
        return party.buyer_id

    def _usual_unit(self, product: api.Records) -> api.Records:
        return product.uom_id if api.ODOO_19 else product.uom_po_id

    def _line_values(self, call: api.Call, document: api.Records, values: api.Json) -> api.Json:
        """As typed into the form. Odoo's ``create`` would price the vendor's least quantity."""
        line = call.env[SPEC.lines.model].new({"order_id": document})
        line.product_id = values["product_id"]
        line.onchange_product_id()
        line.update(values)
        return {**values, **line._convert_to_write({name: line[name] for name in _SET_BY_THE_FORM})}

    def _product_aliases(
        self, call: api.Call, party: Callable[[], int | None]
    ) -> Callable[[str], list[int]]:
        return lambda text: offers.called(call, party(), text)

    def _warnings(self, call: api.Call, values: api.Json) -> list[api.Json]:
        return [
            *super()._warnings(call, values),
            *self._other_units(call, values),
            *minimums.warnings(call, values),
        ]

    def _other_units(self, call: api.Call, order: api.Json) -> Iterator[api.Json]:
        if call.hides(PRODUCT, ["uom_id"]) or call.hides(SPEC.lines.model, ["product_id", UNIT]):
            return
        lines = order[SPEC.lines.field]
        products = call.scope(PRODUCT).among(n["product_id"] for n in lines if n["product_id"])
        units = {product.id: product.uom_id for product in products}
        for number, line in enumerate(lines, 1):
            if (own := units.get(line["product_id"])) and own.id != line[UNIT]:
                message = f"Line {number} counts {own.browse(line[UNIT]).name}, not {own.name}."
                yield {"code": "other_unit", "message": message, "line": number}

    def _caution(self, warning: api.Json) -> api.Caution:
        if warning["code"] == minimums.CODE:
            text = self.env._("Line %s is below the vendor's minimum quantity.", warning["line"])
            return api.Caution(text)
        if warning["code"] != "other_unit":
            return super()._caution(warning)
        return api.Caution(self.env._("Line %s is not in its product's own unit.", warning["line"]))

    def _further_reads(self, tool: str) -> Mapping[str, api.Reads]:
        lines = api.Reads(("product_id", *awaited.KEYS))
        own = {SPEC.lines.model: lines} if tool == "odoo_search_purchase_order" else {}
        if tool in ("odoo_search_purchase_order", "odoo_get_purchase_order"):
            own[awaited.MOVE] = api.Reads(())
        return api.all_reads(super()._further_reads(tool), self._product_reads(), own)

    def _asked_product(self, call: api.Call, arguments: api.Json) -> api.Domain:
        named = arguments.keys() & A_PRODUCT.keys()
        return [("product_id", "=", self._the_product(call, arguments))] if named else []

    def _filtered(self, call: api.Call, arguments: api.Json) -> api.Domain:
        if arguments.get("state") != "on_order":
            return []
        wanted = [*self._asked_product(call, arguments), *awaited.domain(call)]
        return [("order_line", "in", call.scope(SPEC.lines.model).query(wanted))]

    def _report(self, document: api.Records) -> str | None:
        """A request shows no prices."""
        is_request = document.state in SPEC.states["rfq"]
        return "purchase.report_purchasequotation" if is_request else SPEC.report

    def _mark_as_sent(self, document: api.Records) -> None:
        document.filtered(lambda order: order.state == "draft").state = "sent"

    def _search_documents(self, call: api.Call, **arguments: Any) -> api.Json:
        page = super()._search_documents(call, **arguments)
        if awaited.is_shown(call):
            awaited.add_to(call, self, page["orders"], self._asked_product(call, arguments))
        return page

    def _get_document(self, call: api.Call, **arguments: Any) -> api.Json:
        reply = super()._get_document(call, **arguments)
        awaited.update_expected(call, reply["order"]["lines"])
        return reply

    @api.tool(
        "odoo_vendor_prices",
        level=api.Level.READ,
        reads={OFFER: api.Reads(offers.FIELDS), api.PARTNER: api.PARTNER_NAMES},
        supports=("res.company", "res.currency", "res.currency.rate", "uom.uom"),
        arguments=api.schema.arguments(
            optional={**A_PRODUCT, "quantity": api.schema.number("Default 1.", minimum=0)}
        ),
        result=api.schema.page(
            "offers",
            "vendor, price (after discount; null with no_price), total, min_quantity, lead_days",
            for_larger_quantities={"type": "array", "description": "offers that need more"},
        ),
    )
    def _vendor_prices(self, call: api.Call, quantity: float = 1, **given: Any) -> api.Json:
        """Each vendor's price for a quantity, cheapest first, in one currency and unit."""
        product_id = self._the_product(call, given, SPEC.products.domain, "purchasable product")
        product, quantity = call.env[PRODUCT].browse(product_id), quantity or 1
        call.touched(PRODUCT, product.ids)
        return {
            **offers.compared(call, product, quantity),
            "product": self._product_links(call, {product_id})[product_id],
            "quantity": quantity,
            "unit": product.uom_id.name,
            "currency": call.env.company.currency_id.name,
        }

    def _presets(self) -> dict[str, api.Preset]:
        late = ["partner_ref", "date_planned"]
        order = {
            "read": ["name", "partner_id", "state", *late],
            "after_confirmation": late,
            "chatter": list(api.policy_format.CHATTER_WORDS),
        }
        tools = [
            *("odoo_search_product", "odoo_vendor_prices", *SPEC.pricing_tools),
            *("odoo_search_purchase_order", "odoo_get_purchase_order", "erp_propose_write"),
            *("odoo_attach_file", "odoo_propose_message"),
        ]
        buyer = api.Preset(
            label=self.env._("Buyer"),
            description=self.env._(
                "Compares vendors' prices, says what is on order and what to reorder, checks bills,"
                " and drafts requests for quotation. An email, a price or a new minimum needs a"
                " person's approval."
            ),
            document=api.role(tools, {SPEC.model: order}, SPEC.limits),
        )
        return {"buyer": buyer}
