"""What a model and its fields mean: from its profile, or else from their names and types."""

from typing import NamedTuple

from ..declarations.installed import installed
from ..declarations.profile import Action, Profile
from ..orm.types import NUMBER_TYPES, TIME_TYPES, Field, Records
from . import patterns

_OPEN_STATES = ("draft", "sent")


class Workflow(NamedTuple):
    state: str
    open_states: tuple[str, ...]
    """Empty where nothing tells which they are."""
    locks: tuple[str, ...] = ()

    def is_open(self, record: Records) -> bool:
        return record[self.state] in self.open_states and not any(record[n] for n in self.locks)


def has_profile(model: Records) -> bool:
    """One that only has a table's names shown does not say what its fields mean."""
    return model._name in installed(model.env).profiles and not profile(model).lookup


def profile(model: Records) -> Profile:
    """A model's profile, or one that declares nothing."""
    return installed(model.env).profiles.get(model._name) or Profile(model=model._name)


def actions(model: Records) -> dict[str, Action]:
    return {action.name: action for action in profile(model).actions}


def harmless(model: Records) -> list[str]:
    """Whatever a profile says, no state, figure or party is among them."""
    fields = (model._fields[name] for name in profile(model).harmless if name in model._fields)
    return [field.name for field in fields if field.type in ("char", "text", *TIME_TYPES)]


def workflow(model: Records) -> Workflow | None:
    own, fields = profile(model), model._fields
    locks = tuple(name for name in dict.fromkeys((*own.locks, "locked")) if name in fields)
    if own.open_states:
        return Workflow(own.state, own.open_states, locks)
    for name in (own.state,) if has_profile(model) else patterns.STATE_FIELDS:
        if name in fields and fields[name].type == "selection" and not fields[name].related:
            values = {str(value).lower(): value for value in fields[name].get_values(model.env)}
            if "draft" in values:
                return Workflow(name, tuple(values[s] for s in _OPEN_STATES if s in values), locks)
            if fields[name].store and not has_profile(model):
                return Workflow(name, ())
    return None


def is_document(model: Records) -> bool:
    """Whether records of a model begin as drafts and are then confirmed, as orders are."""
    return bool((flow := workflow(model)) and flow.open_states)


def _owners(model: Records) -> list[Field]:
    """The fields that lead to a record which these are a part of, and are deleted with."""
    declared, inverses = profile(model).parents, model.pool.field_inverses
    return [
        field
        for field in model._fields.values()
        if field.type == "many2one"
        and field.store
        and (
            field.name in declared
            or (field.ondelete == "cascade" and (field.required or inverses[field]))
        )
    ]


def parent_fields(model: Records) -> list[Field]:
    """The fields that tie a line to its document."""
    return [field for field in _owners(model) if is_document(model.env[field.comodel_name])]


def documents(records: Records) -> list[Records]:
    """The documents that these records are, or are lines of."""
    parents = [records[field.name] for field in parent_fields(records)]
    return [records, *parents] if is_document(records) else parents


def closed_document(records: Records) -> str | None:
    """The model of a document among these, or above them, that is no longer open."""
    for group in documents(records):
        if (flow := workflow(group)) and not all(map(flow.is_open, group)):
            return str(group._name)
    return None


def has_unknown_workflow(model: Records) -> bool:
    """Whether these records, or those that they are a part of, have a state and no profile."""
    if has_profile(model):
        return False
    above = (model.env[field.comodel_name] for field in _owners(model))
    return any(workflow(one) and not has_profile(one) for one in (model, *above))


def person_field(model: Records) -> str | None:
    """The field that says whose a record is: its employee, its user, or a meeting's attendees."""
    names = ("partner_ids",) if model._name == "calendar.event" else patterns.PERSON_FIELDS
    return next((name for name in names if name in model._fields), None)


def archive_flags(model: Records) -> list[str]:
    names = (model._active_name, "active", *profile(model).archive)
    return [name for name in dict.fromkeys(names) if name in model._fields]


def state_fields(model: Records) -> list[str]:
    """Those that change when a record is confirmed, cancelled or locked."""
    flow = workflow(model)
    return [flow.state, *flow.locks] if flow else []


def is_stage(model: Records, field: Field) -> bool:
    tracked = getattr(model, "_track_duration_field", None)
    is_named = field.name == tracked or patterns.bare(field.name) == "stage_id"
    return field.type == "many2one" and (
        is_named or field.comodel_name.endswith((".stage", "_stage"))
    )


def is_figure(field: Field) -> bool:
    """Whether it is an amount, a quantity or a discount, as far as its type and name tell."""
    words = {word.rstrip("0123456789") for word in field.name.lower().split("_")}
    return field.type == "monetary" or (
        field.type in NUMBER_TYPES and not words.isdisjoint(patterns.FIGURE_WORDS)
    )


def is_label(field: Field) -> bool:
    """Whether it only marks a record, as tags and a colour do."""
    is_tags = field.type == "many2many" and field.comodel_name.endswith(("tag", "tags", "category"))
    return is_tags or field.name in ("color", "date_automation_last")


def sounds_like_a_step(field: Field) -> bool:
    return any(
        field.type in types and patterns.matches(field.name, names)
        for names, types in patterns.STEP_FIELDS.items()
    )


def sounds_like_a_price(field: Field) -> bool:
    priced = field.type in NUMBER_TYPES or field.comodel_name == "account.tax"
    names = (field.name, patterns.bare(field.name))
    return priced and any(patterns.matches(name, patterns.LINE_PRICE_FIELDS) for name in names)


def is_unit_price(model: Records, field: Field) -> bool:
    """Whether a field sets what a line costs."""
    if field.name in profile(model).prices or patterns.bare(field.name) == "price_unit":
        return True
    return sounds_like_a_price(field) and bool(parent_fields(model))


def is_catalogue_price(model: Records, field: Field) -> bool:
    if field.name in profile(model).catalogue_prices:
        return True
    named = field.type in ("float", "monetary") and "price" in field.name.lower().split("_")
    return named and not (is_document(model) or parent_fields(model))


def is_business(model: Records) -> bool:
    """False for Odoo's bookkeeping, such as messages and followers."""
    return not patterns.matches(model._name, patterns.MODELS) and not model._transient
