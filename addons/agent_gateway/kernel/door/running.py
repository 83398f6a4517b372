"""Runs an admitted call's tool, as the agent's user, in a transaction of its own."""

import json
import logging
import random
import time
from collections.abc import Callable

from odoo.service.model import PG_CONCURRENCY_EXCEPTIONS_TO_RETRY
from odoo.tools import SQL

from .. import compat, quotas
from ..core.canonical import Json, compact, keyed
from ..core.errors import Refusal
from ..executor.trace import only_through_the_executor
from ..orm.types import Env, Records
from ..scope import borrowing, faults, hand_over
from ..scope.call import Call
from . import recorder, slots, writes
from .attempt import Attempt
from .gates import Admitted
from .receipts import Claim
from .settings import timeout_seconds

_logger = logging.getLogger(__name__)

MAX_REPLY = 1_048_576
MAX_PAGE = 90_000
MAX_TRIES = 8
# What any write leaves behind: two audit entries and a receipt, with their indexes.
BYTES_OF_A_WRITE = 2000
_OF_A_FILING = ("proposal_id", "status", "digest", "expires_at", "url", "next", "replayed")


class Run:
    """It is also the journal of its write."""

    call: Call
    """That of the current try."""

    def __init__(self, env: Env, attempt: Attempt, admitted: Admitted, arguments: Json) -> None:
        self.env, self.attempt, self.admitted, self.arguments = env, attempt, admitted, arguments
        self.tool = admitted.tool
        self.is_heavy = slots.is_heavy(env, admitted, arguments)

    def read(self) -> str:
        def once() -> str:
            try:
                return self._encode(self._page_that_fits())
            finally:
                self.attempt.rows_read = self.call.facts["row_count"] = self.call.rows_read

        if not self.is_heavy:
            try:
                return self.transact(once)
            except Refusal as refusal:
                if refusal.code != "timeout":
                    raise
            # It was no light call after all, so it begins again as a heavy one.
            roll_back(self.env)
            slots.remember_as_slow(self.env, self.admitted)
            self.is_heavy = True
        with slots.held(self.env, self.admitted, self.attempt):
            return self.transact(once)

    def _page_that_fits(self) -> Json:
        """Clients cut a long reply in silence. A shorter page says that there is more."""
        result = self._invoke(self.tool.method, self.arguments)
        is_paged = "offset" in self.tool.arguments.schema["properties"]
        while is_paged and (rows := result.get("returned", 0)) > 1:
            if (size := len(compact(result))) <= MAX_PAGE:
                break
            limit = max(1, min(rows - 1, int(rows * 0.95 * MAX_PAGE / size)))
            self._begin()
            result = self._invoke(self.tool.method, {**self.arguments, "limit": limit})
            following = self.arguments.get("offset", 0) + limit
            self.call.remarks.notes.append(f"Shortened to fit. Go on at offset {following}.")
        if self.call.listing:
            asked = self.tool.name, self.arguments
            result["list_url"] = hand_over.list_url(self.call, self.call.listing, *asked)
        return result

    def write(self) -> str:
        secret = self.env["agent.secret"]._get()
        claim = Claim(
            owner=self.admitted.caller.owner,
            key=self.arguments.get("idempotency_key"),
            fingerprint=keyed(secret, "arguments", [self.tool.name, self.arguments]),
            revision=self.admitted.policy.revision,
        )
        if self.tool.show:  # Withdrawing and applying go on when the day's storage is spent.
            self.attempt.allowances += self._storage(BYTES_OF_A_WRITE)
        with slots.held(self.env, self.admitted, self.attempt):
            reply = writes.write(self, self.attempt, claim, self._first_time, self._replay)
        self.attempt.spent += self._storage(self.call.stored)
        self.attempt.rows_read, self.attempt.committed = self.call.rows_cleared, True
        return reply

    def rehearse(self) -> str:
        """For a person who tries a proposal: its reply, from a transaction that is rolled back."""

        def once() -> str:
            try:
                shown = json.loads(self._first_time().reply)
            finally:
                roll_back(self.env)
            self.attempt.rows_read = self.call.rows_cleared
            for name in ("proposal", "digest"):
                self.call.facts.pop(name, None)
            self.call.facts["status"] = "rehearsed"
            return compact({key: value for key, value in shown.items() if key not in _OF_A_FILING})

        return self.transact(once)

    def _storage(self, size: int) -> list[quotas.Allowance]:
        return [quotas.storage(self.admitted.caller, self.admitted.policy, size)]

    def _first_time(self) -> writes.Done:
        given = {name: v for name, v in self.arguments.items() if name != "idempotency_key"}
        self.call.is_keyed = "idempotency_key" in self.arguments
        shown = kept = self._invoke(self.tool.method, given)
        self.call.flush()
        if self.tool.show:
            shown = {**self._invoke(self.tool.show, kept), "replayed": False}
            self.call.flush()
        quotas.charge(self.call)
        reply = self._encode(shown)
        self.call.stored += len((compact(given) + (reply if self.call.is_keyed else "")).encode())
        return writes.Done(reply, kept)

    def _replay(self, receipt: Records) -> str:
        """The first reply if the policy is the same and it holds no proposal, else today's."""
        shown = self._invoke(self.tool.show or "", json.loads(receipt.kept))
        if receipt.revision == self.call.policy.revision and "proposal" not in self.call.facts:
            shown = json.loads(receipt.reply)
        self.call.facts["status"] = "replayed"
        return self._encode({**shown, "replayed": True})

    def _invoke(self, method: str, arguments: Json) -> Json:
        with only_through_the_executor(), borrowing.to_read(self.call):
            return dict(getattr(self.call.env[self.tool.pack], method)(self.call, **arguments))

    def _encode(self, result: Json) -> str:
        reply = compact({**self.call.remarks.added_to(result), "company": self.call.company})
        if len(reply) > MAX_REPLY:
            raise Refusal("too_large", "The reply would exceed 1 MB. Ask for fewer rows or fields.")
        return reply

    def intent(self, attempt: Attempt) -> None:
        recorder.intent(self.env, attempt)

    def transact(self, work: Callable[[], str]) -> str:
        """One transaction, begun again after a conflict. Odoo's retry would repeat the intent."""
        for tries in range(1, MAX_TRIES + 1):
            self._begin()
            try:
                with faults.explained(self.call):
                    self._limit()
                    return work()
            except PG_CONCURRENCY_EXCEPTIONS_TO_RETRY:
                if tries < MAX_TRIES:
                    roll_back(self.env)
                    time.sleep(random.uniform(0, 0.005 * 2**tries))
        raise Refusal("timeout", "These records are busy. Try again in a moment.")

    def _begin(self) -> None:
        self.call = self.admitted.call(self.env, self.attempt.id)
        self.attempt.facts, self.attempt.lookups = self.call.facts, self.call.lookups
        self.attempt.readings, self.attempt.subjects = self.call.readings, self.call.subjects
        compat.flush_as(self.call.env)

    def keep(self, receipt: Records) -> None:
        """Odoo's commit also raises when a hook fails after it, such as one that sends mail. The
        write then stands, and must be neither tried again nor recorded as refused."""
        try:
            self.env.cr.commit()
        except Exception:
            self.env.cr.rollback()
            if not receipt.exists():
                raise
            _logger.exception("A step after the commit of call %s failed", self.attempt.id)

    def _limit(self) -> None:
        """A light call holds no slot, so it may not wait long for any query."""
        seconds = timeout_seconds(self.env)
        seconds = seconds if self.is_heavy else min(seconds, slots.LIGHT_SECONDS)
        # Raw query: PostgreSQL settings, which end with the transaction. Compiling a search takes
        # many times as long as running it.
        settings = "SET LOCAL statement_timeout = %s; SET LOCAL jit = off"
        self.env.cr.execute(SQL(settings, max(int(seconds * 1000), 1)))


def roll_back(env: Env) -> None:
    env.cr.rollback()
    if env.registry.cache_invalidated:
        env.registry.clear_cache(*env.registry.cache_invalidated)
