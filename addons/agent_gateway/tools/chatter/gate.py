"""Which records' chatter a call may use."""

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Wanted, not_in_policy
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


def to_post_on(call: Call, model: str, given: Json, word: str) -> int:
    return choosing.any_record(scope_for(call, model, word), given)
