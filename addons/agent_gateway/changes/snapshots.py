"""Field values as JSON, for storing in a proposal and comparing later."""

from collections.abc import Iterable
from typing import Any

from odoo.models import MAGIC_COLUMNS
from odoo.tools import SQL

from ..core.canonical import Json
from ..orm.types import LIST_TYPES, TIME_TYPES, Env, Field, Records
from ..policy import denials, patterns
from .watch import Trace

Snapshot = dict[int, Json]


def take(records: Records, names: Iterable[str]) -> Snapshot:
    """What the database holds. Pending writes are flushed and the cache is dropped first."""
    names = list(names)
    records.invalidate_recordset(names)
    return {
        row["id"]: {name: _as_json(records._fields[name], row[name]) for name in names}
        for row in records.read(["id", *names], load=None)
    }


def _as_json(field: Field, value: Any) -> Any:
    if field.type in LIST_TYPES:
        return sorted(value)
    if field.type != "boolean" and (value is False or value == ""):
        return None
    return str(value) if field.type in (*TIME_TYPES, "html") else value


def changes(before: Json, after: Json) -> Json:
    return {name: {"from": before.get(name), "to": after[name]} for name in after}


def lock(records: Records) -> None:
    """Hold records until the commit, and make any concurrent writer start again."""
    if records:
        # Raw query: the ORM has no such lock. A no-op UPDATE, unlike SELECT FOR UPDATE, also
        # fails a confirmation that took its snapshot earlier and would commit later.
        table = SQL.identifier(records._table)
        records.env.cr.execute(
            SQL("UPDATE %s SET write_uid = write_uid WHERE id = ANY(%s)", table, records.ids)
            if records._log_access
            else SQL("UPDATE %s SET id = id WHERE id = ANY(%s)", table, records.ids)
        )


def is_business(env: Env, model: str) -> bool:
    """False for Odoo's bookkeeping, such as messages and followers."""
    return not patterns.matches(model, patterns.MODELS) and not env[model]._transient


def take_touched(env: Env, trace: Trace) -> dict[str, Snapshot]:
    """The fields that a dry run changed on records that existed before it."""
    taken = {}
    for model in sorted({*trace.stored, *trace.assigned}):
        touched = (trace.stored[model], trace.assigned[model])
        ids = sorted(
            {i for by_id in touched for i in by_id} - trace.created[model] - trace.deleted[model]
        )
        names = {name for by_id in touched for i in ids for name in by_id.get(i, ())}
        fields = env[model]._fields
        names = {
            n for n in names - set(MAGIC_COLUMNS) if fields[n].store and _is_shown(env, fields[n])
        }
        if ids and names and is_business(env, model):
            # sudo: side effects reach records that the agent cannot read. The values go into the
            # proposal alone, and from there only to an approver who may read them.
            taken[model] = take(env[model].sudo().browse(ids), sorted(names))
    return taken


def _is_shown(env: Env, field: Field) -> bool:
    return not denials.read_denial(env, field, denials.NO_DENIALS)


def side_effects(
    trace: Trace, before: dict[str, Snapshot], after: dict[str, Snapshot], asked: Json
) -> list[Json]:
    """What changed besides ``asked``, which maps the proposal's model to its ids and fields."""
    effects = []
    for model, snapshot in after.items():
        asked_ids, asked_names = asked.get(model, ((), ()))
        for record_id, values in snapshot.items():
            old = before[model][record_id]
            skipped = asked_names if record_id in asked_ids else ()
            new = {n: v for n, v in values.items() if v != old[n] and n not in skipped}
            if new:
                # A value that is overwritten, not derived, is subject to the stale check.
                copied = sorted(trace.assigned[model].get(record_id, set()) & set(new))
                effects.append(
                    {
                        "model": model,
                        "id": record_id,
                        "changes": changes(old, new),
                        "copied": copied,
                    }
                )
    return effects
