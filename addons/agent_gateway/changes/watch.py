"""Every change runs under a trace and is judged by it, in rehearsal and for real.

For a rehearsal a rollback alone is not enough: webhooks and mail would have gone out, a document
number would be used up, and the registry's caches would keep what was rolled back.
"""

import contextlib
from collections.abc import Iterator

from ..orm.savepoints import all_or_nothing
from ..orm.types import Env
from ..scope import faults
from ..scope.call import Call
from . import guards
from .trace import Trace, recording


@contextlib.contextmanager
def rehearsal(env: Env) -> Iterator[Trace]:
    """Whatever happens inside is rolled back. Automations are named and not run."""
    trace = Trace(env, rehearsal=True)
    with all_or_nothing(env, keep=False), recording(trace):
        yield trace
        env.flush_all()


@contextlib.contextmanager
def dry_run(call: Call) -> Iterator[Trace]:
    """A rehearsal as the agent, whose errors are refusals."""
    with rehearsal(call.env) as trace, faults.explained(call):
        yield trace
        _judge(call, trace)


@contextlib.contextmanager
def real_run(call: Call) -> Iterator[Trace]:
    """A change that is meant to stay. After a refusal the caller rolls it back."""
    trace = Trace(call.env, rehearsal=False)
    with recording(trace):
        yield trace
        _judge(call, trace)


def _judge(call: Call, trace: Trace) -> None:
    call.flush()
    trace.close()
    guards.check_trace(call, trace)
