"""A diff in the words and formats of the person who reads it, less what they may not read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

from odoo.tools import format_amount, format_date, format_datetime, html2plaintext

from .. import compat
from ..core.markup import loses_markup
from ..core.text import reveal
from ..declarations.contacts import PARTNER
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
    name: str = ""
    """The field's own, if the row is one."""
    was: str = ""
    """A word on the old value, if that has changed since the plan was made."""


@dataclass(frozen=True)
class Section:
    kind: str
    """The model's name for people."""
    title: str
    url: str | None
    rows: list[Row]
    is_new: bool = False
    step: int | None = None
    party: str = ""
    """The customer or vendor, where the title does not name one."""
    gist: str = ""
    """One line for a list, where the rows would not make one."""


class Caution(NamedTuple):
    text: str
    url: str | None = None


def sections(env: Env, entries: Sequence[Entry]) -> list[Section]:
    """One section for each entry that changes something."""
    entries = [entry for entry in entries if entry["model"] in env and entry["changes"]]
    ids: defaultdict[str, list[int]] = defaultdict(list)
    for entry in entries:
        ids[entry["model"]] += [entry["id"]] if entry["id"] else []
    writers = {model: _Writer(env[model].browse(found)) for model, found in ids.items()}
    return [writers[entry["model"]].section(entry) for entry in entries]


def added_to(record: Records, rows: list[Row], *, is_new: bool = False, gist: str = "") -> Section:
    """For what goes into a record's chatter. Whoever may not read the record sees none of it."""
    kind = record.env["ir.model"]._get(record._name).name
    if record.id not in (names := _names(record)):
        hidden = [Row(row.label, None, None, hidden=True) for row in rows]
        return Section(kind, _out_of_sight(record.env), None, hidden)
    return Section(kind, names[record.id], url_of(record), rows, is_new=is_new, gist=gist)


def _out_of_sight(env: Env) -> str:
    return str(env._("A record that is deleted or hidden from you"))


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
        return replace(row, old=now.old, was=was)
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


class _Writer:
    """Makes the sections of one model. What its records share is worked out once."""

    def __init__(self, records: Records) -> None:
        self.env, self.model = records.env, records.browse()
        self.kind = self.env["ir.model"]._get(records._name).name
        self.names = _names(records)
        self.readable = records.browse(self.names)
        self.parties = self._parties()
        self.may_read = self.model.has_access("read")
        self.blank_rows: dict[str, Row] = {}

    def _parties(self) -> dict[int, str]:
        field = self.model._fields.get("partner_id")
        if not (field and field.comodel_name == PARTNER and self._shows(field)):
            return {}
        names = _names(self.readable.partner_id)
        return {record.id: names.get(record.partner_id.id, "") for record in self.readable}

    def _shows(self, field: Field) -> bool:
        return compat.may_access_field(self.model, field)

    def section(self, entry: Entry) -> Section:
        env, record_id, fields = self.env, entry["id"], self.model._fields
        rows = [
            self._row(entry, fields[name])
            for name in entry["changes"]
            # Only its pack can show a draft's lines, and that may have been removed.
            if name in fields and fields[name].type != "one2many"
        ]
        if not record_id:
            naming = [row for row in rows if row.name == "name" and row.new]
            title = env._("New record: %s", naming[0].new) if naming else env._("New record")
            return Section(self.kind, title, None, rows, is_new=True)
        if record_id not in self.names:
            return Section(self.kind, _out_of_sight(env), None, rows)
        url, party = url_of(self.model.browse(record_id)), self.parties.get(record_id, "")
        return Section(self.kind, self.names[record_id], url, rows, party=party)

    def _blank_row(self, field: Field) -> Row:
        env, note = self.env, ""
        if field.translate and len(env["res.lang"].get_installed()) > 1:
            note = env._("in the agent's language")
        elif field.company_dependent:
            note = env._("for this company")
        return Row(field._description_string(env), None, None, not self._shows(field), note)

    def _row(self, entry: Entry, field: Field) -> Row:
        env, name, values = self.env, field.name, entry["changes"][field.name]
        if name not in self.blank_rows:
            self.blank_rows[name] = self._blank_row(field)
        blank = self.blank_rows[name]
        if blank.hidden or not (entry["id"] in self.names if entry["id"] else self.may_read):
            return Row(blank.label, None, None, hidden=True, name=name)
        warning = ""
        if field.type == "html" and loses_markup(values["from"], values["to"]):
            warning = env._(
                "This removes its markup: links, lists, tables, pictures or formatting."
            )
        currency = self._currency(entry, field)
        old, new = (
            _money(currency, value) if currency and value is not None else _text(env, field, value)
            for value in (values["from"], values["to"])
        )
        return Row(blank.label, old, new, note=blank.note, warning=warning, name=name)

    def _currency(self, entry: Entry, field: Field) -> Records | None:
        if field.type != "monetary":
            return None
        name = field.get_currency_field(self.model)
        if given := entry["changes"].get(name, {}).get("to"):
            return self.env["res.currency"].browse(given).exists()
        record = self.model.browse(entry["id"]).with_prefetch(self.readable.ids)
        # sudo: the reader sees the amount, and its currency may hang on a record that they do not.
        return record.sudo()[name] if record else None


def _money(currency: Records, amount: float) -> str:
    return str(format_amount(currency.env, amount, currency))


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
