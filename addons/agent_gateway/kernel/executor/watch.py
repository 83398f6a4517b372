"""Every change runs sealed and under a trace, and is judged by it, in rehearsal and for real."""

import contextlib
from collections.abc import Iterator

from ..core.errors import Refusal
from ..orm.savepoints import all_or_nothing
from ..orm.types import Env
from ..scope import faults
from ..scope.call import Call
from . import messages, sealing, verdicts
from .plan import Plan
from .trace import Trace, recording


class NeedsPerson(Refusal):
    """A change that was made without an approval turned out to need one."""

    def __init__(self) -> None:
        message = "This change needs a person's approval, so nothing was changed. Ask a person."
        super().__init__("policy_denied", message)


@contextlib.contextmanager
def _watched(env: Env, *, rehearsal: bool) -> Iterator[Trace]:
    trace = Trace(env, rehearsal=rehearsal)
    with sealing.sealed(trace), recording(trace):
        yield trace


@contextlib.contextmanager
def rehearsal(env: Env) -> Iterator[Trace]:
    """Whatever happens inside is rolled back. Automations are named and not run."""
    with all_or_nothing(env, keep=False), _watched(env, rehearsal=True) as trace:
        yield trace
        env.flush_all()


@contextlib.contextmanager
def dry_run(call: Call) -> Iterator[Trace]:
    """A rehearsal as the agent, whose errors are refusals."""
    with rehearsal(call.env) as trace:
        try:
            with faults.explained(call):
                yield trace
                judge(trace, call)
        except (Refusal, OSError) as error:
            if trace.tried_to_connect:
                raise NeedsService().withholding(repr(error.__cause__ or error)) from error
            raise


class NeedsService(Refusal):
    """A rehearsal failed after it had been refused a connection."""

    def __init__(self) -> None:
        super().__init__(
            "business_rule",
            "Odoo needs an outside service for this change, and calls none before an approval."
            " A person has to do it in Odoo.",
        )


@contextlib.contextmanager
def real_run(env: Env, call: Call | None, approved: Plan | None) -> Iterator[Trace]:
    """A change that is meant to stay. After a refusal the caller rolls it back.

    ``approved`` is what a person was shown, if one was.
    """
    with _watched(env, rehearsal=False) as trace:
        yield trace
        judge(trace, call)
    if approved is None and trace.concerns:
        raise NeedsPerson().withholding(f"It needs a person for: {', '.join(trace.concerns)}")
    if approved and not messages.outsiders(trace.messages) <= messages.outsiders(approved.messages):
        message = "Odoo would now send a message that the approver was not shown."
        raise Refusal("stale", f"{message} Nothing was written or sent.").because("message")


def judge(trace: Trace, call: Call | None) -> None:
    trace.env.flush_all()
    trace.env.cr.precommit.run()  # Tracking sends its mail from here.
    trace.env.flush_all()
    trace.close()
    trace.messages += messages.queued(trace)
    verdicts.judge(trace, call)
