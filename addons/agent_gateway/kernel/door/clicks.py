"""A person's click that writes, inside the transaction of their request."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from odoo.exceptions import UserError

from ..audit import outbox, store
from ..core.errors import Refusal, Settled
from ..orm.types import Env, Records
from . import writes
from .attempt import Attempt
from .receipts import Claim

_logger = logging.getLogger(__name__)


def serve(env: Env, attempt: Attempt, run: Callable[[], writes.Done]) -> Refusal | None:
    """Returns the refusal if ``run`` raises one. It has taken its own changes back by then."""
    refusal = None
    try:
        writes.write(_Journal(env), attempt, Claim(), run)
    except Settled as error:
        refusal = error
        env["agent.explanation"]._keep(attempt.id, refusal)
    outbox.post(env, attempt.entry("outcome", refusal))
    return refusal


@dataclass
class _Journal:
    env: Env

    def intent(self, attempt: Attempt) -> None:
        """It also gets an outcome if the request's transaction is rolled back."""
        env = self.env
        try:
            store.append(env, [attempt.entry("intent")])
        except Exception as error:
            _logger.exception("The audit entry of call %s could not be written", attempt.id)
            raise UserError(
                env._("The audit cannot be written, so nothing was changed.")
            ) from error
        undone = Refusal("timeout", "rolled back")
        env.cr.postrollback.add(lambda: store.append(env, [attempt.entry("outcome", undone)]))

    def transact(self, work: Callable[[], str]) -> str:
        """After a conflict Odoo repeats the whole request."""
        try:
            return work()
        except Settled:
            raise
        except Refusal as refusal:  # Reconciliation has given this click up.
            raise UserError(refusal.message) from refusal

    def keep(self, receipt: Records) -> None:
        """Odoo commits at the end of the request."""
