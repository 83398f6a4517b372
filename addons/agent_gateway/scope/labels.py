"""The stored names of related records, each under its own model's scope, in one query."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from odoo.tools import SQL

from ..orm.types import Records
from ..policy.patterns import REFERENCE_MODELS
from . import columns

if TYPE_CHECKING:
    from odoo.tools import Query

    from .call import Call
    from .scope import Scope

Names = dict[int, str | None]


def stored(call: Call, wanted: Mapping[str, set[int]]) -> tuple[dict[str, Names], dict[str, Scope]]:
    """Names by model, and the scopes whose masks they have yet to pass.

    A record outside the agent's scope is left out. Where there is no scope, the name is null.
    """
    names: dict[str, Names] = {model: {} for model in wanted}
    scopes, selects = {}, []
    for model, ids in ((model, sorted(ids)) for model, ids in wanted.items() if ids):
        if model in REFERENCE_MODELS:
            # sudo: the names of users and of reference data are shown to every agent. The query
            # selects that one column and leaves nothing in the cache for the agent's own reads.
            source = call.env[model].sudo()
            selects.append(_select(source, source.browse(ids)._as_query(ordered=False), "name"))
        elif (scope := call.naming_scope(model)) is None:
            names[model] = dict.fromkeys(ids)
        elif (label := scope.view.label) is None or not scope.may_access(label):
            names[model] = dict.fromkeys(scope.search([("id", "in", ids)]).ids)
        else:
            scopes[model], domain = scope, [("id", "in", ids)]
            if columns.are_plain(scope.model, [label]):
                selects.append(
                    _select(scope.model, scope.model._search(scope.domain(domain)), label)
                )
            else:
                names[model] = {row["id"]: row[label] for row in scope.stored(domain, [label])}
    if selects:
        # Raw query: only the union is ours. Each part is Odoo's, with its access rules.
        for model, record_id, name in call.env.execute_query(SQL(" UNION ALL ").join(selects)):
            names[model][record_id] = name
    for model in scopes:
        call.seen[model].update(names[model])
    return names, scopes


def _select(model: Records, query: Query, label: str) -> SQL:
    selected = [model._field_to_sql(model._table, name, query) for name in ("id", label)]
    return SQL("(%s)", query.select(SQL("%s", model._name), *selected))
