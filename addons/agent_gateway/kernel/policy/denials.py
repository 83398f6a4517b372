"""Why a model or field is closed to every agent, or to one. Each answer is None when it is open."""

from odoo.models import MAGIC_COLUMNS

from ..core.canonical import Json
from ..core.sentences import _lt
from ..orm.twins import path_fields
from ..orm.types import (
    LIST_TYPES,
    NUMBER_TYPES,
    SHOWN_ONLY_TYPES,
    TEXT_TYPES,
    TIME_TYPES,
    Env,
    Field,
    Records,
)
from . import meaning, patterns

_UNCHANGEABLE = (*patterns.WRITE_MODELS, *patterns.LEDGERS, *patterns.ACCESS_CONTROL)

NO_DENIALS: Json = {"models": (), "fields": ()}
_READABLE_TYPES = frozenset(
    (
        *TEXT_TYPES,
        *NUMBER_TYPES,
        *TIME_TYPES,
        *LIST_TYPES,
        "boolean",
        "selection",
        "many2one",
        *SHOWN_ONLY_TYPES,
    )
)


def model_denial(model: Records, deny: Json) -> str | None:
    if patterns.matches(model._name, patterns.MODELS) or model._transient or model._abstract:
        return _lt("is closed to every agent")
    is_log = any(old in model._fields and new in model._fields for old, new in patterns.LOG_FIELDS)
    if is_log or "res.users" in model._inherits:
        return _lt("is closed to every agent")
    if patterns.matches(model._name, deny["models"]):
        return _lt("is denied by this policy's deny list")
    return None


def read_denial(env: Env, field: Field, deny: Json) -> str | None:
    if patterns.is_secret(field.name):
        return _lt("is a secret, closed to every agent")
    names = (field.name, f"{field.model_name}.{field.name}")
    if any(patterns.matches(name, deny["fields"]) for name in names):
        return _lt("is denied by this policy's deny list")
    if field.type not in _READABLE_TYPES:
        return _lt("is a %(type)s field, which is never returned", type=field.type)
    target = field.comodel_name if field.relational else None
    if (
        target
        and target not in patterns.REFERENCE_MODELS
        and patterns.matches(target, patterns.MODELS)
    ):
        return _lt("leads to %(model)s, which is closed to every agent", model=target)
    if field.related:
        source = path_fields(env, field.model_name, field.related)[-1]
        shown = source.name == "name" and source.model_name in patterns.REFERENCE_MODELS
        closed = not field.inherited and model_denial(env[source.model_name], deny)
        if not shown and (closed or read_denial(env, source, deny)):
            return _lt("is a copy of %(field)s, which is denied", field=source)
    return None


def is_plain(env: Env, field: Field) -> bool:
    """Whether a field's value can stand in a domain or a diff."""
    return field.type not in SHOWN_ONLY_TYPES and not read_denial(env, field, NO_DENIALS)


def write_denial(env: Env, field: Field, deny: Json, *, creating: bool) -> str | None:
    model, name = env[field.model_name], field.name
    if reason := read_denial(env, field, deny):
        return reason
    if name in patterns.PROPOSABLE.get((model._name, "create" if creating else "write"), ()):
        return None
    if patterns.matches(model._name, _UNCHANGEABLE) or not model._auto:
        return _lt("belongs to %(model)s, which no agent may change", model=model._name)
    if field.type in SHOWN_ONLY_TYPES:
        return _lt("is a %(type)s field, which can only be read", type=field.type)
    if field.type == "one2many":
        return _lt("is a one2many, whose commands would edit other records")
    if name in MAGIC_COLUMNS or field.readonly:
        return _lt("is read-only in Odoo")
    if field.comodel_name and field.comodel_name.startswith(("res.company", "res.partner.bank")):
        return _lt("would move the record to another company or bank account")
    if patterns.matches(name, patterns.WRITE_FIELDS) or _is_step(model, field):
        return _lt("would confirm, deliver, invoice, pay, move or delete something")
    if field.relational and _is_ledger(env[field.comodel_name]):
        return _lt("would tie the record to an invoice, a payment or a transfer")
    if meaning.is_unit_price(model, field):
        return _lt("would set a price")
    if not creating and field in meaning.parent_fields(model):
        return _lt("would move the line to another document")
    if not creating and _has_draft(model) and name in patterns.DOCUMENT_PARTY_FIELDS:
        return _lt("would change the document's currency or terms under its prices")
    if field.related:
        source = path_fields(env, model._name, field.related)[-1]
        return write_denial(env, source, deny, creating=creating)
    if not field.store and field.type in NUMBER_TYPES:
        return _lt("is a computed figure, whose change would book an adjustment")
    return None


def _is_step(model: Records, field: Field) -> bool:
    """A profile says which fields are steps. On a model without one, their names tell too."""
    closed = meaning.profile(model).closed
    if field.name in (*meaning.state_fields(model), *meaning.archive_flags(model), *closed):
        return True
    is_flag = field.type == "boolean" and patterns.bare(field.name) in ("active", "locked")
    return not meaning.has_profile(model) and (is_flag or meaning.sounds_like_a_step(field))


def _has_draft(model: Records) -> bool:
    flow = meaning.workflow(model)
    return bool(flow and flow.state == "state" and "draft" in flow.open_states)


def _is_ledger(model: Records) -> bool:
    closed = patterns.matches(model._name, patterns.WRITE_MODELS)
    return closed and (
        _has_draft(model) or any(parent.required for parent in meaning.parent_fields(model))
    )
