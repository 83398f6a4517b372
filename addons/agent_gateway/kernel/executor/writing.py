"""One step, with its checks. The same code runs in the rehearsal and for real."""

from odoo.fields import Command
from odoo.models import MAGIC_COLUMNS

from ..core.canonical import Json
from ..core.errors import Refusal, invalid
from ..declarations.installed import installed
from ..orm.types import Records
from ..policy import denials, meaning
from ..scope.call import Call
from ..scope.scope import Scope
from . import confirmed, form, guards, payloads, snapshots
from .plan import Step
from .trace import Trace


def run(call: Call, step: Step, trace: Trace) -> Records:
    scope = call.rule_scope(step.model)
    operation: str = step.op
    if step.op == "create":
        records = _create(call, scope, step)
    elif confirmed.applies(scope, records := scope.get(step.ids), step.values):
        operation = confirmed.OPERATION
        confirmed.write(call, scope, records, step.values)
    else:
        _write(call, scope, records, step)
    trace.about(operation, records, step.values)
    return records


def _write(call: Call, scope: Scope, records: Records, step: Step) -> None:
    only_late = set(scope.grant.after_confirmation) - set(scope.grant.write)
    if late := only_late.intersection(step.values):
        raise invalid(f"{min(late)} is proposed by itself, apart from a draft's other fields.")
    groups = list(records) if payloads.appends(step.values) else [records]
    values = [payloads.orm_values(scope, step.values, "write", group) for group in groups]
    scope.check("write", records)
    guards.check_records(call, records, step.values)
    for group, own in zip(groups, values, strict=True):
        form.write(call, group, own)
    call.flush()
    guards.check_reach(call, records, step.values)


def new_values(call: Call, scope: Scope, step: Step) -> Json:
    """The agent's values for a new record, and those that every document of an agent gets."""
    model = scope.model
    values = payloads.orm_values(scope, step.values, "create", model)
    scope.check("create")
    for pack, spec in installed(call.env).documents.items():
        if spec.model == step.model:
            values = {**call.env[pack]._new_values(call), **values}
    if scope.grant.own:
        values |= _as_own(scope, values)
    for field in meaning.parent_fields(model):
        guards.check_open(model.env[field.comodel_name].browse(values.get(field.name)))
    return values


def _as_own(scope: Scope, values: Json) -> Json:
    """Odoo would take a new record for that of the agent's user."""
    field, ids = scope.model._fields[scope.grant.own], scope.operator_ids()
    if not ids:
        message = "This is only for one's own records, and the key's operator is no employee here."
        raise Refusal("policy_denied", f"{message} Ask an administrator.")
    if field.type == "many2one":
        return {field.name: values.get(field.name, ids[0])}
    return {field.name: [*values.get(field.name, ()), Command.link(ids[0])]}


def _create(call: Call, scope: Scope, step: Step) -> Records:
    record = form.create(call, step.model, new_values(call, scope, step), step.values)
    call.flush()
    guards.check_reach(call, record, step.values)
    return record


def editable_values(records: Records) -> snapshots.Snapshot:
    """The values of new records that a person could edit, and their state."""
    states = meaning.state_fields(records)
    names = [
        name
        for name, field in records._fields.items()
        if field.store
        and (not field.readonly or name in states)
        and field.type != "one2many"
        and name not in MAGIC_COLUMNS
        and denials.is_plain(records.env, field)
    ]
    # sudo: these values go into the plan, and from there only to those who may read them.
    return snapshots.take(records.sudo(), names)
