"""What the tables hold right now, as JSON, whatever is cached or waits to be flushed."""

from collections.abc import Collection
from decimal import Decimal
from typing import Any

from odoo.tools import SQL

from ..core.canonical import Json
from .types import NUMBER_TYPES, TIME_TYPES, Env, Field, Records


def is_kept(field: Field) -> bool:
    """Whether a field has a column or a table of its own that ``held`` can read."""
    has_place = field.column_type or field.type == "many2many"
    return bool(field.store and has_place and field.type != "binary")


def held(records: Records, names: Collection[str], env: Env) -> dict[int, Json]:
    """Values by id, in the language and company of ``env``. No access is checked."""
    fields = [records._fields[name] for name in names]
    table = SQL.identifier(records._table)
    # Raw query: it runs in the middle of a flush, where the ORM would answer with the new values.
    records.env.cr.execute(
        SQL(
            "SELECT id, %s FROM %s AS own WHERE id = ANY(%s)",
            *(SQL(", ").join(map(_selected, fields)), table, records.ids),
        )
    )
    return {
        record_id: {f.name: _as_json(env, f, value) for f, value in zip(fields, row, strict=True)}
        for record_id, *row in records.env.cr.fetchall()
    }


def _selected(field: Field) -> SQL:
    if field.type != "many2many":
        return SQL.identifier("own", field.name)
    linked, table, back = map(SQL.identifier, (field.column2, field.relation, field.column1))
    return SQL("ARRAY(SELECT %s FROM %s WHERE %s = own.id ORDER BY 1)", linked, table, back)


def _as_json(env: Env, field: Field, value: Any) -> Any:
    if value and field.translate:
        value = value.get(env.lang) or value.get("en_US")
    elif value and field.company_dependent:
        value = value.get(str(env.company.id))
    if field.type == "boolean":
        return bool(value)
    if field.type in NUMBER_TYPES:
        return float(value) if isinstance(value, Decimal) else value or 0
    if value is None or value is False or value == "":
        return None
    return str(value) if field.type in TIME_TYPES else value
