"""The one function through which every write goes, and the ways in which it is called."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from psycopg2.errors import UniqueViolation

from .. import quotas
from ..core.errors import Refusal
from ..declarations.tool import Level
from ..orm.savepoints import all_or_nothing, flush_completely
from ..orm.types import Records
from ..scope import borrowing, faults
from ..scope.call import Call
from . import (
    authorship,
    change_lines,
    defaults,
    guards,
    hooks,
    messages,
    outgoing,
    snapshots,
    verdicts,
)
from .numbers import Numbers, Taken
from .operation import Operation, Person
from .plan import Plan, Stale
from .trace import Mode, Trace, watched_by

Actor = Call | Person


class NeedsPerson(Refusal):
    """A change that was made without an approval turned out to need one."""

    def __init__(self, concerns: Sequence[str]) -> None:
        message = "This change needs a person's approval, so nothing was changed. Ask a person."
        super().__init__("policy_denied", message)
        self.withholding(f"It needs a person for: {', '.join(concerns)}")


@contextlib.contextmanager
def _execution(
    actor: Actor, operation: Operation[Any], trace: Trace, plan: Plan | None = None
) -> Iterator[None]:
    """Every gate of a write. The block makes the change, and any refusal takes all of it back.

    ``plan`` is what a proposal promised, if the change comes from one.
    """
    call = actor if isinstance(actor, Call) else None
    hooks.check(actor.env)
    with all_or_nothing(actor.env, keep=trace.is_real), _as_agent(call), outgoing.explained(trace):
        # 1. Lock the records, and check the rights to them. `form.py` checks the form's locks.
        operation.lock(actor)
        operation.check(actor)

        # 2. Run it under the trace, automations included, with all that would leave held back.
        with watched_by(trace), outgoing.held(trace), _with_borrowed_rights(call):
            yield
            flush_completely(actor.env)
            if call and trace.automated:
                defaults.correct_automated(call, trace)
                flush_completely(actor.env)
        trace.close()
        messages.note_queued(trace)

        # 3. Judge what it did.
        verdicts.judge(trace, call)
        if call:
            guards.check_new_records(call, trace)
        if not trace.is_real:
            trace.plan = operation.describe(actor, trace.written)
            return
        if plan:
            guards.check_as_planned(plan, operation.describe(actor, trace.written))
        if plan and trace.mode is Mode.APPROVED:
            messages.check_shown(trace, plan)
        elif trace.concerns or operation.exceeds_limits(actor, trace.written):
            raise NeedsPerson(trace.concerns or ["limits"])

        # 4. Keep it: charge the quotas, take its numbers, and leave the evidence.
        if call:
            count = len(plan.diff) if plan else operation.count
            quotas.charge(call, count)
            trace.numbers.take()
            authorship.remember(trace, call)
            outgoing.record_trusted(trace, call)
            call.stored += change_lines.keep(trace, call.id)
            call.facts["row_count"] = count
        else:
            change_lines.keep(trace, actor.id)


@contextlib.contextmanager
def _as_agent(call: Call | None) -> Iterator[None]:
    """A person sees Odoo's own errors. An agent gets refusals that repeat no value."""
    with contextlib.ExitStack() as stack:
        if call:
            stack.enter_context(faults.explained(call))
            stack.enter_context(borrowing.to_read(call))
        yield


def _with_borrowed_rights(call: Call | None) -> AbstractContextManager[None]:
    return borrowing.to_write(call) if call else nullcontext()


def _run(actor: Actor, operation: Operation[Any], trace: Trace, plan: Plan | None = None) -> Trace:
    with _execution(actor, operation, trace, plan):
        trace.written = operation.run(actor, trace)
    return trace


def _new_trace(actor: Actor, mode: Mode, numbers: Numbers | None = None) -> Trace:
    trusts = actor.policy.document if isinstance(actor, Call) else actor.trusts
    return Trace(actor.env, mode, trusts, numbers or Numbers())


def attempt(call: Call, operation: Operation[Call]) -> list[Records] | None:
    """Make a change at once. Returns None, with nothing changed, if it needs a person."""
    numbers = Numbers(provisional=True)
    try:
        try:
            return _run(call, operation, _new_trace(call, Mode.UNAPPROVED, numbers)).written
        except Taken:
            pass
        except Refusal as refusal:
            if not (numbers.are_foreseen and isinstance(refusal.__cause__, UniqueViolation)):
                raise
        # Someone else has taken a number that it foresaw, so it runs again with real ones.
        return _run(call, operation, _new_trace(call, Mode.UNAPPROVED, numbers.real())).written
    except (NeedsPerson, outgoing.NeedsService):
        return None


def rehearse(actor: Actor, operation: Operation[Any]) -> Plan:
    """What a change would do. Nothing of it stays."""
    try:
        trace = _run(actor, operation, _new_trace(actor, Mode.REHEARSAL))
    except outgoing.NeedsService:
        if not (isinstance(actor, Call) and operation.can_be_foreseen):
            raise
        with rehearsal(actor):
            plan = operation.foresee(actor)
        plan.concerns = ["service"]
        return plan
    except Refusal as refusal:
        operation.locate(refusal, lambda part: _is_refused(actor, part))
        raise
    plan = operation.with_effects(trace.plan, trace)
    return snapshots.refreshed(actor.env(su=True), plan) if operation.diffs_fields else plan


def _is_refused(actor: Actor, operation: Operation[Any]) -> bool:
    try:
        _run(actor, operation, _new_trace(actor, Mode.REHEARSAL))
    except Refusal:
        return True
    return False


def still_as_planned(
    call: Call, operation: Operation[Call], plan: Plan, rebased: Callable[[Plan], Plan]
) -> Plan:
    """Rehearse again. Returns the plan to apply, or raises ``Stale``.

    ``rebased`` takes today's plan, and gives the approved one less what may move without harm.
    """
    later = rehearse(call, operation)
    if later.overwritten() != plan.overwritten():
        plan = rebased(later)
    if later.overwritten() != plan.overwritten():
        raise Stale(plan, later)
    if "service" in later.concerns and "service" not in plan.concerns:
        message = "Odoo would now call an outside service, which nobody was shown."
        raise Refusal("stale", f"{message} Nothing was written or sent.").because("message")
    return plan


def apply(actor: Actor, operation: Operation[Any], plan: Plan, *, approved: bool) -> list[Records]:
    """Make the change that a proposal promised, or refuse."""
    if isinstance(actor, Call):
        quotas.check_writes(actor, len(plan.diff))  # Before an outside service hears of it.
    mode = Mode.APPROVED if approved else Mode.UNAPPROVED
    return _run(actor, operation, _new_trace(actor, mode), plan).written


@contextlib.contextmanager
def writing(call: Call, count: int) -> Iterator[Trace]:
    """``call.writing``: a pack's own block of code, which cannot become a proposal."""
    if call.declared.level is Level.READ:
        raise Refusal("policy_denied", "This tool is declared as one that only reads.")
    quotas.check_writes(call, count)
    trace = _new_trace(call, Mode.UNAPPROVED)
    with _execution(call, _Block(count), trace):
        yield trace


@contextlib.contextmanager
def rehearsal(call: Call) -> Iterator[Trace]:
    """A block of Odoo's business code of which nothing may stay or leave, such as a preview."""
    trace = _new_trace(call, Mode.REHEARSAL)
    with _execution(call, _Block(0), trace):
        yield trace


class _Block(Operation[Call]):
    """Stands for the code in a ``with`` block, which has made its own checks."""

    def __init__(self, count: int) -> None:
        self.count = count

    def run(self, call: Call, trace: Trace) -> list[Records]:
        return []

    def describe(self, call: Call, written: list[Records]) -> Plan:
        return Plan(diff=[])
