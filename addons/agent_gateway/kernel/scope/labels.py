"""The stored names of related records, each under its own model's bounds, in one query."""

from collections.abc import Collection, Mapping

from odoo.tools import SQL, Query

from ..orm import columns
from ..orm.types import Records
from ..policy.patterns import REFERENCE_MODELS
from .access import Access
from .bounds import Bounds, naming_bounds

Names = dict[int, str | None]


def stored(
    call: Access, wanted: Mapping[str, Collection[int]]
) -> tuple[dict[str, Names], dict[str, Bounds]]:
    """Names by model and id, and the bounds whose masks they have yet to pass.

    A record outside the agent's scope is left out. Where there is no scope, the name is null.
    """
    names: dict[str, Names] = {model: {} for model in wanted}
    masking, selects, rows = {}, [], []
    for model, ids in ((model, sorted(ids)) for model, ids in wanted.items() if ids):
        domain = [("id", "in", ids)]
        if model in REFERENCE_MODELS:
            # sudo: the names of users and of reference data are shown to every agent.
            source = call.env[model].sudo().browse(ids)
            flag = source._active_name if model == "res.users" else None
            selects.append(_select(source, source._as_query(ordered=False), "name", flag))
            continue
        if (bounds := naming_bounds(call, model)) is None:
            names[model] = dict.fromkeys(ids)
            continue
        bounds, label = bounds.with_archived(), bounds.grant.label
        flag = bounds.archive_flag
        if label is None or not bounds.may_access(label):
            names[model] = dict.fromkeys(bounds.search(domain).ids)
            continue
        masking[model], read = bounds, [label, flag] if flag else [label]
        if columns.are_plain(bounds.model, read):
            selects.append(_select(bounds.model, bounds.query(domain), label, flag))
        else:
            found = bounds.stored(domain, read)
            rows += [(model, not flag or row[flag], row["id"], row[label]) for row in found]
    if selects:
        # Raw query: only the union is ours. Each part is Odoo's, with its access rules.
        rows += call.env.execute_query(SQL(" UNION ALL ").join(selects))
    for model, active, record_id, name in rows:
        names[model][record_id] = name
        if not active:
            call.remarks.archived.add((model, record_id))
    return names, masking


def _select(model: Records, query: Query, label: str, flag: str | None) -> SQL:
    active = model._field_to_sql(model._table, flag, query) if flag else SQL("TRUE")
    return SQL("(%s)", columns.select(model, query, ("id", label), SQL("%s", model._name), active))
