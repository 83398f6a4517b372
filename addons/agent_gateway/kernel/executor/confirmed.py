"""The harmless fields of a confirmed document, such as a reference or a promised date."""

from collections.abc import Collection

from ..core.canonical import Json
from ..core.errors import operator_lacks
from ..orm.types import TIME_TYPES, Records
from ..policy import meaning
from ..scope.call import Call
from ..scope.scope import Scope
from . import form, payloads
from .trace import Trace

OPERATION = "after_confirmation"


def applies(scope: Scope, records: Records, names: Collection[str]) -> bool:
    grant, asked = scope.grant, set(names)
    if not asked.issubset(grant.after_confirmation):
        return False
    # sudo: only for the state of a line's document, which the agent's user may be unable to read.
    return not asked.issubset(grant.write) or bool(meaning.closed_document(records.sudo()))


def write(call: Call, scope: Scope, records: Records, sent: Json) -> None:
    operator = call.operator_env
    if operator is not None and not records.with_env(operator).has_access("write"):
        raise operator_lacks(scope.call.caller.operator, f"write this {records._name}")
    # sudo: an agent's user has no right to change a confirmed document or a transfer. A person
    # who has that right always approves, and the trace is judged.
    for record in records.sudo():
        form.write(call, record, payloads.orm_values(scope, sent, "write", record))
    call.flush()


def may_change(trace: Trace, model: Records) -> set[str]:
    """The fields of a ledger's model that such a change may assign."""
    if all(subject.operation != OPERATION for subject in trace.subjects):
        return set()
    follows = (model._fields.get(name) for name in meaning.profile(model).follows)
    return {*meaning.harmless(model), *(f.name for f in follows if f and f.type in TIME_TYPES)}
