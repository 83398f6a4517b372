"""Finds the read rights that Odoo's own code needs, by lending one at a time during a trial."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field

from odoo.exceptions import AccessError

from ..kernel.executor.watch import rehearsal
from ..kernel.orm.types import Env
from ..kernel.policy import patterns, rights

_current: ContextVar["Lesson | None"] = ContextVar("agent_gateway_lesson", default=None)
current = _current.get
# Closed to policies, and read by ordinary code as it posts or looks for a template.
_MESSAGING = ("mail.*", "sms.*")


@dataclass
class Lesson:
    env: Env
    """As the agent's user."""
    expected: set[str]
    """Rights that the user should hold already. The lack of one is a fault, and is not mended."""
    lent: set[str] = field(default_factory=set)
    asked: set[str] = field(default_factory=set)
    """Every model whose read right was checked."""

    def attempt(self, work: Callable[[], object]) -> AccessError | None:
        """Rehearse until it passes, or fails for want of what cannot be lent."""
        before, token = set(self.lent), _current.set(self)
        try:
            while error := self._rehearse(work):
                # The error names the one that it is about. Others may only have been probed.
                named = {model for model in self.asked if f"({model})" in str(error)}
                named = {model for model in named if not self.env[model].has_access("read")}
                if not (lacking := set(filter(_may_be_lent, named - self.lent - self.expected))):
                    self.lent = before
                    return error
                self.lent |= lacking
        finally:
            _current.reset(token)
        return None

    def _rehearse(self, work: Callable[[], object]) -> AccessError | None:
        try:
            with rehearsal(self.env):
                self.env.invalidate_all()  # A value in the cache would hide a missing right.
                work()
        except AccessError as error:
            return error
        return None

    def lends(self, env: Env, model: str) -> bool:
        if env.uid != self.env.uid or env.su:
            return False
        self.asked.add(model)
        return model in self.lent


def _may_be_lent(model: str) -> bool:
    return rights.may_support(model) or patterns.matches(model, _MESSAGING)
