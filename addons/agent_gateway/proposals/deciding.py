"""People's side of a proposal: who may decide, and what their buttons do."""

import hmac
import logging
from datetime import timedelta
from typing import Any

from odoo import SUPERUSER_ID, fields, http, models
from odoo.addons.base.models.res_users import check_identity
from odoo.exceptions import AccessError, UserError

from .. import compat
from ..core.canonical import Json, compact
from ..core.errors import Refusal
from ..core.text import cut
from ..models.agent_proposal import OPEN, TO_DO
from ..orm.types import Records
from ..pipeline.recorder import Attempt
from .applying import TRANSIENT

_logger = logging.getLogger(__name__)

APPROVER = "agent_gateway.group_approver"
MAX_ACTIVITIES = 20
MAX_REASON = 1000


class Proposal(models.Model):
    _inherit = "agent.proposal"

    def approve(self, digest: str | None = None) -> Json:
        """Approve the proposal that was on screen. A button sends the digest in its context."""
        self.ensure_one()
        digest = digest or self.env.context.get("digest")
        self._check_decider()
        self._check_approvable(digest)
        return self._approve_each([digest])

    def reject(self, reason: str | None = None) -> bool:
        """Reject proposals. The agent is given the reason."""
        for proposal in self:
            proposal._check_decider()
            proposal._lock()
            proposal._check_open(OPEN)
            text = cut(str(reason).strip(), MAX_REASON) if reason else False
            proposal._move_to("rejected", **proposal._decided_now(), decision_reason=text)
            proposal._note("rejected", summary=text or None)
        return True

    def action_reject(self) -> Json:
        return self.env["agent.proposal.decision"]._open(self, "reject")

    def action_approve_many(self) -> Json:
        return self.env["agent.proposal.decision"]._open(self, "approve")

    def action_undo(self) -> Json:
        """Prepare the reverse of a committed write, for approval like any other proposal."""
        self.ensure_one()
        self._check_decider()
        if self.state != "committed" or self.op != "write":
            raise UserError(self.env._("Only an applied change to existing records can be undone."))
        self._check_approver(own_work=True)
        own, undo = self._unsealed(), self._undo_operation()
        change = self._change()
        reverse = type(change)(change.model, change.payload, undo._reversed(change))
        if not undo._is_current(reverse):
            raise UserError(self.env._("The records have changed since, so this cannot be undone."))
        now = fields.Datetime.now()
        waiting = [("undone_id", "=", self.id), ("state", "=", "pending"), ("expires_at", ">", now)]
        proposal = own.search(waiting, limit=1) or self._file(
            name=self.env._("Undo %s", self.name),
            agent_id=own.agent_id.id,
            company_id=own.company_id.id,
            operator_id=own.operator_id.id,
            owner="undo",
            op="undo",
            model=own.model,
            payload=compact({"lang": change.plan["lang"]}),
            plan=compact(reverse.plan),
            approval_required=True,
            apply_on_approval=True,
            expires_at=now + timedelta(seconds=own.agent_id.approval_ttl_seconds),
            undone_id=self.id,
        )
        return proposal.with_env(self.env)._get_records_action()

    def _undo_operation(self) -> Records:
        """As the current user, in the company and language in which the change was made."""
        change = self._change()
        lang = change.plan.get("lang") or change.payload["lang"]
        context = {"lang": lang, "allowed_company_ids": self.company_id.ids}
        return self.env(context=context)["agent.operation.undo"]

    def _as(self, user: Records) -> Records:
        """This proposal with a person's own rights, in its company."""
        context = {
            "lang": user.lang,
            "tz": user.tz,
            "allowed_company_ids": self._unsealed().company_id.ids,
        }
        return self.with_env(self.env(user=user.id, context=context, su=False))

    def _check_decider(self) -> None:
        # RPC with a password or an API key has no session, and server-side code has no request.
        request: Any = http.request
        if self.env.su or not request or request.session.uid != self.env.uid:
            raise AccessError(self.env._("Proposals are decided in Odoo's screens, signed in."))
        self._check_eligible()

    def _check_eligible(self) -> None:
        own = self._unsealed()
        user = own.env.user
        named = own.agent_id.with_context(active_test=False).approver_ids
        if not (user.active and user._has_group(APPROVER) and own.company_id in user.company_ids):
            raise AccessError(self.env._("Only an approver of this company can decide on this."))
        if named and user not in named:
            raise AccessError(self.env._("You are not one of this agent's approvers."))

    def _check_approver(self, *, own_work: bool = False) -> None:
        """Raise unless the current user may approve. Call it on ``_as(user)`` or let it do so."""
        self._check_eligible()
        own = self._unsealed()
        is_operator = own.operator_id.id == self.env.uid and own.op != "undo"
        if is_operator and not own_work and not own.agent_id.approval_operator_may_approve:
            raise AccessError(
                self.env._("This agent acted on your behalf, so someone else must approve.")
            )
        as_user = self._as(own.env.user)
        try:
            as_user.env[f"agent.operation.{own.op}"]._check_approver(self._change())
        except AccessError:
            raise AccessError(
                self.env._("You do not have the right to make this change yourself.")
            ) from None

    def _check_open(self, states: tuple[str, ...]) -> None:
        if self._unsealed().state not in states:
            raise UserError(self.env._("This proposal is no longer waiting. Reload the page."))

    def _check_approvable(self, digest: object) -> None:
        self._check_approver()
        self._check_open(("pending",))
        true_digest = self._true_digest()
        if not (
            isinstance(digest, str)
            and digest.isascii()
            and hmac.compare_digest(digest, true_digest)
        ):
            raise UserError(
                self.env._("This is not the proposal that was on your screen. Reload the page.")
            )

    def _approve_each(self, digests: list[object]) -> Json:
        if any(self._unsealed().agent_id.mapped("approval_ask_password")):
            return self._approve_after_password(digests)
        return self._approve_now(digests)

    @check_identity
    def _approve_after_password(self, digests: list[object]) -> Json:
        return self._approve_now(digests)

    def _approve_now(self, digests: list[object]) -> Json:
        """Each proposal is checked and applied by itself; one that fails leaves the others be."""
        for proposal in self.sorted("id"):
            proposal._lock()
        problems = []
        for proposal, digest in zip(self, digests, strict=True):
            try:
                proposal._check_decider()
                proposal._check_approvable(digest)
                problem = proposal._approve_one()
            except UserError as error:
                problem = str(error)
            if problem:
                problems.append(f"#{proposal.id}: {problem}" if len(self) > 1 else problem)
        return self._report(len(self) - len(problems), problems)

    def _approve_one(self) -> str | None:
        """Returns why the proposal was not approved or applied, if it was not."""
        own = self._unsealed()
        if own._status() == "expired":
            own._expire()
            return str(self.env._("This proposal has expired."))
        if not own.apply_on_approval:
            own._move_to(
                "approved", **self._decided_now(), approval=own._approval_by(self.env.user)
            )
            own._note("approved")
            return None
        attempt = Attempt(tool="approve", actor=self.env.user.login)
        attempt.facts = {**own._parties(), **own._facts(), "approver": self.env.user.login}
        self._open_write(attempt)
        receipt = self.env["agent.receipt"]._insert(attempt.id)
        own.write(self._decided_now())
        refusal = own._settle(lambda: self._apply_as_approved(attempt.id))
        if refusal and refusal.code in TRANSIENT:
            own.write({"approver_id": False, "decided_at": False})
        else:
            own._note("approved", call_id=attempt.id)
        attempt.facts.update(record_ids=own._facts()["record_ids"], row_count=len(own._written()))
        outcome = attempt.entry("outcome", refusal)
        receipt._complete(outcome)
        self.env["agent.audit.outbox"]._post(outcome)
        return refusal.message if refusal else None

    def _apply_as_approved(self, call_id: str) -> Records:
        if self.op == "undo":
            return self._undo_operation()._revert(self._change())
        # Business code that looks at the request would find the approver's session in it.
        with http.borrow_request():
            return self._apply(call_id)

    def _open_write(self, attempt: Attempt) -> None:
        """Commit the intent, and see that it gets an outcome if this transaction is rolled back."""
        audit = self.env["agent.audit"]
        try:
            audit._append([attempt.entry("intent")])
        except Exception as error:
            _logger.exception("The audit entry of call %s could not be written", attempt.id)
            raise UserError(
                self.env._("The audit cannot be written, so nothing was changed.")
            ) from error
        undone = Refusal("timeout", "rolled back")
        self.env.cr.postrollback.add(lambda: audit._append([attempt.entry("outcome", undone)]))

    def _decided_now(self) -> Json:
        return {"approver_id": self.env.uid, "decided_at": fields.Datetime.now()}

    def _report(self, done: int, problems: list[str]) -> Json:
        lines = [self.env._("Approved: %s.", done)] if len(self) > 1 else []
        if not problems and not lines:
            applied = self._unsealed().state == "committed"
            lines = [self.env._("Approved and applied.") if applied else self.env._("Approved.")]
        return self._notice(lines, problems)

    def _notice(self, lines: list[str], problems: list[str]) -> Json:
        return {
            "type": "ir.actions.client",
            "tag": "display_notification",
            "params": {
                "type": "warning" if problems else "success",
                "message": " ".join([*lines, *problems]),
                "sticky": bool(problems),
                "next": {"type": "ir.actions.act_window_close"},
            },
        }

    def _ask_approvers(self) -> None:
        """An activity for each person who could approve. It goes when the proposal is decided."""
        own = self._unsealed()
        group = own.env.ref(APPROVER)
        candidates = own.agent_id.approver_ids or group[compat.GROUP_MEMBERS]
        able = []
        for user in candidates.filtered(lambda user: own.company_id in user.company_ids):
            try:
                self._as(user)._check_approver()
            except AccessError:
                continue
            able.append(user)
            if len(able) == MAX_ACTIVITIES:
                break
        # As the system user, since an agent's user may not schedule activities. No mail is sent.
        scheduler = own.with_user(SUPERUSER_ID).with_context(mail_activity_quick_update=True)
        for user in able:
            scheduler.activity_schedule(TO_DO, date_deadline=fields.Date.today(), user_id=user.id)
