"""The header fields that an agent may set on a draft, and those that nobody has supplied."""

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal, invalid
from ...kernel.executor import form, payloads
from ...kernel.orm.types import Records
from . import parties
from .kit import Kit

# Odoo's exports would hand a cell that starts with one of these to a spreadsheet as a formula.
_FORMULA = ("=", "@")


def check(kit: Kit, request: Json, party: Records) -> None:
    spec = kit.spec
    if request.get(spec.reference, "").strip().startswith(_FORMULA):
        raise invalid(f"{spec.reference} cannot start with = or @, as a formula does.")
    for name, key in spec.options.items():
        if key in request and not kit.documents.shows(name):
            raise Refusal("policy_denied", f"The policy hides {name}, so {key} cannot be set.")
        if key in request and key.endswith("_id"):
            company = party.parent_id if kit.parties.shows("parent_id") else party.browse()
            root = kit.parties.among(company.ids) or party
            if kit.parties.get(request[key]).id not in parties.with_contacts(kit.parties, root.id):
                raise invalid(f"{key} must be the {spec.party.key} or one of its contacts.")


def given(kit: Kit, request: Json) -> Json:
    fields = kit.documents.model._fields
    found = {
        name: payloads.stored_value(kit.call, fields[name], request[key])
        for name, key in kit.spec.options.items()
        if key in request
    }
    if kit.spec.reference in request:
        found[kit.spec.reference] = request[kit.spec.reference].strip()
    return found


def check_required(model: Records, supplied: set[str]) -> None:
    """A custom field of a line can be required, and the kit has no argument for it."""
    names = [
        name
        for name, field in model._fields.items()
        if field.required and field.store and field.column_type and field.type != "boolean"
        if not (field.compute or field.default or name in supplied)
    ]
    defaults = model.default_get(names) if names else {}
    for name in (name for name in names if not defaults.get(name)):
        raise form.required(model, model._fields[name])
