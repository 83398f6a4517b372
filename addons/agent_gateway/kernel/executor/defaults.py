"""Where Odoo would put the current user into a new record, the operator goes, or nobody."""

from odoo.fields import Command
from odoo.models import MAGIC_COLUMNS

from ..core.canonical import Json
from ..orm.types import Records
from ..scope.call import Call

_PEOPLE = ("res.users", "res.partner")


def for_operator(call: Call, model: Records, given: Json) -> Json:
    """Values in place of the defaults that would name the agent's user."""
    names = [name for name in _people_fields(model) if name not in given]
    defaults = model.default_get(names) if names else {}
    return _replacements(call, model.new(defaults), [name for name in names if name in defaults])


def correct(call: Call, record: Records) -> None:
    """The same for what Odoo's code has put there during the create."""
    # sudo: the right to create a record need not include that to write it, and this only takes
    # the agent's own user out.
    own = record.sudo()
    if values := _replacements(call, own, _people_fields(own)):
        own.write(values)


def _people_fields(model: Records) -> list[str]:
    return [
        name
        for name, field in model._fields.items()
        if field.comodel_name in _PEOPLE
        and field.type != "one2many"
        and field.store
        and not (field.readonly or field.groups or name in MAGIC_COLUMNS)
    ]


def _replacements(call: Call, record: Records, names: list[str]) -> Json:
    # sudo: only for the ids of the two users' contacts.
    agent, operator = map(call.env.user.sudo().browse, (call.env.uid, call.caller.operator_id))
    values = {}
    for field in map(record._fields.get, names):
        old, new = (u if field.comodel_name == u._name else u.partner_id for u in (agent, operator))
        held = record.sudo()[field.name]._origin
        if old in held and field.type == "many2many":
            values[field.name] = [Command.set(((held - old) | new).ids)]
        elif old in held and (new or not field.required):
            values[field.name] = new.id
    return values
