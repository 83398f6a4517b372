"""The sales pack: where Odoo's quotations differ from other documents, and the presets."""

from odoo import models
from odoo.addons.agent_gateway import api

from .. import compat, deals, freight
from ..quotation import SPEC

_READING = ["odoo_search_sale_order", "odoo_get_sale_order", "odoo_sales_summary"]
_DRAFTING = [
    "odoo_preview_sale_order",
    "odoo_create_sale_order_draft",
    "odoo_update_sale_order_draft",
]
_CHATTER = list(api.policy_format.CHATTER_WORDS)
_DEALS = {"read": ["name", "partner_id"], "chatter": ["read", "attachments"]}


def _is_flagged(line: api.Records, name: str) -> bool:
    """For a flag of an app that may not be installed."""
    return name in line._fields and bool(line[name])


class Sales(models.AbstractModel):
    _name = "agent.pack.sale"
    _inherit = ["agent.document"]
    _description = "Agent Pack: Sales"

    _spec = SPEC

    def _summaries(self) -> dict[str, str]:
        return {
            **super()._summaries(),
            "odoo_search_sale_order": self.env._("Find quotations and orders."),
            "odoo_get_sale_order": self.env._("Show one quotation or order."),
            "odoo_sales_summary": self.env._("Total sales by period, customer or product."),
            "odoo_preview_sale_order": self.env._("Price a quotation without saving it."),
            "odoo_create_sale_order_draft": self.env._("Draft a quotation."),
            "odoo_add_order_line": self.env._("Add a line to the agent's own draft."),
            "odoo_update_sale_order_draft": self.env._("Revise a draft quotation."),
        }

    def _profiles(self) -> list[api.Profile]:
        prices = ("price_unit", "discount", "tax_id", "tax_ids")
        return [
            api.Profile(
                model=SPEC.model,
                open_states=("draft", "sent"),
                locks=("locked",),
                closed=("signed_by", "signed_on"),
                harmless=("client_order_ref", "commitment_date"),
                # A price that includes a tax changes with it.
                recomputes=tuple(
                    ("fiscal_position_id", f"order_line.{name}")
                    for name in (compat.LINE_TAXES, "price_unit")
                ),
            ),
            api.Profile(
                model=SPEC.lines.model,
                parents=("order_id",),
                prices=prices,
                closed=("qty_delivered", "qty_delivered_method"),
            ),
            *api.lookup_tables("crm.team", "crm.tag", "sale.order.template"),
            # The customer can add an optional product on the portal, at the price that it has.
            api.Profile(model="sale.order.option", parents=("order_id",), prices=prices),
        ]

    def _wording(self) -> api.Wording:
        return api.Wording(
            name=self.env._("Quotation"),
            new_for=self.env._("New quotation for"),
            beyond_limits=self.env._("Quotation beyond the limits"),
            line_beyond_limits=self.env._("Quotation line beyond the limits"),
        )

    def _check_product(self, product: api.Records, line_number: int) -> None:
        if product.type == "combo":
            message = f"The product of line {line_number} is a combo, whose items a person chooses."
            raise api.Refusal("business_rule", message)

    def _stands_alone(self, line: api.Records) -> bool:
        tied = line.is_downpayment or line.linked_line_id or line.linked_line_ids
        return not (tied or line.product_id.type == "combo" or _is_flagged(line, "is_reward_line"))

    def _people_in_charge(self, party: api.Records) -> api.Records:
        return party.user_id | party.commercial_partner_id.user_id

    def _is_goods(self, line: api.Records) -> bool:
        is_discount = line.product_id == line.company_id.sale_discount_product_id
        return not (is_discount or _is_flagged(line, "is_delivery"))

    def _carried_over(self, call: api.Call, request: api.Json) -> api.Json:
        """The carrier and its freight, which were chosen for one customer's address."""
        source = call.env[SPEC.model].browse(request["copy_from"])
        lines = source.order_line.filtered(lambda line: _is_flagged(line, "is_delivery"))
        lines = call.scope(SPEC.lines.model).among(lines.ids)
        offered = call.scope(SPEC.products.model).among(lines.product_id.ids)
        if freight.FIELD in request or not (
            lines and lines.product_id <= offered and self._is_for_same_party(call, request)
        ):
            return {}
        if (
            source.currency_id
            != call.env[SPEC.model].new(self._header_values(call, request)).currency_id
        ):
            return {}
        return {"carrier_id": source.carrier_id.id, SPEC.lines.field: lines.copy_data()}

    def _resolved(self, call: api.Call, given: api.Json) -> api.Json:
        given = deals.resolved(call, given) if "lead_id" in given else given
        return freight.resolved(call, given) if "carrier" in given else given

    def _header_values(self, call: api.Call, request: api.Json) -> api.Json:
        own = deals.header_values(call, request[deals.FIELD]) if deals.FIELD in request else {}
        return {**super()._header_values(call, request), **own}

    def _finish(
        self, call: api.Call, draft: api.Records, request: api.Json, trace: api.Trace | None
    ) -> None:
        if deals.FIELD in request:
            deals.link(call, draft, request[deals.FIELD])
        if freight.FIELD in request:
            freight.add(call, draft, request[freight.FIELD], trace)

    def _mark_as_sent(self, document: api.Records) -> None:
        document.filtered(lambda order: order.state == "draft").action_quotation_sent()

    def _list_action(self, action: api.Json, records: api.Records) -> api.Json:
        """Orders have a list of their own, with their invoicing status."""
        if records._name != SPEC.model:
            return action
        is_sold = all(order.state == "sale" for order in records)
        view = self.env.ref("sale.view_order_tree" if is_sold else "sale.view_quotation_tree")
        return {**action, "views": [(view.id, "list"), (False, "form")]}

    def _draft_fields(self) -> tuple[str, ...]:
        return (*super()._draft_fields(), "partner_credit_warning")

    def _warnings(self, call: api.Call, values: api.Json) -> list[api.Json]:
        """Odoo's own sentence about credit is not passed on, since it has the figures."""
        found = super()._warnings(call, values)
        if values.get("partner_credit_warning") and not (
            self._hides_money(call) or call.withholds(api.PARTNER, ("credit_limit", "credit"))
        ):
            message = "With this quotation the customer is over its credit limit."
            found.append({"code": "over_credit_limit", "message": message})
        return found

    def _caution(self, warning: api.Json) -> api.Caution:
        if warning["code"] != "over_credit_limit":
            return super()._caution(warning)
        return api.Caution(self.env._("With this quotation the customer is over its credit limit."))

    def _presets(self) -> dict[str, api.Preset]:
        orders = [
            *("name", "partner_id", "user_id", "state", "date_order"),
            *("amount_untaxed", "amount_total", "currency_id"),
        ]
        late = ["client_order_ref", "commitment_date"]
        links = [name for name in SPEC.links if name in self.env[SPEC.model]._fields]
        writing = ["odoo_attach_file", "odoo_propose_message", "erp_propose_write"]
        analyst = api.Preset(
            description=self.env._("It also searches and sums sales orders."),
            document={"tools": _READING, "models": {SPEC.model: {"read": orders}}},
        )
        assistant = api.Preset(
            label=self.env._("Sales assistant"),
            description=self.env._(
                "Finds customers, products and orders with their deliveries and invoices, reads"
                " their mail, logs notes and reminders, and drafts quotations at your prices."
                " An email, a discount, an agreed price, or a new phone or job title for a contact"
                " needs a person's approval."
            ),
            document=api.role(
                ["odoo_search_product", *_READING, *_DRAFTING, *writing],
                {
                    api.PARTNER: {
                        "read": ["phone", "function"],
                        "write": ["phone", "function"],
                        "mask": {"phone": "last4"},
                        "chatter": ["message"],
                    },
                    SPEC.model: {
                        "read": [*orders, *late, *links],
                        "after_confirmation": late,
                        "chatter": _CHATTER,
                    },
                    **({deals.LEAD: _DEALS} if deals.FIELD in links else {}),
                },
                SPEC.limits,
            ),
        )
        return {"analyst": analyst, "sales": assistant, "finance": self._margins()}

    def _margins(self) -> api.Preset:
        """Odoo keeps them only with its app Margins in Sales Orders."""
        figures = ("price_subtotal", "margin", "product_uom_qty", "product_uom", "product_uom_id")
        names = ("date", "state", "partner_id", "product_id", "user_id", "currency_id", *figures)
        read = [name for name in names if name in self.env["sale.report"]._fields]
        rules = {"sale.report": {"read": read}} if "margin" in read else {}
        return api.Preset(document={"tools": _READING, "models": rules})
