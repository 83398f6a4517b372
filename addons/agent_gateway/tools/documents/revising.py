"""Changing and removing the lines of a draft, and setting its header."""

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal, invalid
from ...kernel.executor import confirmed
from ...kernel.executor.trace import Trace
from ...kernel.orm.types import Records
from . import options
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
        raise Refusal("policy_denied", "The key's operator may not change these lines.")
    if not all(map(kit.pack._stands_alone, lines)):
        message = "One of these lines hangs together with others, as in a combo. Ask a person."
        raise Refusal("business_rule", message)
    for change, line in zip(request["change"], lines, strict=False):
        if len(change) == 1:
            raise invalid(f"Line {line.id}: give the quantity, discount or note that is to change.")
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
    return f"{kit.lines.model.new({kit.spec.lines.parent: document, **values}).name}\n{note}"


def _unsaved(kit: Kit, header: Json, values: Json) -> Records:
    return kit.lines.model.new({kit.spec.lines.parent: kit.documents.model.new(header), **values})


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
            if (
                _unsaved(kit, header, {name: line[name] for name in names}).discount
                != line.discount
            ):
                found[line.id] = line.discount
    return found


def store(kit: Kit, draft: Records, request: Json, trace: Trace) -> None:
    spec, lines, typed = kit.spec, touched(kit, request), discounts(kit, request)
    header = options.given(kit, request)
    trace.about("draft", draft, header)
    trace.about("draft", lines, (spec.lines.quantity, "discount", "name"))
    if shared := header.keys() & kit.lines.model._fields.keys():
        trace.about("draft", draft[spec.lines.field], shared)
    # sudo: an agent's user has no right to edit or delete, so that no other door of Odoo could give
    # it one. The draft is locked, the scope and the operator are checked, and the trace is judged.
    draft, lines = draft.sudo(), lines.sudo()
    for change, line in zip(request["change"], lines, strict=False):
        values = {spec.lines.quantity: change["quantity"]} if "quantity" in change else {}
        if line.id in typed:
            values["discount"] = typed[line.id]
        line.write(values)
        if note := change.get("note"):
            kept = {name: line[name] for name in ("product_id", spec.lines.quantity)}
            line.name = described(kit, draft.sudo(False), kept, note) if line.product_id else note
    lines.browse(request["remove"]).unlink()
    if header:
        confirmed.store(draft, header)
