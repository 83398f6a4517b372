"""What a tool is given: the caller, an environment as the agent's user, and scopes."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from datetime import date, datetime
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from ..core.canonical import Json
from ..core.errors import Refusal, Wanted, never_possible, not_in_policy
from ..core.text import quote, suggest
from ..declarations.tool import Tool
from ..orm.types import Env, Records
from ..policy import patterns
from ..policy.compiled import Grant, Policy
from ..policy.needs import ruled_by
from .access import Access
from .caller import Caller
from .scope import Scope

Guard = Callable[["Call", int], AbstractContextManager[Any]]


class Call(Access):
    def __init__(
        self, env: Env, caller: Caller, policy: Policy, *, call_id: str, tool: Tool, guard: Guard
    ) -> None:
        super().__init__(env, caller, policy)
        self.id = call_id
        self.tool = tool.name
        self.declared = tool
        self.listed_key = next(iter(tool.result.get("required", ())), "")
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

    def _grant(self, model: str) -> Grant | None:
        """What another tool may total without a rule stays closed to one that would show it."""
        ruled = self.policy.grants.get(model)
        return ruled if ruled or model in self._needs_rules else self.policy.unruled.get(model)

    @cached_property
    def _needs_rules(self) -> list[str]:
        return ruled_by(self.env, self.declared)

    def scope(self, model: str) -> Scope:
        """A model as the policy grants it."""
        grant = self._grant(model)
        if grant is None:
            message = f"This agent's policy denies {model}, or has no rule for it."
            raise not_in_policy(message, Wanted("model", model))
        return Scope(self, grant)

    def open_scope(self, model: str) -> Scope | None:
        """The same for a model that a reply can do without."""
        if self._grant(model) and (scope := self.scope(model)).is_open():
            return scope
        return None

    def hides(self, model: str, names: Iterable[str]) -> bool:
        """Whether a reply must do without one of these fields, and all that is made from it."""
        return bool(self._grant(model)) and not all(map(self.scope(model).can_filter, names))

    def conceals(self, model: str, names: Iterable[str]) -> bool:
        """Whether one of them is masked, denied or closed to the operator, and not just unlisted.

        Its value must then not follow from the fields that are listed either.
        """
        grant = self._grant(model)
        return grant is not None and any(
            name in grant.withheld or not Scope(self, grant).may_access(name) for name in names
        )

    def withholds(self, model: str, names: Iterable[str]) -> bool:
        """Whether the policy itself masks or denies one of these fields, or their model."""
        grant = self._grant(model)
        return grant is None or not grant.withheld.isdisjoint(names)

    def needs(self, model: str, *names: str) -> Scope:
        """A scope for a figure that would give these fields away, or be wrong without them."""
        scope = self.scope(model)
        scope.check("read")
        for name in (name for name in names if name in scope.model._fields):
            if name in scope.grant.hidden:
                message = f"This needs {name} of {model}, which the policy hides."
                raise not_in_policy(message, Wanted("read", model, name))
            scope.check_field(name)
        return scope

    @property
    def today(self) -> date:
        return datetime.now(self.timezone).date()

    def rule_scope(self, model: str) -> Scope:
        """A model that the agent named, which must have a rule."""
        if model not in self.policy.grants:
            raise self._no_rule(model, list(self.policy.grants))
        return Scope(self, self.policy.grants[model])

    def _no_rule(self, model: str, offered: list[str]) -> Refusal:
        if patterns.matches(model, patterns.MODELS):
            return never_possible(f"{quote(model)} is closed to every agent.")
        # A model that exists was no slip, however much it looks like another.
        hint = "" if model in self.env else suggest(model, offered)
        message = f"{quote(model)} is not a model that this agent may use.{hint}"
        wanted = Wanted("model", model) if model in self.env else None
        return not_in_policy(
            f"{message} Available: {', '.join(sorted(offered)) or 'none'}.", wanted
        )

    def search_scope(self, model: str) -> Scope:
        """The same for a query of the agent's own making, which a rule can rule out."""
        if model not in (grants := self.policy.grants):
            raise self._no_rule(model, [name for name in grants if grants[name].searchable])
        scope = self.rule_scope(model)
        if not scope.grant.searchable:
            message = f"{model} cannot be queried: its rule has `search: false`."
            raise not_in_policy(message, Wanted("search", model))
        return scope

    def writing(self, count: int) -> AbstractContextManager[Any]:
        """Around a write of ``count`` records: judges it, and charges the day's quota with it."""
        return self._guard(self, count)


def record_url(record: Records) -> str:
    """A link that opens a record, after signing in if need be."""
    query = urlencode({"db": record.env.cr.dbname})
    # Asked of a record, Website would answer with the shop's address, which agents may not read.
    return f"{record.browse().get_base_url()}/odoo/{record._name}/{record.id}?{query}"
