"""A new draft from an earlier document: the same products, units and sections at today's prices."""

from collections.abc import Iterator

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal, not_in_policy
from ...kernel.orm.types import Records
from .drafting import MAX_LINES
from .kit import Kit

_TEXTS = ("line_section", "line_subsection", "line_note")


def party_id(kit: Kit, source_id: int) -> int | None:
    field = kit.spec.party.field
    return kit.documents.get(source_id)[field].id if kit.documents.shows(field) else None


def _source(kit: Kit, source_id: int) -> Records:
    own, lines = kit.spec.lines, kit.lines
    kit.documents.get(source_id)
    if not all(map(lines.shows, ("product_id", own.quantity, own.unit, "display_type", "name"))):
        raise not_in_policy(
            f"Parts of this {kit.spec.key}'s lines are hidden, so it is not copied."
        )
    order = "sequence, id" if lines.can_filter("sequence") else "id"
    found = lines.search([(own.parent, "=", source_id)], order=order, limit=MAX_LINES + 1)
    if len(found) > MAX_LINES:
        raise Refusal("too_large", f"An agent's draft takes at most {MAX_LINES} lines.")
    return found


def _kept(kit: Kit, source: Records) -> Records:
    wanted = [("id", "in", source.product_id.ids), *kit.spec.products.domain]
    products, quantity = kit.products.search(wanted), kit.spec.lines.quantity
    return source.filtered(
        lambda line: (
            kit.pack._stands_alone(line)
            and (
                line.display_type in _TEXTS or (line.product_id in products and line[quantity] > 0)
            )
        )
    )


def lines(kit: Kit, source_id: int) -> list[Json]:
    own = kit.spec.lines
    kit.lines.state_view()
    return [
        {"display_type": line.display_type, "text": line.name}
        if line.display_type
        else {
            "product_id": line.product_id.id,
            "quantity": line[own.quantity],
            "unit_id": line[own.unit].id,
        }
        for line in _kept(kit, _source(kit, source_id))
    ]


def warnings(kit: Kit, values: Json, source_id: int | None) -> list[Json]:
    """A draft's own, and how it differs from the document that it copies, if it does."""
    copied = source_id and kit.documents.among([source_id])
    own = _differences(kit, copied.id, values) if copied else ()
    return [*kit.pack._warnings(kit.call, values), *own]


def _differences(kit: Kit, source_id: int, values: Json) -> Iterator[Json]:
    """``values`` are the copy's plain values, whose first lines are the copied ones."""
    source = _source(kit, source_id)
    kept, own = _kept(kit, source), kit.spec.lines
    if left := len(source - kept):
        message = f"Lines not copied: {left}. They are no ordinary products, or no longer offered."
        yield {"code": "lines_left_out", "message": message}
    if kit.hides_money:
        return
    names = kit.pack._product_names(kit.call, set(kept.product_id.ids))
    for old, new in zip(kept, values[own.field], strict=False):
        was, now = (round(one["price_unit"] * (1 - one["discount"] / 100), 6) for one in (old, new))
        if new["product_id"] == old.product_id.id and was != now:
            name = names.get(new["product_id"]) or f"product {new['product_id']}"
            message = (
                f"The price of {name}, after any discount, was {was:.15g} and is now {now:.15g}."
            )
            yield {
                "code": "price_changed",
                "message": message,
                "product_id": new["product_id"],
                "was": was,
                "now": now,
            }
