"""The agent's side of a proposal: making one, seeing it, and taking it back."""

import secrets
from datetime import timedelta

from odoo import api, fields, models

from ..changes.operation import Change
from ..core.canonical import Json, compact, keyed
from ..core.errors import Refusal
from ..models.agent_proposal import OPEN
from ..orm.types import Records
from ..scope.call import Call, record_url
from ..scope.rendering import moment

MAX_WAITING = 200
_NEXT = {
    "pending": "Give the user the url. A person must approve it in Odoo; you cannot.",
    "unattended": "Call erp_commit to apply it.",
    "approved": "A person approved it. Call erp_commit to apply it.",
    "committed": "It has been applied. Nothing is left to do.",
    "rejected": "A person rejected it. Tell the user why, and do not propose the same again.",
    "withdrawn": "It was withdrawn and changed nothing.",
    "expired": "It expired and changed nothing. Propose it again if it is still wanted.",
    "stale": "The data changed in the meantime, so it was not applied. Read it again first.",
    "failed": "It could not be applied and changed nothing. Tell the user why.",
}


class Proposal(models.Model):
    _inherit = "agent.proposal"

    @api.model
    def _propose(
        self, call: Call, op: str, model: str, payload: Json, *, reason: str | None = None
    ) -> Records:
        """Rehearse a change and file it, or return the same one if it is still open."""
        operation, change = call.env[f"agent.operation.{op}"], Change(model, payload)
        plan = operation._plan(call, change)
        fingerprint = keyed(call.secret, "repeat", [op, model, plan["diff"], call.policy.revision])
        now, approval = fields.Datetime.now(), call.policy.document["approval"]
        waiting = self._unsealed().search_fetch(
            [("owner", "=", call.caller.owner), ("state", "in", OPEN), ("expires_at", ">", now)],
            ["fingerprint", "expires_at", "key_id"],
        )
        for proposal in waiting:
            if proposal.fingerprint == fingerprint and proposal.key_id.state == "active":
                return proposal
        if len(waiting) >= MAX_WAITING:
            wait = (min(waiting.mapped("expires_at")) - now).total_seconds()
            message = f"{MAX_WAITING} proposals are waiting already. Withdraw some, or wait."
            raise Refusal("quota_exceeded", message, retry_after=int(wait) + 1)
        needs_person = operation._needs_person(call, change)
        return self._file(
            name=operation._title(change),
            agent_id=call.caller.agent_id,
            key_id=call.caller.key_id,
            company_id=call.caller.company_id,
            operator_id=call.caller.operator_id,
            owner=call.caller.owner,
            tool=call.tool,
            op=op,
            model=model,
            payload=compact(payload),
            plan=compact({**plan, "lang": call.env.lang}),
            fingerprint=fingerprint,
            reason=reason or False,
            approval_required=needs_person,
            # Without erp_commit nothing else could apply it.
            apply_on_approval=approval["apply"] == "on_approval"
            or "erp_commit" not in call.policy.tools,
            expires_at=now + timedelta(seconds=approval["ttl_seconds"]),
        )

    @api.model
    def _file(self, **values: object) -> Records:
        own = self._unsealed().with_context(tracking_disable=True)
        proposal = own.create({**values, "nonce": secrets.token_hex(16)})
        proposal.digest = proposal._true_digest()
        if proposal.approval_required:
            proposal._ask_approvers()
        return proposal

    @api.model
    def _owned(self, call: Call, proposal_id: int) -> Records:
        found = self._unsealed().search(
            [("id", "=", proposal_id), ("owner", "=", call.caller.owner)]
        )
        if not found:
            raise Refusal("not_found", f"You have no proposal {proposal_id}.")
        return found

    @api.model
    def _recent(self, call: Call, limit: int) -> Records:
        return self._unsealed().search([("owner", "=", call.caller.owner)], limit=limit)

    def _for_agent(self, call: Call) -> Json:
        """The proposal under today's policy. What that no longer allows is left out of the diff."""
        status = self._status()
        try:
            shown = self._operation().with_env(call.env)._show(call, self._change())
        except Refusal:
            shown = {"diff": []}
        unattended = status == "pending" and not self.approval_required
        described = {
            "proposal_id": self.id,
            "op": self.op,
            "model": self.model,
            **shown,
            "digest": self.digest,
            "status": status,
            "approval_required": self.approval_required,
            "expires_at": moment(call, self.expires_at),
            "url": record_url(self),
            "next": _NEXT["unattended" if unattended else status],
        }
        if approver := self.approver_id.id:
            described["decision"] = {
                "approved": status != "rejected",
                "by": {"id": approver, "name": self.approver_id.name},
                "at": moment(call, self.decided_at),
                "reason": self.decision_reason or None,
            }
        if self.failure:
            described["failure"] = self.failure
        if status == "committed":
            described["written"] = self._written()
        return described

    def _withdraw(self) -> None:
        self._lock()
        if self._status() in OPEN:
            self._move_to("withdrawn")
        elif self.state != "withdrawn":
            raise Refusal(
                "invalid_state", f"This proposal is {self._status()} and cannot be withdrawn."
            )
