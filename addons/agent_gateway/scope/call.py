"""What a tool is given: the caller, an environment as the agent's user, and scopes."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

import pytz

from ..core.canonical import Json
from ..core.errors import Refusal
from ..core.text import quote, suggest
from ..orm.types import Env, Records
from ..policy import patterns
from ..policy.compiled import Policy
from .caller import Caller
from .scope import Scope


class Call:
    def __init__(self, env: Env, caller: Caller, policy: Policy, call_id: str) -> None:
        self.id = call_id
        self.caller = caller
        self.policy = policy
        self.secret: str = env["agent.secret"]._get()
        self.timezone: Any = pytz.timezone(policy.document["timezone"])
        # Built from nothing: an inherited `default_state` would confirm an order.
        context = {
            "lang": policy.document["lang"],
            "tz": policy.document["timezone"],
            "allowed_company_ids": [caller.company_id],
            "mail_create_nosubscribe": True,
            "mail_auto_subscribe_no_notify": True,
        }
        self.env: Env = env(user=caller.user_id, context=context, su=False)
        # Record rules ask for this, and Odoo would fetch the company's whole row to answer.
        company = self.env["res.company"].browse(caller.company_id)
        company._update_cache({"parent_path": caller.company_path}, validate=False)
        self.operator_env: Env | None = (
            self.env(user=caller.operator_id) if caller.operator_id else None
        )
        self.seen: defaultdict[str, set[int]] = defaultdict(set)
        """The ids of each model that have come through a scope."""
        self.found: defaultdict[tuple[str, str, Env], set[int]] = defaultdict(set)
        """The same by model, domain and environment, since this call last wrote."""
        self.tool = ""
        self.rows_read = 0
        self.rows_cleared = 0
        """Rows that a write returns. Their quota is checked first, since a commit stands."""
        self.facts: Json = {}
        """What the tool adds to the call's audit entry."""

    @property
    def company(self) -> Json:
        return {"id": self.caller.company_id, "name": self.caller.company}

    def scope(self, model: str) -> Scope:
        """A model as the tools' ``reads`` declare it, narrowed by the policy."""
        view = self.policy.fixed_views.get(model)
        if view is None:
            raise Refusal("policy_denied", f"This agent's policy denies {model}.")
        return Scope(self, view)

    def rule_scope(self, model: str) -> Scope:
        """A model as the policy's own rule for it allows."""
        view = self.policy.views.get(model)
        if view is None:
            hint = suggest(model, self.policy.views)
            known = ", ".join(sorted(self.policy.views)) or "none"
            message = f"{quote(model)} is not a model that this agent may use.{hint}"
            raise Refusal("policy_denied", f"{message} Available: {known}.")
        return Scope(self, view)

    def naming_scope(self, model: str) -> Scope | None:
        """The scope that decides on related records of a model, if the policy has one."""
        view = self.policy.naming_view(model)
        if view is None:
            return None
        scope = Scope(self, view)
        return scope if scope.is_open() else None

    def is_denied(self, model: str) -> bool:
        return patterns.matches(model, (*patterns.MODELS, *self.policy.document["deny"]["models"]))

    def page_size(self, limit: int | None) -> int:
        cap: int = self.policy.document["max_records"]
        return min(limit or cap, cap)

    def returned(self, model: str, ids: list[int]) -> None:
        """Count rows as read. The audit links to those of the first model read."""
        self.rows_read += len(ids)
        if "model" not in self.facts:
            self.touched(model, ids)

    def touched(self, model: str, ids: list[int]) -> None:
        """Name the records that the call is about, for the audit."""
        self.facts.update(model=model, record_ids=",".join(map(str, ids)) or None)

    @contextlib.contextmanager
    def writing(self, count: int) -> Iterator[None]:
        """Around a write of ``count`` records: charges the day's quota with the same commit."""
        ledger = self.env["agent.write.ledger"]
        ledger._check(self, count)
        yield
        self.flush()
        ledger._charge(self, count)
        self.facts["row_count"] = count

    def flush(self) -> None:
        """Odoo's own flush would run pending computations as whichever user came first."""
        self.env.flush_all()
        self.env.cr.precommit.run()
        self.found.clear()


def record_url(record: Records) -> str:
    """A link that opens a record, after signing in if need be."""
    query = urlencode({"db": record.env.cr.dbname})
    # Asked of a record, Website would answer with the shop's address, which agents may not read.
    return f"{record.browse().get_base_url()}/odoo/{record._name}/{record.id}?{query}"
