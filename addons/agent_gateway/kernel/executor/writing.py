"""One step, with its checks. The same code runs in the rehearsal and for real."""

from odoo.models import MAGIC_COLUMNS

from ..core.canonical import Json
from ..core.errors import Refusal, invalid
from ..declarations.installed import installed
from ..orm.types import Records
from ..policy import denials, meaning
from ..scope.call import Call
from ..scope.scope import Scope
from . import confirmed, defaults, guards, payloads, snapshots
from .operation import moved_to_level_2
from .plan import Step
from .trace import Trace


def run(call: Call, step: Step, trace: Trace) -> Records:
    scope = call.rule_scope(step.model)
    operation: str = step.op
    if step.op == "create":
        records = _create(call, step)
    elif confirmed.applies(scope, records := scope.get(step.ids), step.values):
        operation = confirmed.OPERATION
        confirmed.write(scope, records, step.values)
    else:
        _write(call, scope, records, step)
    trace.about(operation, records, step.values)
    return records


def _write(call: Call, scope: Scope, records: Records, step: Step) -> None:
    if late := set(step.values).intersection(scope.grant.after_confirmation) - set(
        scope.grant.write
    ):
        raise invalid(f"{min(late)} is proposed by itself, apart from a draft's other fields.")
    groups = list(records) if payloads.appends(step.values) else [records]
    values = [payloads.orm_values(scope, step.values, "write", group) for group in groups]
    scope.check("write", records)
    guards.check_records(call, records, step.values)
    markers = guards.markers(records)
    for group, own in zip(groups, values, strict=True):
        write(group, own)
    call.flush()
    if guards.markers(records) != markers:
        raise moved_to_level_2()
    # The new values may have linked the records to others.
    guards.check_records(call, records, step.values)


def write(records: Records, values: Json) -> None:
    for name in filter(records._fields.__contains__, meaning.profile(records).preloads):
        # sudo: into the cache, where Odoo's own code finds it. No reply is made from there.
        records.sudo().mapped(name)
    records.write(values)


def _create(call: Call, step: Step) -> Records:
    scope = call.rule_scope(step.model)
    model = scope.model
    values = payloads.orm_values(scope, step.values, "create", model)
    scope.check("create")
    for pack, spec in installed(call.env).documents.items():
        if spec.model == step.model:
            values = {**call.env[pack]._new_values(call), **values}
    if (flow := meaning.workflow(model)) and flow.open_states:
        values[flow.state] = flow.open_states[0]  # A user-defined default could say otherwise.
    for field in meaning.parent_fields(model):
        guards.check_open(model.env[field.comodel_name].browse(values.get(field.name)))
    record = model.create({**defaults.for_operator(call, model, values), **values})
    defaults.correct(call, record)
    call.flush()
    scope.check("create", record)
    guards.check_records(call, record, step.values)
    if not scope.search([("id", "=", record.id)]):
        raise Refusal("policy_denied", "The new record would lie outside this agent's scope.")
    return record


def filled_by_odoo(record: Records, step: Step) -> Json:
    """A new record's defaults and computed values that a person could edit, and its state."""
    states = meaning.state_fields(record)
    names = [
        name
        for name, field in record._fields.items()
        if field.store
        and (not field.readonly or name in states)
        and field.type != "one2many"
        and name not in (*step.values, *MAGIC_COLUMNS)
        and denials.is_plain(record.env, field)
    ]
    # sudo: these values go into the plan, and from there only to those who may read them.
    values = snapshots.take(record.sudo(), names)[record.id]
    return {name: value for name, value in values.items() if value}
