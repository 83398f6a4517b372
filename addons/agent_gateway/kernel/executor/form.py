"""Writes as the operator's form would: with its defaults, its onchange values and its locks.

The form is replayed on one record in memory. Odoo's own ``onchange`` would rebuild that record for
each field that is typed.
"""

import functools
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from odoo.api import SUPERUSER_ID
from odoo.fields import Command
from odoo.models import MAGIC_COLUMNS
from odoo.modules.module import get_manifest

from .. import compat
from ..core.canonical import Json
from ..core.errors import Refusal, operator_lacks
from ..orm.types import LIST_TYPES, Field, Records
from ..policy import meaning
from ..scope.call import Call
from . import defaults, layout
from .layout import Layout

_LAYOUTS: WeakKeyDictionary[Call, dict[str, Layout]] = WeakKeyDictionary()


@dataclass
class _Form:
    """The form of one model, or the list in which its document shows it."""

    model: Records
    """As the operator, or without one as the agent's user."""
    layout: Layout
    has_operator: bool
    parent: Field = None
    """For a line: the field that leads to its document."""

    def locked(self, record: Records, names: Iterable[str]) -> list[str]:
        record = record.with_env(self.model.env)
        document = record[self.parent.name] if self.parent else None
        locked = (name for name in names if self.layout.is_locked(name, record, document))
        return [n for n in locked if self.has_operator or not self.layout.is_personal(n, record)]

    @functools.cached_property
    def watched(self) -> list[str]:
        """The fields whose change runs code."""
        return [name for name in self.layout.places if self.model._onchange_methods.get(name)]

    @functools.cached_property
    def saved(self) -> list[str]:
        fields = (self.model._fields[n] for n in self.layout.places if self.layout.is_saved(n))
        shown = (field for field in fields if compat.may_access_field(self.model, field))
        return [field.name for field in shown if _is_saved(field) and field is not self.parent]

    def react(self, record: Records, names: list[str], before: Json) -> None:
        """Run the code for these fields, and then for those that have changed in turn."""
        done: set[str] = set()
        while names:
            for name in names:
                record._apply_onchange_methods(name, {"warnings": set()})
            done.update(names)
            names = [n for n in before if n not in done and record[n] != before[n]]

    def _enter(self, record: Records, name: str, value: Any) -> Any:
        """Returns the value as the field held it before any code ran."""
        before = {n: record[n] for n in self.watched if n != name}
        record[name] = value
        entered, changed = record[name], [n for n in before if record[n] != before[n]]
        self.react(record, [name, *changed] if name in self.watched else changed, before)
        return entered

    def changed_by_code(self, unsaved: Records) -> Json:
        """How a record in memory differs from the stored one, apart from its lines."""
        # What is not in memory was set by no code. The ORM computes it again where that is due.
        held, stored = set(unsaved._cache).intersection(self.saved), unsaved._origin
        names = [name for name in held if unsaved._fields[name].type != "one2many"]
        return {n: _plain(unsaved, n) for n in names if _plain(unsaved, n) != _plain(stored, n)}

    def computed_with(self, names: Iterable[str]) -> list[str]:
        """The read-only fields that the form saves, and whose method also computes one of these.

        The ORM does not run a method for a new record that is given one of its fields.
        """
        fields, together = self.model._fields, self.model.pool.field_computed
        others = (other for name in names for other in together.get(fields[name], ()))
        return [f.name for f in others if f.store and f.readonly and self.layout.is_saved(f.name)]

    def type_in(self, record: Records, given: Json) -> Json:
        """Returns the values as the form leaves them, such as a phone number in its format."""
        typed = dict(given)
        for name in self.layout.in_order(given):
            field = record._fields[name]
            if field.type not in LIST_TYPES and _plain(record, name) == given[name]:
                continue
            entered = self._enter(record, name, given[name])
            if entered and not record[name]:
                # A new postcode can drop the town, which empties the postcode. One types it again.
                entered = self._enter(record, name, given[name])
            if field.type not in LIST_TYPES and record[name] != entered:
                if not record[name]:
                    raise Refusal("business_rule", f"Odoo's form does not take this {name}.")
                typed[name] = _plain(record, name)
        for name in (name for name in typed if record._fields[name].type not in LIST_TYPES):
            # What was asked for wins over what another field's code has put there since.
            if record[name] != _as_held(record, name, typed[name]):
                record[name] = typed[name]
                if name in self.watched and record._fields[name].type == "char":
                    self.react(record, [name], {})  # A phone number follows a later country.
                    typed[name] = record[name] or typed[name]
        return typed


def _is_saved(field: Field) -> bool:
    is_own = field.base_field.store and (field.inherited or not field.related)
    is_derived = field.compute and not field.inherited and field.type == "one2many"
    is_plain = field.type not in ("binary", "properties") and field.name not in MAGIC_COLUMNS
    return bool(is_own and is_plain and not is_derived and not (field.readonly and field.compute))


def _as_held(record: Records, name: str, value: Any) -> Any:
    field = record._fields[name]
    return field.convert_to_record(field.convert_to_cache(value, record), record)


def _plain(record: Records, name: str) -> Any:
    """A value of a record in memory, as ``create`` and ``write`` take it."""
    field, value = record._fields[name], record[name]
    if field.type == "many2one":
        return value._origin.id or False
    if field.type == "many2many":
        return [Command.set(value._origin.ids)]
    if field.type == "one2many":
        return [Command.create(_of_new_line(line, field.inverse_name)) for line in value]
    return value


def _of_new_line(line: Records, parent: str) -> Json:
    """A line that the form itself has added, as from a template."""
    names = (n for n in list(line._cache) if n != parent and _is_saved(line._fields[n]))
    return {name: _plain(line, name) for name in names if line[name]}


def _lines_field(model: Records, parent: Field) -> list[str]:
    """The fields by which a document holds these lines."""
    inverses = model.pool.field_inverses[parent]
    return [field.name for field in inverses if field.type == "one2many" and not field.compute]


def _layout(call: Call, model: str, *, is_new: bool) -> Layout:
    # With no operator, as the superuser, from whom no group hides a lock. No record is read.
    env = call.operator_env or call.env(user=SUPERUSER_ID)
    if is_new:
        cached: Layout = env["agent.form"]._layout(model)
        return cached
    # An addon can lock a record's fields by its own settings, which empty no cache.
    known = _LAYOUTS.setdefault(call, {})
    if model not in known:
        known[model] = layout.of(env[model])
    return known[model]


def _form(call: Call, model: str, *, is_new: bool) -> _Form:
    own, has_operator = (call.operator_env or call.env)[model], bool(call.caller.operator_id)
    for parent in meaning.parent_fields(own):
        lines = _layout(call, parent.comodel_name, is_new=is_new).lines
        for name in (name for name in _lines_field(own, parent) if name in lines):
            return _Form(own, lines[name], has_operator, parent)
    return _Form(own, _layout(call, model, is_new=is_new), has_operator)


def _refuse_locked(model: Records, names: list[str]) -> None:
    if names:
        raise Refusal(
            "business_rule",
            f"Odoo's form makes {names[0]} read-only on this {model._name}, so it is closed to"
            " agents too. Tell the user.",
        ).because("locked")


def check_unlocked(call: Call, records: Records, names: Collection[str]) -> None:
    """Refuse fields that the operator could not edit on these records."""
    form = _form(call, records._name, is_new=False)
    for record in records:
        _refuse_locked(record, form.locked(record, names))
    if form.parent:
        _check_lines_unlocked(call, records, records[form.parent.name], form.parent)


def _check_lines_unlocked(call: Call, model: Records, documents: Records, parent: Field) -> None:
    operator = call.operator_env
    if operator is not None and not documents.with_env(operator).has_access("write"):
        raise operator_lacks(call.caller.operator, f"write this {documents._name}")
    shown = _layout(call, documents._name, is_new=False).lines
    check_unlocked(call, documents, [n for n in _lines_field(model, parent) if n in shown][:1])


def new_values(call: Call, model: str, given: Json, asked: Collection[str] = ()) -> Json:
    """All that the form would save for a new record. ``asked`` are the agent's own fields."""
    form = _form(call, model, is_new=True)
    fields, parent = form.model._fields, form.parent
    preset = {parent.name: given[parent.name]} if parent and parent.name in given else {}
    typed = {name: value for name, value in given.items() if name not in preset}
    replaced: Json = {name: [] for name in typed if fields[name].type in LIST_TYPES}
    opened = {**defaults.of_operator(call, form.model), **replaced}
    blank = {name: False for name in form.saved if not fields[name].compute}
    record = form.model.new({**blank, **opened, **preset})
    form.react(record, form.watched, {})
    locked = [name for name in form.locked(record, asked) if not _is_name_of_parts(record, name)]
    typed = form.type_in(record, typed)
    _refuse_locked(record, form.locked(record, locked))
    _check_required(form, record)
    filled = {n: _plain(record, n) for n in form.saved if n in opened or record[n]}
    filled |= {name: _plain(record, name) for name in form.computed_with({**filled, **typed})}
    return {**opened, **filled, **typed, **preset}


def _is_name_of_parts(model: Records, name: str) -> bool:
    """The form may ask for a name in parts, such as first and last, which the model can split."""
    return name == model._rec_name and bool(model._fields[name].inverse)


def _check_required(form: _Form, record: Records) -> None:
    """A custom field can be required, by the model or only by the form."""
    document = record[form.parent.name] if form.parent else None
    for name, field in record._fields.items():
        is_custom = field.manual or name.startswith("x_")
        if not field.store or field.type in ("boolean", "integer", "float", "monetary"):
            continue
        # Odoo does not enforce it on a list, such as a product's variants.
        by_model = (
            field.required
            and field.type != "one2many"
            and not (field.compute or field.inherited or getattr(field, "delegate", False))
        )
        by_form = is_custom and form.layout.is_required(name, record, document)
        if (by_model or by_form) and field is not form.parent and not record[name]:
            raise required(record, field)


def required(model: Records, field: Field) -> Refusal:
    return Refusal(
        "business_rule",
        f"{field.name} ({field._description_string(model.env)}) is required on {model._name}, and"
        " this call does not set it. An administrator can give it a default for all users, or for"
        " the agent's user, under Settings > Technical > User-defined Defaults.",
    ).because("required")


def create(call: Call, model: str, given: Json, asked: Collection[str]) -> Records:
    """A new record. A line is added through its document."""
    own, values = call.env[model], new_values(call, model, given, asked)
    for parent in meaning.parent_fields(own):
        if values.get(parent.name) and (holders := _lines_field(own, parent)):
            document = call.env[parent.comodel_name].browse(values.pop(parent.name))
            _check_lines_unlocked(call, own, document, parent)
            # sudo: only for the ids of the lines, some of which the agent may not see.
            lines = own.sudo().with_context(active_test=False)
            before = lines.search([(parent.name, "=", document.id)])
            store(document.sudo(), {holders[0]: [Command.create(values)]})  # sudo: see `store`.
            return own.browse(min((lines.search([(parent.name, "=", document.id)]) - before).ids))
    record = own.create(values)
    defaults.correct(call, record)
    return record


def changed_values(call: Call, record: Records, given: Json) -> Json:
    """The given values of an existing record, with those that the form would change too."""
    form = _form(call, record._name, is_new=False)
    locked = form.locked(record, given)
    watched = [record._fields[name] for name in form.watched]
    if not (locked or any(record._has_onchange(record._fields[n], watched) for n in given)):
        return given
    # One field can unlock another, as a contact's type does its address.
    unsaved = form.model.new(origin=record.with_env(form.model.env))
    form.type_in(unsaved, {name: given[name] for name in given if name not in locked})
    _refuse_locked(record, form.locked(unsaved, locked))
    unsaved = form.model.new(origin=unsaved._origin) if locked else unsaved
    typed = form.type_in(unsaved, given)
    return {**form.changed_by_code(unsaved), **typed}


def write(call: Call, records: Records, given: Json) -> None:
    check_unlocked(call, records, ())
    groups: list[tuple[Json, Records]] = []
    for record in records:
        values = changed_values(call, record, given)
        if groups and groups[-1][0] == values:
            groups[-1] = values, groups[-1][1] | record
        else:
            groups.append((values, record))
    for values, group in groups:
        followed = _followed(group)
        store(group, values)
        _follow(group, values, followed)


def write_header(call: Call, draft: Records, given: Json) -> None:
    if given:
        write(call, draft.sudo(), given)  # sudo: see `store`.


def write_lines(call: Call, draft: Records, field: str, commands: list[Any]) -> None:
    """Add, change and remove a draft's lines by Odoo's commands, as the form does."""
    model = call.env[draft._fields[field].comodel_name]
    completed = [
        Command.update(line_id, changed_values(call, model.browse(line_id), values))
        if command == Command.UPDATE
        else (command, line_id, values)
        for command, line_id, values in commands
    ]
    if commands:
        check_unlocked(call, draft, [field])
        draft.sudo().write({field: completed})  # sudo: see `store`.
        follow_lines(call, draft, field)


def follow_lines(call: Call, draft: Records, field: str) -> None:
    """What the form does to a document once its lines change, such as asking for new freight."""
    if draft._onchange_methods.get(field):
        form = _form(call, draft._name, is_new=False)
        unsaved = form.model.new(origin=draft.with_env(form.model.env))
        form.react(unsaved, [field], {})
        if values := form.changed_by_code(unsaved):
            draft.sudo().write(values)  # sudo: see `store`.


def store(records: Records, values: Json) -> None:
    """Write, with no more of the form than this: lines are written through their document.

    An addon that guards a document does so in the document's ``write``. That is called with sudo,
    since an agent's user holds no right to edit documents or to delete lines, so that no other door
    of Odoo could give it one. The scope and the operator are checked first, and the trace after.
    """
    for parent in meaning.parent_fields(records):
        if (holders := _lines_field(records, parent)) and all(r[parent.name] for r in records):
            for document, lines in records.grouped(parent.name).items():
                document.sudo().write({holders[0]: [Command.update(i, values) for i in lines.ids]})
            return
    records.write(values)


def _followed(documents: Records) -> dict[tuple[Records, str], Any]:
    names = {name for name, _ in meaning.profile(documents).recomputes}
    return {(document, name): document[name] for document in documents for name in names}


def _follow(documents: Records, values: Json, before: Mapping[tuple[Records, str], Any]) -> None:
    """What the form, or a button that it then offers, does to a document's lines."""
    profile = meaning.profile(documents)
    for field, _, name in (path.partition(".") for path in profile.to_lines):
        if values.get(name) and (lines := documents[field].filtered(name)):
            store(lines, {name: values[name]})
    for name, path in profile.recomputes:
        field, _, computed = path.partition(".")
        for document in (one for one in documents if one[name] != before[one, name]):
            lines = document[field].filtered("product_id")
            lines.env.add_to_compute(lines._fields[computed], lines)
            lines.modified([computed])


def has_custom_onchange(model: Records) -> bool:
    """Whether an automation, or an addon that is not Odoo's own, reacts to typing."""
    methods = (method for some in model._onchange_methods.values() for method in some)
    modules = {getattr(method, "__module__", "") for method in methods}
    addons = {name.split(".")[2] for name in modules if name.startswith("odoo.addons.")}
    return any(a == "base_automation" or not _is_odoos_own(a) for a in addons)


@functools.cache
def _is_odoos_own(addon: str) -> bool:
    return bool(get_manifest(addon)["author"] == "Odoo S.A.")
