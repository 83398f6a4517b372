"""Which records' chatter a call may use, and how free text from there is masked."""

from collections.abc import Callable
from functools import partial

from ...kernel.core import phones, shapes
from ...kernel.core.canonical import Json
from ...kernel.core.errors import not_in_policy
from ...kernel.declarations.contacts import PARTNER
from ...kernel.orm.fetching import without_prefetch
from ...kernel.orm.types import Records
from ...kernel.policy import denials
from ...kernel.scope import choosing
from ...kernel.scope.access import Access
from ...kernel.scope.call import Call
from ...kernel.scope.scope import Scope


def scope_for(call: Call, model: str, *words: str) -> Scope:
    """The model's scope, if its rule has one of these words under ``chatter``."""
    scope = call.rule_scope(model)
    if set(words).isdisjoint(scope.grant.chatter):
        raise not_in_policy(f"The rule for {model} lacks `chatter: [{words[0]}]`.")
    return scope


def readable(scope: Scope) -> Scope:
    return scope.with_archived() if scope.grant.archived else scope


def to_post_on(call: Call, model: str, given: Json, word: str) -> Records:
    """A record in scope, on which the operator could post by hand."""
    scope, operator = scope_for(call, model, word), call.operator_env
    record = scope.get(choosing.any_record(scope, given))
    call.touched(model, record.ids)
    right = getattr(record, "_mail_post_access", "write")
    if operator is not None and not without_prefetch(record.with_env(operator)).has_access(right):
        raise not_in_policy(f"The key's operator may not post on this {model}.")
    return record


def masking(call: Access) -> Callable[[str], str]:
    email = _strategy(call, "email", lambda name: "email" in name.lower().split("_"))
    return partial(
        shapes.masked, email=email, phone=_strategy(call, "phone", phones.is_phone_field)
    )


def _strategy(call: Access, own: str, is_kind: Callable[[str], bool]) -> str | None:
    """A partial mask only where all agree. A hash would let the agent's own note test a guess."""
    grants = call.policy.all_grants
    found = {how for grant in grants for name, how in grant.masks.items() if is_kind(name)}
    if any(own in grant.hidden - grant.masks.keys() for grant in grants) or _is_denied(call, own):
        return "redact"
    if not found:
        return None
    return found.pop() if found in ({"email"}, {"last4"}) else "redact"


def _is_denied(call: Access, name: str) -> bool:
    field = call.env[PARTNER]._fields[name]
    return bool(denials.read_denial(call.env, field, call.policy.document["deny"]))
