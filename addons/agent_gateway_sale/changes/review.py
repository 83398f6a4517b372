"""A proposed quotation in the words and formats of the person who decides on it."""

from collections.abc import Iterator

from odoo.addons.agent_gateway.changes import sections
from odoo.addons.agent_gateway.changes.sections import Row, Section
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.core.text import reveal
from odoo.addons.agent_gateway.orm.types import Env, Records
from odoo.tools import format_amount

from ..compat import LINE_UNIT
from ..scope.reads import AMOUNTS, ORDER

_ADDRESSES = ("partner_invoice_id", "partner_shipping_id")
TERMS = (
    "partner_id",
    "client_order_ref",
    *_ADDRESSES,
    "pricelist_id",
    "fiscal_position_id",
    "payment_term_id",
    "user_id",
)


def hidden(env: Env) -> Section:
    row = Row(env._("Lines and totals"), None, None, hidden=True)
    return Section("", env._("Quotation"), None, [row], is_new=True)


def priced(env: Env, plan: Json) -> Section:
    """What decides comes first: the limits exceeded, the lines and the totals."""
    [entry] = plan["diff"]
    changes, is_new = entry["changes"], not entry["id"]
    currency = env["res.currency"].browse(changes["currency_id"]["to"])
    customer = changes["partner_id"]["to"]
    terms = {
        name: {"from": None, "to": changes[name]["to"]}
        for name in (TERMS if is_new else TERMS[:1])
        if changes[name]["to"] and not (name in _ADDRESSES and changes[name]["to"] == customer)
    }
    [head] = sections.sections(env, [{"model": ORDER, "id": entry["id"], "changes": terms}])
    rows = [
        Row(env._("Needs approval"), None, "\n".join(_reasons(env, plan))),
        *(_line(env, currency, n, line) for n, line in enumerate(changes["order_line"]["to"], 1)),
        *(_amount(env, currency, name, changes[name], is_new=is_new) for name in AMOUNTS),
        *head.rows[1:],
    ]
    if note := changes["internal_note"]["to"]:
        rows.append(Row(env._("Agent's note"), None, reveal(note), note=env._("not verified")))
    customer_name = head.rows[0].new or ""
    if is_new:
        return Section(env._("New quotation for"), customer_name, None, rows, is_new=True)
    return Section(env._("New line on"), f"{head.title}, {customer_name}", head.url, rows, True)


def _reasons(env: Env, plan: Json) -> Iterator[str]:
    limits, beyond = plan["limits"], plan["beyond_limits"]
    if "max_discount" in beyond:
        limit = f"{limits.get('max_discount', 0):g}%"
        yield env._("A discount is above the agent's limit of %s.", limit)
    if "max_quantity" in beyond:
        yield env._(
            "A quantity is above the agent's limit of %s.", f"{limits['max_quantity']:.15g}"
        )
    if "max_amount" in beyond:
        limit = format_amount(env, limits["max_amount"], env.company.currency_id)
        yield env._("The agent may draft up to %s before tax.", limit)


def _line(env: Env, currency: Records, number: int, line: Json) -> Row:
    unit = env["uom.uom"].browse(line[LINE_UNIT]).exists().name or ""
    price, subtotal = (
        format_amount(env, line[n], currency) for n in ("price_unit", "price_subtotal")
    )
    discount = " " + env._("less %s", f"{line['discount']:g}%") if line["discount"] else ""
    quantity = f"{line['product_uom_qty']:.15g} {unit}"
    figures = f"{quantity} \N{MULTIPLICATION SIGN} {price}{discount} = {subtotal}"
    return Row(env._("Line %s", number), None, f"{reveal(line['name'])}\n{figures}")


def _amount(env: Env, currency: Records, name: str, values: Json, *, is_new: bool) -> Row:
    text = format_amount(env, values["to"], currency)
    if not is_new:
        before = format_amount(env, values["from"], currency)
        text = env._("%(after)s (before: %(before)s)", after=text, before=before)
    return Row(env[ORDER]._fields[name]._description_string(env), None, text)
