"""A new draft from an earlier document: the same products, units and sections at today's prices."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal, not_in_policy
from ...kernel.orm.types import Records
from . import revising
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


def is_for_same_party(kit: Kit, source_id: int, party_id: int) -> bool:
    source, party = kit.documents.model.browse(source_id), kit.parties.model.browse(party_id)
    held = source[kit.spec.party.field]
    return bool(kit.parties.among(held.ids).commercial_partner_id == party.commercial_partner_id)


def _kept(kit: Kit, source: Records, *, with_texts: bool) -> Records:
    wanted = [("id", "in", source.product_id.ids), *kit.spec.products.domain]
    products, quantity = kit.products.search(wanted), kit.spec.lines.quantity

    def is_kept(line: Records) -> bool:
        if line.display_type:
            return with_texts and line.display_type in _TEXTS
        return line.product_id in products and line[quantity] > 0 and kit.pack._is_goods(line)

    return source.filtered(lambda line: kit.pack._stands_alone(line) and is_kept(line))


def lines(kit: Kit, source_id: int, party_id: int | None) -> list[Json]:
    """Sections and notes may hold what was agreed with a party, so no other gets them."""
    own, source = kit.spec.lines, _source(kit, source_id)
    kit.lines.state_view()
    is_same = bool(party_id and is_for_same_party(kit, source_id, kit.parties.get(party_id).id))
    code = own.party_code if is_same and kit.lines.shows(own.party_code) else ""
    return [
        {"display_type": line.display_type, "text": line.name}
        if line.display_type
        else {
            "product_id": line.product_id.id,
            "quantity": line[own.quantity],
            "unit_id": line[own.unit].id,
            **({kit.spec.code_key: line[code]} if code and line[code] else {}),
        }
        for line in _kept(kit, source, with_texts=is_same)
    ]


def warnings(kit: Kit, values: Json, source_id: int | None) -> list[Json]:
    """A draft's own, and how it differs from the document that it copies, if it does."""
    copied = source_id and kit.documents.among([source_id])
    own = _differences(kit, copied.id, values) if copied else ()
    return [*kit.pack._warnings(kit.call, values), *own]


def _differences(kit: Kit, source_id: int, values: Json) -> Iterator[Json]:
    """``values`` are the copy's plain values, whose first lines are the copied ones."""
    source, own = _source(kit, source_id), kit.spec.lines
    is_same = is_for_same_party(kit, source_id, values[kit.spec.party.field])
    kept, copied = _kept(kit, source, with_texts=is_same), values[own.field]
    taken_over = {line["product_id"] for line in copied[len(kept) :]} - {None}
    if left := [line for line in source - kept if line.product_id.id not in taken_over]:
        message = (
            f"Lines not copied: {len(left)}. They are no ordinary products, no longer offered, or"
            f" texts for another {kit.spec.party.key}."
        )
        yield {"code": "lines_left_out", "message": message}
    moved = []
    for old, new in zip(kept, copied, strict=False):
        was, now = (revising.net_price(one["price_unit"], one["discount"]) for one in (old, new))
        is_alike = (new["product_id"], new[own.unit]) == (old.product_id.id, old[own.unit].id)
        moved += [[new["product_id"], was, now]] if is_alike and was != now else []
    yield from price_changes(kit, moved)


def price_changes(kit: Kit, moved: Sequence[Any]) -> list[Json]:
    """``moved`` has a product's id, its earlier price and today's for each line."""
    if not moved or kit.hides_money or not kit.lines.shows("product_id"):
        return []
    names = kit.pack._product_names(kit.call, {product_id for product_id, _, _ in moved})
    return [
        {
            "code": "price_changed",
            "message": f"The price of {names[product_id] or f'product {product_id}'}, after any"
            f" discount, was {was:.15g} and is now {now:.15g}.",
            "product_id": product_id,
            "was": was,
            "now": now,
        }
        for product_id, was, now in moved
        if product_id in names
    ]
