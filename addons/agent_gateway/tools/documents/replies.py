"""A document as an agent gets it.

One that is stored, one that is only priced and one that waits in a proposal all take the same way:
first their plain values, then the policy's masks.
"""

from collections.abc import Iterable
from typing import Any

from ...kernel.core.canonical import Json
from ...kernel.declarations.contacts import PARTNER
from ...kernel.declarations.document import Lines
from ...kernel.orm.types import Records
from ...kernel.scope.call import record_url
from ...kernel.scope.rendering import link
from ...kernel.scope.scope import Scope
from .kit import Kit

MAX_LINES_SHOWN = 500
ADDRESS_FIELDS = ("street", "street2", "zip", "city", "state_id", "country_id")


def plain(record: Records, names: Iterable[str]) -> Json:
    """Unmasked values as JSON can hold them, of a stored record or an unsaved one."""
    values = {name: _plain(record._fields[name].type, record[name]) for name in names}
    return {"id": record.id or None, **values}


def _plain(kind: str, value: Any) -> Any:
    if kind == "many2one":
        return value._origin.id or None
    if kind in ("date", "datetime"):
        return str(value) if value else None
    return None if value is False else value


def of_draft(kit: Kit, document: Records, lines: Records) -> Json:
    """The plain values that replies, warnings and limits are made from."""
    own = kit.spec.lines
    return {
        **plain(document, kit.pack._draft_fields()),
        own.field: plain_lines(kit.spec.lines, lines),
    }


def plain_lines(own: Lines, lines: Records) -> list[Json]:
    has_codes = own.party_code and any(lines.mapped(own.party_code))
    names = (*own.keys, own.party_code) if has_codes else own.keys
    return [plain(line, names) for line in lines]


def stored(kit: Kit, document_id: int, names: Iterable[str], line_names: Iterable[str]) -> Json:
    """The plain values of a document in the agent's scope, and of those of its lines that are."""
    call, own = kit.call, kit.spec.lines
    document, lines = kit.documents.get(document_id, kit.spec.domain), call.open_scope(own.model)
    call.returned(kit.spec.model, document.ids)
    values = plain(document, _accessible(kit.documents, names))
    if lines is None:
        return {**values, own.field: []}
    wanted = _accessible(lines, line_names)
    found = lines.search(
        [(own.parent, "=", document_id), *own.domain],
        order="sequence, id" if lines.can_filter("sequence") else "id",
        limit=MAX_LINES_SHOWN + 1,
        fetch=wanted,
    )
    call.returned(own.model, found.ids)
    return {**values, own.field: [plain(line, wanted) for line in found]}


def _accessible(scope: Scope, names: Iterable[str]) -> list[str]:
    return [name for name in names if name in scope.model._fields and scope.may_access(name)]


def get(kit: Kit, document_id: int) -> Json:
    spec = kit.spec
    names = (*spec.keys, *spec.progress, "currency_id")
    shown = linked(kit, stored(kit, document_id, names, (*spec.lines.keys, *spec.lines.progress)))
    contacts = [shown[key] for key in spec.addresses.values() if isinstance(shown.get(key), dict)]
    if contacts and (partners := kit.call.open_scope(PARTNER)):
        found = partners.read(partners.among(contact["id"] for contact in contacts), ADDRESS_FIELDS)
        written = {row.pop("id"): _one_line(row) for row in found}
        for contact in contacts:
            contact["address"] = written.get(contact["id"])
    _add_others(kit, shown)
    if spec.report:
        base = kit.documents.model.get_base_url()
        shown["pdf_url"] = f"{base}/report/pdf/{spec.report}/{document_id}"
    return shown


def _add_others(kit: Kit, shown: Json) -> None:
    """The fields that the rules list besides the tool's own, under their technical names."""
    spec, lines = kit.spec, kit.call.open_scope(kit.spec.lines.model)
    kit.documents.add_others([shown], (*spec.keys, *spec.progress))
    if lines:
        kit.lines.add_others(shown["lines"], (*spec.lines.keys, *spec.lines.progress))


def _one_line(address: Json) -> str | None:
    parts = (part["name"] if isinstance(part, dict) else part for part in address.values())
    return ", ".join(part for part in parts if isinstance(part, str)) or None


def linked(kit: Kit, values: Json) -> Json:
    return {**masked(kit, values), "url": record_url(kit.documents.model.browse(values["id"]))}


def masked(kit: Kit, values: Json) -> Json:
    spec, lines = kit.spec, values[kit.spec.lines.field]
    [shown] = kit.documents.masked([values], {**spec.keys, **spec.progress})
    if len(lines) > MAX_LINES_SHOWN:
        shown.setdefault("truncated", []).append("lines")
    return {**shown, "lines": _lines(kit, lines[:MAX_LINES_SHOWN]) if lines else []}


def _lines(kit: Kit, lines: list[Json]) -> list[Json]:
    keys = {**kit.spec.lines.keys, **kit.spec.lines.progress}
    named = kit.lines.shows("product_id")
    if named:
        del keys["product_id"]  # Odoo's name field alone would not tell variants apart.
    ids = {line["product_id"] for line in lines if line.get("product_id")}
    names = kit.pack._product_names(kit.call, ids) if named else {}
    described = kit.pack._described_products(kit.call, ids, names) if named else set()
    code = kit.spec.lines.party_code
    rows = kit.lines.masked([{code: None, **line} for line in lines], keys)
    for row, line in zip(rows, lines, strict=True):
        if not line.get(code):
            row.pop(kit.spec.code_key, None)
        product = line.get("product_id")
        if named:
            row["product"] = product and link(kit.call, kit.spec.products.model, product, names)
        if (product or not named) and product not in described and "description" in row:
            row["description"] = None
        if row.get("display_type") in (None, "product"):
            row.pop("display_type", None)
    return rows
