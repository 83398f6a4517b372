"""A dry run that leaves nothing behind, and a record of what the ORM did during it.

A rollback alone is not enough: webhooks and mail would have gone out, a document number would be
used up, and the registry's caches would keep what was rolled back.
"""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from odoo import api, models

from ..orm.types import Env, Records
from ..scope import faults
from ..scope.call import Call

Touched = defaultdict[str, defaultdict[int, set[str]]]
NUMBER_PLACEHOLDER = "(number given on approval)"


def _touched() -> Touched:
    return defaultdict(lambda: defaultdict(set))


@dataclass
class Trace:
    assigned: Touched = field(default_factory=_touched)
    """Fields that code wrote on purpose, by model and id."""
    stored: Touched = field(default_factory=_touched)
    """Fields that reached the database, recomputed ones included."""
    created: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    deleted: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    automations: dict[str, None] = field(default_factory=dict)


# Not a context key, which a caller could set and which Odoo's own code often drops.
_TRACE: ContextVar[Trace | None] = ContextVar("agent_gateway_dry_run", default=None)


@contextlib.contextmanager
def all_or_nothing(env: Env, *, keep: bool = True) -> Iterator[None]:
    """A savepoint whose rollback also takes back after-commit work and cached values."""
    cr, registry = env.cr, env.registry
    savepoint = cr.savepoint()
    hooks = [
        (h, list(h._funcs), dict(h.data)) for h in (cr.postcommit, cr.prerollback, cr.postrollback)
    ]
    kept = False
    try:
        yield
        kept = keep
    finally:
        if not cr.closed:
            savepoint.close(rollback=not kept)
        if not kept:
            for hook, functions, data in hooks:
                hook.clear()
                hook._funcs.extend(functions)
                hook.data.update(data)
            if registry.cache_invalidated:
                registry.clear_cache(*registry.cache_invalidated)


@contextlib.contextmanager
def rehearsal(env: Env) -> Iterator[Trace]:
    """Whatever happens inside is rolled back. Automations are named and not run."""
    trace = Trace()
    with all_or_nothing(env, keep=False):
        token = _TRACE.set(trace)
        try:
            yield trace
            env.flush_all()
        finally:
            _TRACE.reset(token)


@contextlib.contextmanager
def dry_run(call: Call) -> Iterator[Trace]:
    """A rehearsal as the agent, whose errors are refusals."""
    with rehearsal(call.env) as trace, faults.explained(call):
        yield trace
        call.flush()


class Base(models.AbstractModel):
    """Outside a dry run these overrides cost one variable look-up and no query."""

    _inherit = "base"

    def write(self, vals: dict[str, Any]) -> Any:
        if (trace := _TRACE.get()) and vals:
            for record_id in self.ids:
                trace.assigned[self._name][record_id].update(vals)
        return super().write(vals)

    def _write_multi(self, vals_list: list[dict[str, Any]]) -> Any:
        if trace := _TRACE.get():
            for record_id, vals in zip(self.ids, vals_list, strict=True):
                trace.stored[self._name][record_id].update(vals)
        return super()._write_multi(vals_list)

    @api.model
    def _create(self, data_list: list[dict[str, Any]]) -> Records:
        records = super()._create(data_list)
        if trace := _TRACE.get():
            trace.created[self._name].update(records.ids)
        return records

    def unlink(self) -> Any:
        if trace := _TRACE.get():
            trace.deleted[self._name].update(self.ids)
        return super().unlink()


class IrActionsServer(models.Model):
    _inherit = "ir.actions.server"

    def run(self) -> Any:
        if trace := _TRACE.get():
            # sudo: an automation's name is configuration, and is shown to the approver only.
            for action in self.sudo():
                rule = getattr(action, "base_automation_id", None)
                trace.automations[f"{rule.name}: {action.name}" if rule else action.name] = None
            return False
        return super().run()


class IrSequence(models.Model):
    _inherit = "ir.sequence"

    def _next(self, sequence_date: Any = None) -> Any:
        return NUMBER_PLACEHOLDER if _TRACE.get() else super()._next(sequence_date=sequence_date)


class MailMail(models.Model):
    _inherit = "mail.mail"

    def send(self, *args: Any, **kwargs: Any) -> Any:
        return None if _TRACE.get() else super().send(*args, **kwargs)
