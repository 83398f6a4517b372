"""Field values as JSON, for storing in a proposal and comparing later."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from odoo.tools import SQL

from ..core.canonical import Json
from ..orm.types import LIST_TYPES, TIME_TYPES, Env, Field, Records
from .plan import Entry, Plan

Snapshot = dict[int, Json]


def take(records: Records, names: Iterable[str]) -> Snapshot:
    """What the database holds. Pending writes are flushed and the cache is dropped first."""
    names = list(names)
    records.invalidate_recordset(names)
    return {
        row["id"]: {name: _as_json(records._fields[name], row[name]) for name in names}
        for row in records.read(["id", *names], load=None)
    }


def of_unsaved(record: Records, names: Iterable[str]) -> Json:
    """The same for one record in memory."""
    values = {name: record[name] for name in names}
    for name, field in ((name, record._fields[name]) for name in values):
        if field.relational:
            linked = values[name]._origin
            values[name] = linked.ids if field.type in LIST_TYPES else linked.id
    return {name: _as_json(record._fields[name], value) for name, value in values.items()}


def _as_json(field: Field, value: Any) -> Any:
    if field.type in LIST_TYPES:
        return sorted(value)
    if field.type != "boolean" and (value is False or value == ""):
        return None
    return str(value) if field.type in (*TIME_TYPES, "html") else value


def changes(before: Json, after: Json) -> Json:
    return {name: {"from": before.get(name), "to": after[name]} for name in after}


def refreshed(env: Env, plan: Plan) -> Plan:
    """A plan whose diff begins at the values that its records hold now."""
    held: dict[str, Snapshot] = {}
    for model in {entry["model"] for entry in plan.diff if entry["id"]}:
        own = [entry for entry in plan.diff if entry["model"] == model and entry["id"]]
        records = env[model].browse({entry["id"] for entry in own}).exists()
        held[model] = take(records, {name for entry in own for name in entry["changes"]})

    def today(entry: Entry) -> Entry:
        now = held.get(entry["model"], {}).get(entry["id"] or 0)
        after = {name: both["to"] for name, both in entry["changes"].items()}
        return {**entry, "changes": changes(now, after)} if now else entry

    return replace(plan, diff=list(map(today, plan.diff)))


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
