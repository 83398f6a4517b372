"""How far a draft goes without a person."""

from collections import defaultdict
from collections.abc import Iterable

from ...kernel.core.canonical import Json
from ...kernel.orm.types import Records
from . import prices
from .kit import Kit


def is_too_generous(kit: Kit, discounts: Iterable[float]) -> bool:
    return max(discounts, default=0) > kit.limits.get("max_discount", 0)


def exceeded(
    kit: Kit, request: Json, draft: Records, lines: Records, discounts: Iterable[float]
) -> list[str]:
    """The limits that a draft exceeds. ``lines`` are those whose quantity the agent has given."""
    limits, beyond = kit.limits, ["price"] if prices.are_proposed(request) else []
    if is_too_generous(kit, discounts):
        beyond.append("max_discount")
    if (most := limits.get("max_quantity")) and _most_of_a_product(kit, draft, lines) > most:
        beyond.append("max_quantity")
    # With hidden amounts, trying quantities against the limit would find the price out.
    if "max_amount" in limits and (kit.hides_money or _is_too_dear(kit, draft)):
        beyond.append("max_amount")
    return beyond


def _most_of_a_product(kit: Kit, draft: Records, lines: Records) -> float:
    """The largest quantity that the draft holds of a requested product, over all its lines."""
    own, asked = kit.spec.lines, set(lines.product_id._origin)
    totals: defaultdict[Records, float] = defaultdict(float)
    for line in draft[own.field]:
        if (product := line.product_id._origin) in asked:
            unit = line[own.unit]
            totals[product] += unit._compute_quantity(line[own.quantity], product.uom_id, False)
    return round(max(totals.values(), default=0), 6)


def _is_too_dear(kit: Kit, draft: Records) -> bool:
    untaxed = draft.amount_untaxed / (draft.currency_rate or 1)
    currency = kit.call.env.company.currency_id
    return bool(currency.compare_amounts(untaxed, kit.limits["max_amount"]) > 0)
