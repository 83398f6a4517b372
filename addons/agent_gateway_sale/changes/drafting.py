"""From an agent's request to a draft, as the agent's user.

A request holds ``lines``, and either the ``customer_id`` of a new quotation or the ``order_id`` of
a draft to add them to. It never holds a price, a tax, a state or a company.
"""

from collections import defaultdict
from collections.abc import Callable

from odoo import Command, models
from odoo.addons.agent_gateway.changes import snapshots, watch
from odoo.addons.agent_gateway.changes.operation import moved_to_level_2
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.core.errors import Refusal, invalid
from odoo.addons.agent_gateway.orm.types import Records
from odoo.addons.agent_gateway.scope.call import Call

from .. import compat
from ..scope import reads, replies
from ..scope.reads import LINE, ORDER, PARTNER, PRODUCT

MAX_LINES = 200
# Odoo's exports would hand a cell that starts with one of these to a spreadsheet as a formula.
_FORMULA = ("=", "@")


class Drafting(models.AbstractModel):
    _name = "agent.drafting"
    _description = "Agent Quotation Drafting"

    def _lock(self, call: Call, request: Json) -> None:
        """Before anything is checked: a confirmation or another line must not slip in after."""
        if "order_id" in request:
            order = call.scope(ORDER).get(request["order_id"])
            call.touched(ORDER, order.ids)
            if order.create_uid.id != call.caller.user_id:
                message = "Lines are added only to drafts that this agent created. Ask a person."
                raise Refusal("policy_denied", message)
            snapshots.lock(order)
            order.invalidate_recordset()

    def _check_request(self, call: Call, request: Json, *, writing: bool = False) -> None:
        orders, lines = call.scope(ORDER), call.scope(LINE)
        for scope in (orders, lines):
            scope.check("create" if writing else "read")
        if "order_id" in request:
            customer = self._check_draft(call, orders.model.browse(request["order_id"]))
        else:
            customer = call.scope(PARTNER).get(request["customer_id"])
        if compat.is_blocked(customer):
            raise Refusal("business_rule", "Sales to this customer are blocked. Tell the user.")
        if request.get("client_order_ref", "").strip().startswith(_FORMULA):
            raise invalid("client_order_ref cannot start with = or @, as a formula does.")
        self._check_lines(call, request["lines"])

    def _check_draft(self, call: Call, order: Records) -> Records:
        """Returns the draft's customer."""
        if order.state != "draft" or order.locked:
            message = "This order is no longer a draft. Only a person can change it."
            raise Refusal("invalid_state", message)
        operator = call.operator_env
        if operator is not None and not order.with_env(operator).has_access("write"):
            raise Refusal("policy_denied", "The key's operator may not change this order.")
        if len(order.order_line) >= MAX_LINES:
            raise Refusal("too_large", f"An agent's draft takes at most {MAX_LINES} lines.")
        customer = call.scope(PARTNER).search([("id", "=", order.partner_id.id)])
        if not customer:
            raise Refusal("policy_denied", "This order's customer is outside this agent's scope.")
        return customer

    def _check_lines(self, call: Call, lines: list[Json]) -> None:
        ids = [line["product_id"] for line in lines]
        found = call.scope(PRODUCT).search([("id", "in", ids), ("sale_ok", "=", True)])
        products = {product.id: product for product in found}
        quantity = call.env[LINE]._fields["product_uom_qty"]
        for number, line in enumerate(lines, 1):
            product = products.get(line["product_id"])
            if product is None:
                raise Refusal(
                    "not_found",
                    f"No saleable product with id {line['product_id']} is available to this agent"
                    f" (line {number}). Search for the product instead of guessing its id.",
                )
            if quantity.convert_to_cache(line["quantity"], call.env[LINE]) <= 0:
                raise invalid(f"The quantity of line {number} must be more than 0 when rounded.")
            if product.type == "combo":
                message = f"The product of line {number} is a combo, whose items a person chooses."
                raise Refusal("business_rule", message)
            if compat.is_blocked(product):
                message = f"Sales of the product of line {number} are blocked. Tell the user."
                raise Refusal("business_rule", message)

    def _order_values(self, call: Call, request: Json) -> Json:
        """A new order without its lines. Odoo computes the rest, as it does in the form."""
        customer = call.env[PARTNER].browse(request["customer_id"])
        return {
            "partner_id": customer.id,
            "company_id": call.caller.company_id,
            "state": "draft",  # A user-defined default could say otherwise.
            "user_id": call.caller.operator_id or call.env[ORDER]._agent_salesperson(customer),
            "client_order_ref": request.get("client_order_ref", "").strip() or False,
            "agent_name": call.caller.agent,
        }

    def _line_values(self, call: Call, customer_id: int, line: Json) -> Json:
        values = {"product_id": line["product_id"], "product_uom_qty": line["quantity"]}
        if line.get("discount"):  # Otherwise the pricelist's own discount stays.
            values["discount"] = line["discount"]
        if line.get("note"):
            order = call.env[ORDER].new({"partner_id": customer_id})
            described = call.env[LINE].new({"order_id": order, "product_id": line["product_id"]})
            values["name"] = f"{described.name}\n{line['note']}"
        return values

    def _new_order(self, call: Call, request: Json) -> Json:
        lines = [self._line_values(call, request["customer_id"], line) for line in request["lines"]]
        return {**self._order_values(call, request), "order_line": list(map(Command.create, lines))}

    def _priced(self, call: Call, request: Json) -> Records:
        """A new quotation in memory alone: it takes no number and starts no automation."""
        orders, values = call.env[ORDER], self._new_order(call, request)
        return orders.new({**orders.default_get(["date_order", "pricelist_id"]), **values})

    def _foreseen(self, call: Call, request: Json) -> Json:
        """The plain values that the request would lead to."""
        if "order_id" not in request:
            order = self._priced(call, request)
            return self._plain(order, order.order_line)
        with watch.dry_run(call):
            return self._plain(*self._store(call, request))

    def _store(self, call: Call, request: Json) -> tuple[Records, Records]:
        """Returns the order and its new lines."""
        orders, line_scope = call.scope(ORDER), call.scope(LINE)
        if "order_id" in request:
            order = orders.model.browse(request["order_id"])
            last = max(order.order_line.mapped("sequence"), default=10)
            new = [self._line_values(call, order.partner_id.id, line) for line in request["lines"]]
            place = {"order_id": order.id, "sequence": last}
            lines = line_scope.model.create([{**values, **place} for values in new])
        else:
            values = {**orders.model._agent_defaults(), **self._new_order(call, request)}
            order = orders.model.create(values)
            lines = order.order_line
        call.flush()
        if order.state != "draft" or order.locked:
            raise moved_to_level_2()
        for scope, records in ((orders, order), (line_scope, lines)):
            if scope.view.domain or call.operator_env is not None:
                if len(scope.search([("id", "in", records.ids)])) < len(records):
                    message = "This quotation would lie outside this agent's scope."
                    raise Refusal("policy_denied", message)
                scope.check("create", records)
        return order, lines

    def _announce(self, order: Records, request: Json) -> None:
        if "order_id" not in request:
            order._agent_ask_for_review(request.get("note"))

    def _order_fields(self) -> tuple[str, ...]:
        """The fields that replies, warnings and limits are made from."""
        return (*reads.ORDER_KEYS, "currency_id", "currency_rate")

    def _plain(self, order: Records, lines: Records) -> Json:
        plain_lines = [replies.plain(line, reads.LINE_KEYS) for line in lines]
        return {**replies.plain(order, self._order_fields()), "order_line": plain_lines}

    def _beyond_limits(self, call: Call, request: Json, priced: Callable[[], Json]) -> list[str]:
        """The limits that a request exceeds. It is priced only if an amount limit needs that."""
        limits, beyond = call.policy.document.get("limits", {}), []
        discount = max(line.get("discount", 0) for line in request["lines"])
        if discount > limits.get("max_discount", 0):
            beyond.append("max_discount")
        most = limits.get("max_quantity")
        if most and self._most_of_a_product(call, request) > most:
            beyond.append("max_quantity")
        # With hidden amounts, trying quantities against the limit would find the price out.
        if "max_amount" in limits and (reads.hides_money(call) or _exceeds(call, priced())):
            beyond.append("max_amount")
        return beyond

    def _most_of_a_product(self, call: Call, request: Json) -> float:
        """The largest quantity that the order would hold of a requested product, over all lines."""
        totals: defaultdict[int, float] = defaultdict(float)
        for line in request["lines"]:
            totals[line["product_id"]] += line["quantity"]
        for line in call.env[ORDER].browse(request.get("order_id")).order_line:
            if line.product_id.id in totals:
                totals[line.product_id.id] += line[compat.LINE_UNIT]._compute_quantity(
                    line.product_uom_qty, line.product_id.uom_id, round=False
                )
        return round(max(totals.values()), 6)

    def _check_within_limits(self, call: Call, order: Records) -> None:
        """The stored order may differ from the priced one, since automations have run on it."""
        if "max_amount" in call.policy.document.get("limits", {}) and _exceeds(
            call, replies.plain(order, ("amount_untaxed", "currency_rate"))
        ):
            message = "An automation in Odoo would take this order beyond the amount limit."
            raise Refusal("business_rule", f"{message} Nothing was changed.")


def _exceeds(call: Call, order: Json) -> bool:
    untaxed = order["amount_untaxed"] / (order["currency_rate"] or 1)
    limit = call.policy.document["limits"]["max_amount"]
    return bool(call.env.company.currency_id.compare_amounts(untaxed, limit) > 0)
