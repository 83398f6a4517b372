"""A carrier's freight, at the rate that Odoo's Add Shipping would take."""

from odoo.addons.agent_gateway import api
from odoo.fields import Command

from .quotation import SPEC

CARRIER, FIELD = "delivery.carrier", "carrier_id"


def _check(call: api.Call) -> None:
    if CARRIER not in call.env:
        raise api.invalid("This database has no delivery methods, so there is no carrier.")
    if not call.scope(SPEC.model).shows(FIELD):
        raise api.not_in_policy(f"carrier needs {FIELD} in the rule for {SPEC.model}.")


def resolved(call: api.Call, given: api.Json) -> api.Json:
    _check(call)
    carrier_id = api.choosing.from_table(call, CARRIER, "carrier", given["carrier"])
    return {**{key: value for key, value in given.items() if key != "carrier"}, FIELD: carrier_id}


def add(call: api.Call, order: api.Records, carrier_id: int, trace: api.Trace | None) -> None:
    """It takes the place of any earlier freight."""
    _check(call)
    carrier = call.scope(CARRIER).get(carrier_id)
    if not carrier.available_carriers(order.partner_shipping_id, order):
        raise api.Refusal("business_rule", "This carrier does not take this order or address.")
    rate = carrier.rate_shipment(order)
    if not rate.get("success"):
        message = "This carrier gives no rate for this order. A person has to add the freight."
        raise api.Refusal("business_rule", message).withholding(str(rate.get("error_message")))
    values = order._prepare_delivery_line_vals(carrier, rate["price"])
    del values["order_id"]
    if trace is None:
        order.update({FIELD: carrier.id, SPEC.lines.field: [Command.create(values)]})
        return
    earlier = order.order_line.filtered("is_delivery")
    commands = [*map(Command.delete, earlier.ids), Command.create(values)]
    api.form.write_lines(call, order, SPEC.lines.field, commands)
    api.form.write_header(call, order, {FIELD: carrier.id, "recompute_delivery_price": False})
    trace.about("draft", earlier | order.order_line.filtered("is_delivery"), ("product_id",))
