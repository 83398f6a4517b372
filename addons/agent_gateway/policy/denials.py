"""Why a model or field is closed to every agent, or to one. Each answer is None when it is open."""

from odoo.models import MAGIC_COLUMNS

from ..core.canonical import Json
from ..orm.twins import path_fields
from ..orm.types import LIST_TYPES, NUMBER_TYPES, TEXT_TYPES, TIME_TYPES, Env, Field, Records
from . import patterns

NO_DENIALS: Json = {"models": (), "fields": ()}
_READABLE_TYPES = frozenset(
    (*TEXT_TYPES, *NUMBER_TYPES, *TIME_TYPES, *LIST_TYPES, "boolean", "selection", "many2one")
)


def model_denial(model: Records, deny: Json) -> str | None:
    if patterns.matches(model._name, patterns.MODELS) or model._transient or model._abstract:
        return "is closed to every agent"
    if "res.users" in model._inherits:
        return "is closed to every agent"
    if patterns.matches(model._name, deny["models"]):
        return "is denied by this policy's deny list"
    return None


def read_denial(env: Env, field: Field, deny: Json) -> str | None:
    if patterns.matches(field.name, patterns.FIELDS):
        return "is a secret, closed to every agent"
    names = (field.name, f"{field.model_name}.{field.name}")
    if any(patterns.matches(name, deny["fields"]) for name in names):
        return "is denied by this policy's deny list"
    if field.type not in _READABLE_TYPES:
        return f"is a {field.type} field, which is never returned"
    target = field.comodel_name if field.relational else None
    if (
        target
        and target not in patterns.REFERENCE_MODELS
        and patterns.matches(target, patterns.MODELS)
    ):
        return f"leads to {target}, which is closed to every agent"
    if field.related:
        source = path_fields(env, field.model_name, field.related)[-1]
        shown = source.name == "name" and source.model_name in patterns.REFERENCE_MODELS
        closed = not field.inherited and model_denial(env[source.model_name], deny)
        if not shown and (closed or read_denial(env, source, deny)):
            return f"is a copy of {source}, which is denied"
    return None


def write_denial(env: Env, field: Field, deny: Json, *, creating: bool) -> str | None:
    model, name = env[field.model_name], field.name
    if reason := read_denial(env, field, deny):
        return reason
    if patterns.matches(model._name, patterns.WRITE_MODELS) or not model._auto:
        return f"belongs to {model._name}, which no agent may change"
    if field.type == "one2many":
        return "is a one2many, whose commands would edit other records"
    if name in MAGIC_COLUMNS or field.readonly:
        return "is read-only in Odoo"
    if field.comodel_name and field.comodel_name.startswith(("res.company", "res.partner.bank")):
        return "would move the record to another company or bank account"
    if patterns.matches(name, patterns.WRITE_FIELDS) or is_stage(model, field):
        return "would confirm, deliver, invoice, pay, move or delete something"
    if field.relational and _is_ledger(env[field.comodel_name]):
        return "would tie the record to an invoice, a payment or a transfer"
    parents = parent_fields(model)
    if parents and patterns.matches(name, patterns.LINE_PRICE_FIELDS):
        return "would set a price"
    if not creating and field in parents:
        return "would move the line to another document"
    if not creating and is_document(model) and name in patterns.DOCUMENT_PARTY_FIELDS:
        return "would change the document's currency or terms under its prices"
    if field.related:
        source = path_fields(env, model._name, field.related)[-1]
        return write_denial(env, source, deny, creating=creating)
    if not field.store and field.type in NUMBER_TYPES:
        return "is a computed figure, whose change would book an adjustment"
    return None


def _is_ledger(model: Records) -> bool:
    closed = patterns.matches(model._name, patterns.WRITE_MODELS)
    return closed and bool(is_document(model) or parent_fields(model))


def is_stage(model: Records, field: Field) -> bool:
    tracked = getattr(model, "_track_duration_field", None)
    return field.name == tracked or (field.comodel_name or "").endswith(".stage")


def is_document(model: Records) -> bool:
    """Whether records of a model begin as drafts and are then confirmed, as orders are."""
    state = model._fields.get("state")
    if not state or state.type != "selection" or state.related:
        return False
    return "draft" in state.get_values(model.env)


def parent_fields(model: Records) -> list[Field]:
    """The fields that tie a line to the document that it is part of."""
    return [
        field
        for field in model._fields.values()
        if field.type == "many2one"
        and field.store
        and field.required
        and field.ondelete == "cascade"
        and is_document(model.env[field.comodel_name])
    ]


def is_business(model: Records) -> bool:
    """False for Odoo's bookkeeping, such as messages and followers."""
    return not patterns.matches(model._name, patterns.MODELS) and not model._transient
