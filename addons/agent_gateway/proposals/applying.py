"""Applying a proposal: once, as the agent, and only if it is still what was approved."""

import hmac
import logging
from collections.abc import Callable

import psycopg2
from markupsafe import Markup
from odoo import models
from odoo.exceptions import AccessError, UserError

from ..changes.watch import all_or_nothing
from ..core.canonical import Json
from ..core.errors import RETRYABLE, Refusal, Settled
from ..orm.types import Records
from ..pipeline.recorder import Attempt
from ..scope import faults
from ..scope.call import Call, record_url

_logger = logging.getLogger(__name__)

# After these the proposal stays as it was, since the same attempt can succeed later.
TRANSIENT = RETRYABLE | {"paused"}
_CLOSED = {"expired": "expired", "stale": "stale", "rejected": "approval_invalid"}


class Proposal(models.Model):
    _inherit = "agent.proposal"

    def _commit_for(self, call: Call) -> None:
        """``erp_commit``. Nothing that the agent sends takes part in the decision."""
        self._lock()
        status = self._status()
        if status == "committed":
            return
        if status not in ("pending", "approved"):
            reason = self.decision_reason or self.failure or ""
            message = f"This proposal is {status} and changed nothing. {reason}".strip()
            raise Refusal(_CLOSED.get(status, "invalid_state"), message)
        if status == "approved":
            self._check_approval()
        elif self.approval_required or self._operation()._needs_person(call, self._change()):
            message = f"No person has approved this proposal. Give the user {record_url(self)}"
            raise Refusal("approval_invalid", message)
        if refusal := self._settle(lambda: self._apply(call.id)):
            if refusal.code in TRANSIENT:
                raise refusal
            raise Settled(refusal.code, refusal.message, **refusal.details)
        call.facts["row_count"] = len(self._written())

    def _check_approval(self) -> None:
        approver = self.approver_id
        expected = self._approval_by(approver)
        if not hmac.compare_digest(expected.encode(), (self.approval or "").encode()):
            raise Refusal("approval_invalid", "The approval does not belong to this proposal.")
        try:
            self._as(approver)._check_approver()
        except AccessError:
            message = "The approver no longer has the right to make this change."
            raise Refusal("approval_invalid", message) from None

    def _settle(self, apply: Callable[[], Records]) -> Refusal | None:
        """Run ``apply``. If it fails, the data is untouched and the proposal says why."""
        try:
            with all_or_nothing(self.env):
                if not self._is_intact():
                    raise Refusal("approval_invalid", "The proposal was altered after it was made.")
                records = apply()
                if approver := self._unsealed().approver_id:
                    self._as(approver)._operation()._check_result(records)
                self._log_on(records)
        except Refusal as error:
            refusal = error
        except UserError as error:
            refusal = Refusal("business_rule", str(error))
        except psycopg2.OperationalError:
            raise
        except Exception:
            _logger.exception("Proposal %s could not be applied", self.id)
            refusal = Refusal("internal_error", "Odoo failed. Its log has the details.")
        else:
            self._move_to("committed", written=",".join(map(str, records.ids)))
            return None
        if refusal.code not in TRANSIENT:
            self._move_to("stale" if refusal.code == "stale" else "failed", failure=refusal.message)
        return refusal

    def _apply(self, call_id: str) -> Records:
        """Every gate again, as of now: the key, the policy, the guards and the old values."""
        own, gateway = self._unsealed(), self.env["agent.gateway"]
        attempt = Attempt(tool=own.tool)
        try:
            caller, policy = gateway._authenticate(attempt, own.key_id._caller())
        except Refusal as refusal:
            if refusal.code != "unauthenticated":
                raise
            message = "The key that made this proposal is no longer valid, so nothing was written."
            raise Refusal("invalid_state", message) from None
        if caller.owner != own.owner:
            raise Refusal("approval_invalid", "The proposal's key was altered after it was made.")
        gateway._granted(own.tool, policy)
        call, change = Call(self.env, caller, policy, call_id), self._change()
        operation = self._operation().with_env(call.env)
        with faults.explained(call):
            operation._lock(call, change)
            plan = operation._plan(call, change)
            if _overwritten(change.model, plan) != _overwritten(change.model, change.plan):
                message = "The data changed after the proposal was made, so nothing was written."
                raise Refusal("stale", message)
            with call.writing(len(change.plan["diff"])):
                return operation._perform(call, change)

    def _log_on(self, records: Records) -> None:
        if not hasattr(records, "_message_log_batch"):
            return
        own = self._unsealed()
        names = {
            "agent": own.agent_id.name,
            "approver": own.approver_id.name,
            "proposal": own._get_html_link(title=f"#{own.id}"),
        }
        if own.op == "undo":
            text = self.env._(
                "%(approver)s undid a change by agent %(agent)s (proposal %(proposal)s)."
            )
        elif own.approver_id:
            text = self.env._(
                "Proposed by agent %(agent)s, approved by %(approver)s (proposal %(proposal)s)."
            )
        else:
            text = self.env._(
                "Changed by agent %(agent)s, which needs no approval (proposal %(proposal)s)."
            )
        body = Markup.escape(text) % names
        # sudo: an agent's user may not post. This is an internal note, which notifies nobody.
        records.sudo()._message_log_batch(dict.fromkeys(records.ids, body))


def _overwritten(model: str, plan: Json) -> list[object]:
    """What must be unchanged: the diff, prices and terms, and what Odoo copies elsewhere."""
    own = {(model, entry["id"]) for entry in plan["diff"]}
    copies = [
        (effect["model"], effect["id"], name, effect["changes"][name]["from"])
        for effect in plan.get("effects", ())
        if (effect["model"], effect["id"]) not in own
        for name in effect["copied"]
    ]
    return [plan["diff"], plan.get("terms"), copies]
