"""The intent and the receipt around every write, whether an agent calls or a person clicks."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from ..audit import old_values
from ..core.canonical import Json
from ..core.errors import Settled
from ..orm.types import Env, Records
from . import receipts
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
        attempt.changed = {}
        receipt = receipts.claim(journal.env, attempt.id, claim)
        if replay and receipt.call_id != attempt.id:
            return replay(receipt)
        try:
            done = run()
        except Settled as refusal:
            receipts.complete(receipt, attempt.entry("outcome", refusal))
            journal.keep(receipt)
            raise
        attempt.changed = old_values.facts(journal.env.cr, attempt.id)
        receipts.complete(receipt, attempt.entry("outcome"), done.kept, done.reply)
        journal.keep(receipt)
        return done.reply

    journal.intent(attempt)
    return journal.transact(once)
