"""The rights that Odoo's own code borrows while it works for an agent.

An agent's user holds the rights to what the policy grants, and no others. What Odoo then does in
consequence, such as reading a pricelist or adding an attendee, may use the operator's rights. With
no operator, only reading is lent, and what it takes to finish a new record. The
overrides in ``models/`` ask here.
"""

import contextlib
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass

from .. import compat
from ..orm.types import Env, Field, Records
from ..policy import patterns
from ..policy.compiled import Grant
from .access import Access


@dataclass(frozen=True)
class Loan:
    user_id: int
    operator_id: int | None
    granted: frozenset[str]
    """The models that a scope reads. The user's own rights and record rules hold for those."""
    created: frozenset[str]
    """Those that the agent may create, and that Odoo writes again as it does so."""
    is_for_writing: bool
    rules: Mapping[str, Grant]
    held: set[tuple[str, str]]
    """The rights found so far, by model and operation. A draft asks for them over and over."""

    def is_to(self, env: Env) -> bool:
        return bool(env.uid == self.user_id and not env.su)

    def covers(self, env: Env, model: str, operation: str) -> bool:
        if operation == "read" and model in self.granted:
            return False
        if operation == "write" and self.is_for_writing and model in self.created:
            return True
        if operation != "read" and not (self.is_for_writing and self.operator_id):
            return False
        if not self.operator_id:
            return not patterns.matches(model, patterns.NEVER_LENT)
        rights = env["ir.model.access"].with_user(self.operator_id)
        return bool(rights.check(model, operation, raise_exception=False))

    def opens(self, model: Records, field: Field, operation: str) -> bool:
        """Whether a field that Odoo keeps for some groups is granted, and open to the operator."""
        if not (field.groups and self.operator_id and self.is_to(model.env)):
            return False
        is_granted = any(
            model.env[grant.model]._fields[field.name].base_field is field.base_field
            for grant in self.rules.values()
            if grant.names(field.name)
        )
        operator = model.with_user(self.operator_id)
        return is_granted and compat.may_access_field(operator, field, operation)

    def lends(self, model: Records, field: Field, operation: str) -> bool:
        """Whether Odoo's code may use such a field while it makes a change."""
        if not (self.is_for_writing and self.is_to(model.env)):
            return False
        if self.operator_id:
            return compat.may_access_field(model.with_user(self.operator_id), field, operation)
        return operation == "read" and field.groups not in (".", "base.group_system")


_LOAN: ContextVar[Loan | None] = ContextVar("agent_gateway_loan", default=None)
current = _LOAN.get


def to_read(call: Access) -> contextlib.AbstractContextManager[None]:
    """Around a tool. Values reach its reply only through the scopes."""
    return _lending(_loan(call, is_for_writing=False))


def to_write(call: Access) -> contextlib.AbstractContextManager[None]:
    """Around a change, whose trace judges all that is done with these rights."""
    return _lending(_loan(call, is_for_writing=True))


def suspended() -> contextlib.AbstractContextManager[None]:
    """Around what Odoo caches for the agent's user, which must not outlast the loan."""
    return _lending(None)


def _loan(call: Access, *, is_for_writing: bool) -> Loan:
    granted = frozenset(grant.model for grant in call.policy.all_grants)
    new = (grant.model for grant in call.policy.grants.values() if grant.create and is_for_writing)
    created = frozenset(name for model in new for name in (model, *call.env[model]._inherits))
    return Loan(
        call.caller.user_id,
        call.caller.operator_id,
        granted,
        created,
        is_for_writing,
        call.policy.grants,
        held=set(),
    )


@contextlib.contextmanager
def _lending(loan: Loan | None) -> Iterator[None]:
    token = _LOAN.set(loan)
    try:
        yield
    finally:
        _LOAN.reset(token)
