"""Rows straight from Odoo's own query, where its record cache would add nothing but time.

It goes through private API for a measured gain: see "Shortcuts" in ``docs/performance.md``.
"""

from collections.abc import Sequence
from typing import Any

from odoo import fields, models
from odoo.tools import SQL, Query

from ..core.canonical import Json
from .types import Records

# The field classes whose value is their column's, and what Odoo reads for null.
_NULLS: dict[type, Any] = {
    **dict.fromkeys((fields.Char, fields.Text, fields.Selection, fields.Boolean), False),
    **dict.fromkeys((fields.Date, fields.Datetime, fields.Many2one), False),
    **dict.fromkeys((fields.Float, fields.Monetary), 0.0),
    fields.Integer: 0,
}
# An addon overrides these to hide or alter values, as `hr` and `calendar` do.
_HOOKS = ("search_fetch", "fetch", "_fetch_query", "_read_format")


def search_read(model: Records, domain: Any, names: Sequence[str], **paging: Any) -> list[Json]:
    """Rows as ``read(load=None)`` gives them. Odoo's own labels would be computed as superuser."""
    if not are_plain(model, names):
        return list(model.search_read(domain, ["id", *names], load=None, **paging))
    query = model._search(domain, **paging)
    if query.is_empty():
        return []
    nulls = {"id": None, **{name: _NULLS[type(model._fields[name])] for name in names}}
    # Raw query: Odoo's own. It holds the access rules, and each column checks its field's groups.
    return [
        {
            name: null if value is None else value
            for (name, null), value in zip(nulls.items(), row, strict=True)
        }
        for row in model.env.execute_query(select(model, query, list(nulls)))
    ]


def select(model: Records, query: Query, names: Sequence[str], *before: SQL) -> SQL:
    return query.select(*before, *(model._field_to_sql(model._table, n, query) for n in names))


def are_plain(model: Records, names: Sequence[str]) -> bool:
    """Whether reading these fields gives just what their columns hold."""
    wanted = [model._fields[name] for name in names]
    return all(
        type(field) in _NULLS and field.store and not callable(field.translate) for field in wanted
    ) and all(getattr(type(model), hook) is getattr(models.BaseModel, hook) for hook in _HOOKS)
