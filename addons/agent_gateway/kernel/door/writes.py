"""The one path of every write, whether an agent calls or a person clicks."""

import contextlib
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

from ..core.canonical import Json
from ..core.errors import Settled
from ..executor import watch
from ..executor.plan import Plan
from ..executor.trace import Trace
from ..orm.types import Env, Records
from ..scope.call import Call
from . import ledger, receipts, touches
from .attempt import Attempt


class Done(NamedTuple):
    reply: str = ""
    kept: Json | None = None
    """What a replay makes its reply from."""


class Journal(Protocol):
    """Where the two differ: a call owns its transaction, and a click is part of Odoo's."""

    env: Env

    def intent(self, attempt: Attempt) -> None:
        """Commit the intent to the audit, or raise."""

    def transact(self, work: Callable[[], str]) -> str: ...

    def keep(self, receipt: Records) -> None:
        """Make the write and its receipt durable, or leave that to Odoo."""


def write(
    journal: Journal,
    attempt: Attempt,
    claim: receipts.Claim,
    run: Callable[[], Done],
    replay: Callable[[Records], str] | None = None,
) -> str:
    """Intent, receipt, write. The caller then records the outcome, whatever is raised."""

    def once() -> str:
        receipt = receipts.claim(journal.env, attempt.id, claim)
        if replay and receipt.call_id != attempt.id:
            return replay(receipt)
        try:
            done = run()
        except Settled as refusal:
            receipts.complete(receipt, attempt.entry("outcome", refusal))
            journal.keep(receipt)
            raise
        receipts.complete(receipt, attempt.entry("outcome"), done.kept, done.reply)
        journal.keep(receipt)
        return done.reply

    journal.intent(attempt)
    return journal.transact(once)


@contextlib.contextmanager
def guarded(call: Call, count: int, approved: Plan | None = None) -> Iterator[Trace]:
    """Around every change to business data: the day's quota, and the verdict on its trace."""
    ledger.check(call, count)
    with watch.real_run(call.env, call, approved) as trace:
        yield trace
    ledger.charge(call, count)
    call.stored += touches.keep(trace, call.id)
    call.facts["row_count"] = count
