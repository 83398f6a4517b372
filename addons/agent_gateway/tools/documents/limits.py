"""How far a draft goes without a person."""

from collections import defaultdict
from collections.abc import Callable

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal
from ...kernel.orm.types import Records
from . import drafting, replies, revising
from .kit import Kit


def exceeded(kit: Kit, request: Json, priced: Callable[[], Json]) -> list[str]:
    """The limits that a request exceeds. It is priced only if an amount limit needs that."""
    limits, beyond = kit.limits, []
    given = (line.get("discount", 0) for line in request["lines"])
    discount = max([0, *given, *revising.discounts(kit, request).values()])
    if discount > limits.get("max_discount", 0):
        beyond.append("max_discount")
    most = limits.get("max_quantity")
    if most and _most_of_a_product(kit, request) > most:
        beyond.append("max_quantity")
    # With hidden amounts, trying quantities against the limit would find the price out.
    if "max_amount" in limits and (kit.hides_money or _is_too_dear(kit, priced())):
        beyond.append("max_amount")
    return beyond


def _most_of_a_product(kit: Kit, request: Json) -> float:
    """The largest quantity that the draft would hold of a requested product, over all lines."""
    own = kit.spec.lines
    totals: defaultdict[int, float] = defaultdict(float)
    changed = {
        one["line_id"]: one["quantity"] for one in request.get("change", ()) if "quantity" in one
    }
    asked = {line.product_id.id for line in kit.lines.model.browse(changed)}

    def count(product: Records, unit: Records, quantity: float) -> None:
        totals[product.id] += unit._compute_quantity(quantity, product.uom_id, round=False)

    new = [line for line in drafting.new_lines(kit, request) if "product_id" in line]
    products = kit.products.model.browse(line["product_id"] for line in new)
    for line, product in zip(new, products, strict=True):
        unit = product.uom_id.browse(line.get(own.unit)) or product.uom_id
        count(product, unit, line[own.quantity])
    for line in drafting.existing(kit, request)[own.field]:
        if line.product_id.id in {*asked, *products.ids} and line.id not in request.get(
            "remove", ()
        ):
            count(line.product_id, line[own.unit], changed.get(line.id, line[own.quantity]))
    return round(max(totals.values(), default=0), 6)


def check_stored(kit: Kit, draft: Records) -> None:
    """The stored draft may differ from the priced one, since automations have run on it."""
    if "max_amount" in kit.limits and _is_too_dear(
        kit, replies.plain(draft, ("amount_untaxed", "currency_rate"))
    ):
        message = f"An automation in Odoo would take this {kit.spec.key} beyond the amount limit."
        raise Refusal("business_rule", f"{message} Nothing was changed.")


def _is_too_dear(kit: Kit, values: Json) -> bool:
    untaxed = values["amount_untaxed"] / (values["currency_rate"] or 1)
    currency = kit.call.env.company.currency_id
    return bool(currency.compare_amounts(untaxed, kit.limits["max_amount"]) > 0)
