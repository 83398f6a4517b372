"""A new record has the operator's defaults. Without an operator, nobody stands for the agent."""

from odoo.fields import Command
from odoo.models import MAGIC_COLUMNS

from ..core.canonical import Json
from ..orm.types import Records
from ..policy import meaning
from ..scope.call import Call
from .trace import ACTIVITY, Trace

_PEOPLE = ("res.users", "res.partner")


def of_operator(call: Call, model: Records) -> Json:
    """``model`` is in the operator's environment, if there is one."""
    names = [
        name
        for name, field in model._fields.items()
        if field.base_field.store and name not in MAGIC_COLUMNS and _may_set(model, name)
    ]
    zone = model.env.user.tz if call.caller.operator_id else call.timezone.zone
    given = model.with_context(tz=zone).default_get(names)
    values = {name: given[name] for name in given if name in model._fields}  # Time Off adds one.
    if call.operator_env is None:
        named = [name for name in _people_fields(model) if values.get(name)]
        values |= _replacements(call, model.new({name: values[name] for name in named}), named)
    else:
        # An administrator can give the agent's user defaults of its own.
        own = call.env["ir.default"]._get_model_defaults(model._name)
        values |= {name: own[name] for name in names if name in own and not values.get(name)}
    if (flow := meaning.workflow(model)) and flow.open_states:
        values[flow.state] = flow.open_states[0]  # A user-defined default could say otherwise.
    return values


def _may_set(model: Records, name: str) -> bool:
    groups = model._fields[name].groups
    return not groups or (groups != "." and model.env.user.has_groups(groups))


def correct(call: Call, record: Records) -> None:
    """Where Odoo's code has put the agent's user into a new record, the operator goes instead."""
    # sudo: the right to create a record need not include that to write it, and this only takes
    # the agent's own user out.
    own = record.sudo()
    if values := _replacements(call, own, _people_fields(own)):
        own.with_context(mail_activity_quick_update=True).write(values)
    if "message_follower_ids" in own._fields:  # Whoever creates a record follows it.
        agent, operator = map(own.env.user.browse, (call.env.uid, call.caller.operator_id))
        if agent.partner_id in own.message_partner_ids:
            own.message_unsubscribe(agent.partner_id.ids)
        if operator:
            own.message_subscribe(operator.partner_id.ids)


def correct_automated(call: Call, trace: Trace) -> None:
    """The same for what automations have made. An agent's user would never see an activity."""
    for model, record_id in list(trace.automated):
        is_new = record_id in trace.created[model] - trace.deleted[model]
        if is_new and (model == ACTIVITY or meaning.is_business(call.env[model])):
            correct(call, call.env[model].browse(record_id))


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
