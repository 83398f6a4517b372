"""Changing and removing the lines of a draft."""

from typing import Any

from odoo.fields import Command

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal, invalid, operator_lacks
from ...kernel.orm.types import Records
from . import party_codes
from .kit import Kit


def touched(kit: Kit, request: Json) -> Records:
    """The lines that are changed, then those that are removed."""
    changed = [one["line_id"] for one in request.get("change", ())]
    return kit.lines.model.browse([*changed, *request.get("remove", ())])


def check(kit: Kit, draft: Records, request: Json) -> None:
    own, ids = kit.spec.lines, touched(kit, request).ids
    if len(set(ids)) < len(ids):
        raise invalid("A line is named twice in change and remove.")
    lines, operator = kit.lines.get(ids, [(own.parent, "=", draft.id)]), kit.call.operator_env
    if operator is not None and not lines.with_env(operator).has_access("write"):
        raise operator_lacks(kit.call.caller.operator, "change these lines")
    if not all(map(kit.pack._stands_alone, lines)):
        message = "One of these lines belongs to a combo or a promotion, or the like. Ask a person."
        raise Refusal("business_rule", message)
    for change, line in zip(request["change"], lines, strict=False):
        if len(change) == 1:
            raise invalid(f"Line {line.id}: give the quantity, price or note that is to change.")
        if line.display_type and change.keys() != {"line_id", "note"}:
            raise invalid(f"Line {line.id} is a section or a note, which has only its text: note.")
        if line._fields[own.quantity].convert_to_cache(change.get("quantity", 1), line) <= 0:
            raise invalid(
                f"Line {line.id}: the quantity must be more than 0. Use remove to drop it."
            )
        if line.product_id:
            kit.products.with_archived().get(line.product_id.id)


def described(kit: Kit, document: Records, values: Json, note: str) -> str:
    """Odoo's own description of a line with these values, and the note after it."""
    return f"{kit.unsaved_line(document, values).name}\n{note}"


def discounts(kit: Kit, request: Json) -> dict[int, float]:
    """By line: a new discount, or one that was typed earlier and now covers another quantity."""
    own, found = kit.spec.lines, {}
    if "max_discount" not in kit.spec.limits.keys:
        return {}  # The agent gives none, and Odoo sets it again with the price.
    for change, line in zip(request.get("change", ()), touched(kit, request), strict=False):
        if "discount" in change:
            found[line.id] = change["discount"]
        elif "quantity" in change and line.discount:
            draft, names = line[own.parent], ("product_id", own.quantity, own.unit)
            header = {name: draft[name] for name in (kit.spec.party.field, *kit.spec.pricing)}
            fresh = kit.unsaved_line(draft.new(header), {name: line[name] for name in names})
            if fresh.discount != line.discount:
                found[line.id] = line.discount
    return found


def edits(kit: Kit, draft: Records, request: Json) -> list[Any]:
    """Odoo's commands for the lines that are changed and removed."""
    own, typed, commands = kit.spec.lines, discounts(kit, request), []
    for change, line in zip(request.get("change", ()), touched(kit, request), strict=False):
        values = {own.quantity: change["quantity"]} if "quantity" in change else {}
        if line.id in typed:
            values["discount"] = typed[line.id]
        if code := change.get(kit.spec.code_key):
            values[own.party_code] = party_codes.tidy(code)
        if note := change.get("note"):
            kept = {"product_id": line.product_id, own.quantity: line[own.quantity], **values}
            values["name"] = described(kit, draft, kept, note) if line.product_id else note
        commands += [Command.update(line.id, values)] if values else []
    return [*commands, *map(Command.delete, request.get("remove", ()))]


def prices(lines: Records) -> dict[int, tuple[float, float]]:
    return {line.id: (line.price_unit, line.discount) for line in lines.filtered("product_id")}


def repriced(lines: Records, before: dict[int, tuple[float, float]], request: Json) -> list[Any]:
    """For each line whose price has moved unasked: its product, and the price before and after."""
    asked = {one["line_id"] for one in request.get("change", ()) if "discount" in one}
    found = []
    agreed = {one["line_id"] for one in request.get("change", ()) if "price" in one}
    for line in (line for line in lines if line.id in before.keys() - agreed):
        price, discount = before[line.id]
        was = net_price(price, line.discount if line.id in asked else discount)
        if was != (now := net_price(line.price_unit, line.discount)):
            found.append([line.product_id.id, was, now])
    return found


def net_price(price: float, discount: float) -> float:
    return round(price * (1 - discount / 100), 6)
