"""Which records' chatter a call may use."""

from ...kernel.core.canonical import Json
from ...kernel.core.errors import not_in_policy
from ...kernel.orm.fetching import without_prefetch
from ...kernel.orm.types import Records
from ...kernel.scope import choosing
from ...kernel.scope.call import Call
from ...kernel.scope.scope import Scope


def scope_for(call: Call, model: str, *words: str) -> Scope:
    """The model's scope, if its rule has one of these words under ``chatter``."""
    scope = call.rule_scope(model)
    if set(words).isdisjoint(scope.grant.chatter):
        raise not_in_policy(f"The rule for {model} lacks `chatter: [{words[0]}]`.")
    return scope


def to_post_on(call: Call, model: str, given: Json, word: str) -> Records:
    """A record in scope, on which the operator could post by hand."""
    scope, operator = scope_for(call, model, word), call.operator_env
    record = scope.get(choosing.any_record(scope, given))
    call.touched(model, record.ids)
    right = getattr(record, "_mail_post_access", "write")
    if operator is not None and not without_prefetch(record.with_env(operator)).has_access(right):
        raise not_in_policy(f"The key's operator may not post on this {model}.")
    return record
