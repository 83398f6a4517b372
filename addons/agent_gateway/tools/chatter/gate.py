"""Which records' chatter a call may use."""

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Wanted, not_in_policy, operator_lacks
from ...kernel.orm.fetching import without_prefetch
from ...kernel.orm.types import Records
from ...kernel.scope import choosing
from ...kernel.scope.call import Call
from ...kernel.scope.scope import Scope


def scope_for(call: Call, model: str, *words: str) -> Scope:
    """The model's scope, if its rule has one of these words under ``chatter``."""
    scope = call.rule_scope(model)
    if set(words).isdisjoint(scope.grant.chatter):
        message = f"The rule for {model} lacks `chatter: [{words[0]}]`."
        raise not_in_policy(message, Wanted("chatter", model, words[0]))
    return scope


def right_to_post(record: Records) -> str:
    return str(getattr(record, "_mail_post_access", "write"))


def to_write_on(call: Call, model: str, record_id: int, word: str) -> Records:
    """The record, if it is in scope and the operator could post on it by hand."""
    record = scope_for(call, model, word).get(record_id)
    call.touched(model, record.ids)
    if call.operator_env is not None:
        own = without_prefetch(record.with_env(call.operator_env))
        if not own.has_access(right_to_post(record)):
            raise operator_lacks(call.caller.operator, f"post on this {model}")
    return record


def to_post_on(call: Call, model: str, given: Json, word: str) -> int:
    return choosing.any_record(scope_for(call, model, word), given)
