"""What a tool is given: the caller, an environment as the agent's user, and scopes."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from datetime import date, datetime
from typing import Any
from urllib.parse import urlencode

from ..core.canonical import Json
from ..core.errors import Refusal, never_possible, not_in_policy
from ..core.text import quote, suggest
from ..declarations.tool import Tool
from ..orm.types import Env, Records
from ..policy import patterns
from ..policy.compiled import Policy
from .access import Access
from .caller import Caller
from .scope import Scope

Guard = Callable[["Call", int], AbstractContextManager[Any]]


class Call(Access):
    def __init__(
        self, env: Env, caller: Caller, policy: Policy, *, call_id: str, tool: Tool, guard: Guard
    ) -> None:
        super().__init__(env, caller, policy, tool.pack)
        self.id = call_id
        self.tool = tool.name
        self.is_keyed = False
        """Whether it has an idempotency key."""
        self.rows_cleared = 0
        """Rows that a write returns. Their quota is checked first, since a commit stands."""
        self.stored = 0
        """Bytes that it adds to the gateway's own tables."""
        self.approver_id: int | None = None
        """Who approved the proposal that it applies."""
        self._guard = guard

    @property
    def company(self) -> Json:
        return {"id": self.caller.company_id, "name": self.caller.company}

    def scope(self, model: str) -> Scope:
        """A model as the ``reads`` of this pack's tools declare it, narrowed by the policy."""
        grant = self.pack_grants.get(model)
        if grant is None:
            raise Refusal("policy_denied", f"This agent's policy denies {model}.")
        return Scope(self, grant)

    def open_scope(self, model: str) -> Scope | None:
        """The same for a model that a reply can do without."""
        if model in self.pack_grants and (scope := self.scope(model)).is_open():
            return scope
        return None

    def hides(self, model: str, names: Iterable[str]) -> bool:
        """Whether one of these fields is masked, denied, or closed to the agent or its operator."""
        return model in self.pack_grants and not all(map(self.scope(model).can_filter, names))

    def withholds(self, model: str, names: Iterable[str]) -> bool:
        """Whether the policy itself masks or denies one of these fields, or their model."""
        grant = self.pack_grants.get(model)
        return grant is None or not grant.hidden.isdisjoint(names)

    def needs(self, model: str, *names: str) -> Scope:
        """A scope for a figure that would give these fields away, or be wrong without them."""
        scope = self.scope(model)
        scope.check("read")
        for name in (name for name in names if name in scope.model._fields):
            if not scope.can_filter(name):
                raise not_in_policy(f"This needs {name} of {model}, which is masked or denied.")
        return scope

    @property
    def today(self) -> date:
        return datetime.now(self.timezone).date()

    def rule_scope(self, model: str) -> Scope:
        """A model as the policy's own rule for it allows."""
        grant = self.policy.grants.get(model)
        if grant is None:
            if patterns.matches(model, patterns.MODELS):
                raise never_possible(f"{quote(model)} is closed to every agent.")
            # A model that exists was no slip, however much it looks like another.
            hint = "" if model in self.env else suggest(model, self.policy.grants)
            known = ", ".join(sorted(self.policy.grants)) or "none"
            message = f"{quote(model)} is not a model that this agent may use.{hint}"
            raise not_in_policy(f"{message} Available: {known}.")
        return Scope(self, grant)

    def writing(self, count: int) -> AbstractContextManager[Any]:
        """Around a write of ``count`` records: judges it, and charges the day's quota with it."""
        return self._guard(self, count)


def record_url(record: Records) -> str:
    """A link that opens a record, after signing in if need be."""
    query = urlencode({"db": record.env.cr.dbname})
    # Asked of a record, Website would answer with the shop's address, which agents may not read.
    return f"{record.browse().get_base_url()}/odoo/{record._name}/{record.id}?{query}"
