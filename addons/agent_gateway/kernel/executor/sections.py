"""A diff in the words and formats of the person who reads it, less what they may not read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

from odoo.tools import format_date, format_datetime, html2plaintext

from .. import compat
from ..core.canonical import Json
from ..core.markup import loses_markup
from ..core.text import reveal
from ..orm.types import LIST_TYPES, Env, Field, Records
from ..policy.patterns import REFERENCE_MODELS
from .plan import Entry


@dataclass(frozen=True)
class Row:
    label: str
    old: str | None
    new: str | None
    hidden: bool = False
    note: str = ""
    warning: str = ""


@dataclass(frozen=True)
class Section:
    kind: str
    """The model's name for people."""
    title: str
    url: str | None
    rows: list[Row]
    is_new: bool = False
    step: int | None = None


class Caution(NamedTuple):
    text: str
    url: str | None = None


def sections(env: Env, entries: Sequence[Entry]) -> list[Section]:
    """One section for each entry that changes something."""
    entries = [entry for entry in entries if entry["model"] in env and entry["changes"]]
    ids: defaultdict[str, list[int]] = defaultdict(list)
    for entry in entries:
        ids[entry["model"]] += [entry["id"]] if entry["id"] else []
    names = {model: _names(env[model].browse(found)) for model, found in ids.items()}
    return [_section(env[entry["model"]], entry, names[entry["model"]]) for entry in entries]


def numbered(steps: list[Section]) -> list[Section]:
    return [replace(step, step=number) for number, step in enumerate(steps, 1)]


def compared(env: Env, then: list[Section], now: list[Section]) -> list[Section]:
    """The sections of a plan with today's old values, and a word on each row that has moved."""
    later = {(one.url or place, one.step): one for place, one in enumerate(now)}
    pairs = ((one, later.get((one.url or place, one.step), one)) for place, one in enumerate(then))
    return [
        replace(one, rows=[_compared(env, row, other.rows, n) for n, row in enumerate(one.rows)])
        for one, other in pairs
    ]


def _compared(env: Env, row: Row, rows: list[Row], place: int) -> Row:
    now = next((one for one in (*rows[place:], *rows) if one.label == row.label), row)
    if now.old != row.old:
        was = env._("Changed since the proposal was made. It was: %s", row.old or env._("empty"))
        return replace(row, old=now.old, warning=was)
    if now.new != row.new:
        return replace(row, warning=env._("By now this would be: %s", now.new or env._("empty")))
    return row


def name_of(record: Records) -> str:
    return _names(record).get(record.id, f"#{record.id}")


def url_of(record: Records) -> str:
    return f"/odoo/{record._name}/{record.id}"


def _names(records: Records) -> dict[int, str]:
    if not records.browse().has_access("read"):
        return {}
    readable = records.exists()._filtered_access("read")
    return {record.id: reveal(record.display_name or f"#{record.id}") for record in readable}


def _section(model: Records, entry: Entry, names: dict[int, str]) -> Section:
    env, record_id = model.env, entry["id"]
    kind = env["ir.model"]._get(model._name).name
    readable = record_id in names if record_id else model.has_access("read")
    rows = {
        name: _row(model, model._fields[name], values, readable=readable)
        for name, values in entry["changes"].items()
        # Only its pack can show a draft's lines, and that may have been removed.
        if name in model._fields and model._fields[name].type != "one2many"
    }
    if not record_id:
        naming = [row for name, row in rows.items() if name == "name" and row.new]
        title = env._("New record: %s", naming[0].new) if naming else env._("New record")
        return Section(kind, title, None, list(rows.values()), is_new=True)
    if not readable:
        title = env._("A record that is deleted or hidden from you")
        return Section(kind, title, None, list(rows.values()))
    return Section(kind, names[record_id], url_of(model.browse(record_id)), list(rows.values()))


def _row(model: Records, field: Field, values: Json, *, readable: bool) -> Row:
    env = model.env
    label = field._description_string(env)
    if not (readable and compat.may_access_field(model, field)):
        return Row(label, None, None, hidden=True)
    note = ""
    if field.translate and len(env["res.lang"].get_installed()) > 1:
        note = env._("in the agent's language")
    elif field.company_dependent:
        note = env._("for this company")
    warning = ""
    if field.type == "html" and loses_markup(values["from"], values["to"]):
        warning = env._("This removes its markup: links, lists, tables, pictures or formatting.")
    old, new = (_text(env, field, values[side]) for side in ("from", "to"))
    return Row(label, old, new, note=note, warning=warning)


def _text(env: Env, field: Field, value: Any) -> str | None:
    if value is None or value == []:
        return None
    if field.type == "boolean":
        return str(env._("Yes") if value else env._("No"))
    if field.relational:
        return _related(
            env[field.comodel_name].browse(value if field.type in LIST_TYPES else [value])
        )
    if field.type == "selection":
        return str(dict(field._description_selection(env)).get(value, value))
    if field.type == "date":
        return str(format_date(env, value))
    if field.type == "datetime":
        return str(format_datetime(env, datetime.fromisoformat(value), tz=env.user.tz))
    if field.type == "html":
        return reveal(html2plaintext(value))
    return f"{value:.15g}" if isinstance(value, float) else reveal(str(value))


def _related(records: Records) -> str:
    # sudo: the names of users and of reference data are shown to everyone.
    names = _names(records.sudo() if records._name in REFERENCE_MODELS else records)
    new = {i: records.env._("the new record of step %s", -i) for i in records.ids if i < 0}
    return ", ".join({**names, **new}.get(i, f"#{i}") for i in records.ids)
