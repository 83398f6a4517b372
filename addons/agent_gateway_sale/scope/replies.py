"""Products and orders as an agent gets them.

An order that is stored, one that is only priced and one that waits in a proposal all take the same
way: first their plain values, then the policy's masks.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.orm.types import Records
from odoo.addons.agent_gateway.scope import rendering
from odoo.addons.agent_gateway.scope.call import Call
from odoo.addons.agent_gateway.scope.scope import Scope

from . import reads
from .reads import LINE, PRODUCT, VARIANT, VARIANT_FIELD

MAX_LINES_SHOWN = 500
# Odoo writes these into a line's description.
_DESCRIBING = ("name", "default_code", "description_sale", VARIANT_FIELD)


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


def renamed(row: Json, keys: Mapping[str, str]) -> Json:
    if "truncated" in row:
        row["truncated"] = [keys.get(name, name) for name in row["truncated"]]
    return {keys.get(name, name): value for name, value in row.items()}


def masked(scope: Scope, stored: list[Json], keys: Mapping[str, str]) -> list[Json]:
    """Plain values under the scope's masks and denials, by their keys in a reply."""
    names = [name for name in keys if stored and name in stored[0] and name in scope.readable]
    return [renamed(row, keys) for row in rendering.rows(scope, stored, names)]


def stored_order(
    call: Call, order_id: int, names: Iterable[str], line_names: Iterable[str]
) -> Json:
    """The plain values of an order in the agent's scope, and of those of its lines that are."""
    orders, lines = call.scope(reads.ORDER), reads.open_scope(call, LINE)
    order = orders.get(order_id)
    call.returned(reads.ORDER, order.ids)
    values = plain(order, _accessible(orders, names))
    if lines is None:
        return {**values, "order_line": []}
    wanted = _accessible(lines, line_names)
    found = lines.search(
        [("order_id", "=", order_id)],
        order="sequence, id" if lines.can_filter("sequence") else "id",
        limit=MAX_LINES_SHOWN + 1,
        fetch=wanted,
    )
    call.returned(LINE, found.ids)
    return {**values, "order_line": [plain(line, wanted) for line in found]}


def _accessible(scope: Scope, names: Iterable[str]) -> list[str]:
    return [name for name in names if name in scope.model._fields and scope.may_access(name)]


def order(call: Call, values: Json) -> Json:
    keys = {**reads.ORDER_KEYS, **reads.ORDER_PROGRESS_KEYS}
    [shown] = masked(reads.order_scope(call), [values], keys)
    if len(values["order_line"]) > MAX_LINES_SHOWN:
        shown.setdefault("truncated", []).append("lines")
    return {**shown, "lines": _lines(call, values["order_line"][:MAX_LINES_SHOWN])}


def _lines(call: Call, stored: list[Json]) -> list[Json]:
    if not stored:
        return []
    scope = reads.line_scope(call)
    keys = {**reads.LINE_KEYS, **reads.LINE_PROGRESS_KEYS}
    named = scope.shows("product_id")
    if named:
        del keys["product_id"]  # Odoo's name field alone would not tell variants apart.
    ids = {line["product_id"] for line in stored if line.get("product_id")}
    names = product_names(call, ids) if named else {}
    described = _described(call, ids, names) if named else set()
    rows = masked(scope, stored, keys)
    for row, line in zip(rows, stored, strict=True):
        product = line.get("product_id")
        if named:
            row["product"] = product and {"id": product, "name": names.get(product)}
        if (product or not named) and product not in described and "description" in row:
            row["description"] = None
        if not row.get("display_type"):
            row.pop("display_type", None)
    return rows


def _described(call: Call, ids: set[int], names: rendering.Names) -> set[int]:
    """The products whose lines' descriptions repeat nothing that the policy hides."""
    products, variants = (reads.open_scope(call, model) for model in (PRODUCT, VARIANT))
    if not products or not all(map(products.can_filter, _DESCRIBING)):
        return set()
    if not variants or not variants.shows("name") or reads.rule_domain(call, VARIANT):
        return set()
    others = sorted(ids - set(names))
    archived = reads.with_archived(products).search([("id", "in", others)]).ids if others else ()
    return {*names, *archived}


def product_names(call: Call, ids: Iterable[int]) -> rendering.Names:
    """The names of the products in the agent's scope, each with its variant."""
    scope, ids = reads.open_scope(call, PRODUCT), sorted(ids)
    if scope is None or not ids:
        return {}
    names = [name for name in ("name", VARIANT_FIELD) if name in scope.readable]
    rows = rendering.rows(scope, scope.stored([("id", "in", ids)], names), names)
    return {row["id"]: variant_name(row.get("name"), row.get(VARIANT_FIELD)) for row in rows}


def variant_name(name: str | None, values: object) -> str | None:
    """As in "Desk (Steel, White)". Masked values come as text, and are left out."""
    known = [value["name"] for value in values if value["name"]] if isinstance(values, list) else []
    return f"{name} ({', '.join(known)})" if name and known else name
