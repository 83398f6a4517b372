"""A request's prices: ``expected_price`` only compares, and ``price`` needs a person."""

from collections.abc import Iterator
from typing import NamedTuple

from odoo.fields import Command
from odoo.tools import float_compare, formatLang

from ...kernel.core.canonical import Json
from ...kernel.core.errors import not_in_policy
from ...kernel.executor import form, notes
from ...kernel.orm.types import Records
from .kit import Kit
from .revising import net_price

DIFFERS = "price_differs"


class Asked(NamedTuple):
    """A line of a request, and the line that it has become or changed."""

    given: Json
    line: Records


class Comparison(NamedTuple):
    """Both prices are for one unit, after any discount."""

    number: int
    product_id: int
    named: float
    odoos: float


def _given(request: Json, key: str) -> bool:
    return any(key in line for line in (*request["lines"], *request.get("change", ())))


def are_proposed(request: Json) -> bool:
    return _given(request, "price")


def check(kit: Kit, request: Json) -> None:
    if are_proposed(request) and not kit.limits.get("propose_prices"):
        raise not_in_policy("This agent may not propose prices: that takes `propose_prices`.")
    if kit.hides_money and (are_proposed(request) or _given(request, "expected_price")):
        raise not_in_policy("Prices are hidden from this agent, so it cannot give or compare one.")


def _per_unit_of_line(kit: Kit, asked: Asked, price: float) -> float:
    """A line can be entered in a larger unit than it was asked in."""
    unit = asked.line[kit.spec.lines.unit]
    asked_in = unit.browse(asked.given.get("unit_id", unit.id))
    return float(asked_in._compute_price(price, unit)) if asked_in != unit else price


def _odoos_price(kit: Kit, draft: Records, asked: Asked) -> float:
    """A line that is changed may have been given another price before, so it is priced anew."""
    own, line = kit.spec.lines, asked.line
    if "line_id" in asked.given:
        header = {name: draft[name] for name in (kit.spec.party.field, *kit.spec.pricing)}
        fresh = draft.new({**header, "company_id": draft.company_id})
        values = {"product_id": line.product_id.id, own.quantity: line[own.quantity]}
        line = kit.unsaved_line(
            fresh, kit.line_values(fresh, {**values, own.unit: line[own.unit].id})
        )
    return net_price(line.price_unit, line.discount)


def _number(draft: Records, kit: Kit, line: Records) -> int:
    lines = draft[kit.spec.lines.field]
    return (
        list(lines.sorted(lambda one: (one.sequence, one.id)) if draft.id else lines).index(line)
        + 1
    )


def agree(kit: Kit, draft: Records, lines: list[Asked]) -> list[Comparison]:
    """Type the agreed prices over Odoo's own, as a person would. No pricelist's discount stays."""
    found, commands = [], []
    for asked in (one for one in lines if "price" in one.given):
        line, odoos = asked.line, _odoos_price(kit, draft, asked)
        values = {"price_unit": _per_unit_of_line(kit, asked, asked.given["price"])}
        if line.discount and "discount" not in asked.given:
            values["discount"] = 0
        named = net_price(values["price_unit"], asked.given.get("discount", 0))
        found.append(Comparison(_number(draft, kit, line), line.product_id.id, named, odoos))
        if draft.id:
            commands.append(Command.update(line.id, values))
        else:
            line.update(values)
    form.write_lines(kit.call, draft, kit.spec.lines.field, commands)
    return found


def differing(kit: Kit, draft: Records, lines: list[Asked]) -> list[Comparison]:
    found = []
    for asked in (one for one in lines if "expected_price" in one.given):
        line, digits = asked.line, draft.env["decimal.precision"].precision_get("Product Price")
        expected = round(_per_unit_of_line(kit, asked, asked.given["expected_price"]), 6)
        ours = net_price(line.price_unit, line.discount)
        if float_compare(expected, ours, precision_digits=digits):
            found.append(Comparison(_number(draft, kit, line), line.product_id.id, expected, ours))
    return found


def note(kit: Kit, draft: Records, found: list[Comparison]) -> None:
    """Whoever confirms the draft must know too."""
    env = kit.call.env
    names = kit.pack._product_names(kit.call, {one.product_id for one in found})
    rows = [
        env._(
            "Line %(line)s, %(product)s: %(expected)s was expected, and the price is %(price)s.",
            line=one.number,
            product=names.get(one.product_id) or "",
            expected=formatLang(env, one.named, dp="Product Price"),
            price=formatLang(env, one.odoos, dp="Product Price"),
        )
        for one in found
    ]
    if rows:
        notes.log(kit.call, draft, "\n".join([env._("The prices differ."), *rows]))


def warnings(kit: Kit, stored: list[list[float]]) -> Iterator[Json]:
    if not stored or kit.hides_money:
        return
    names = kit.pack._product_names(kit.call, {row[1] for row in stored})
    for number, product_id, expected, price in stored:
        message = (
            f"Line {number}, {names.get(product_id) or 'a product'}: {expected:.15g} was expected,"
            f" and the price is {price:.15g} after any discount."
        )
        which = {"line": number, "product_id": product_id}
        yield {
            "code": DIFFERS,
            "message": message,
            **which,
            "expected_price": expected,
            "price": price,
        }
