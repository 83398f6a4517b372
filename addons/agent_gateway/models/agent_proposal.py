"""A proposal: a rehearsed change that waits for a person, and the digest that seals it."""

import hmac
import json

from odoo import api, fields, models

from ..changes.operation import Change
from ..core.canonical import Json, keyed
from ..orm.types import Records

OPEN = ("pending", "approved")
TO_DO = "agent_gateway.activity_review"
_SIGNED = (
    "nonce",
    "owner",
    "tool",
    "op",
    "model",
    "payload",
    "plan",
    "reason",
    "approval_required",
    "apply_on_approval",
)


class Proposal(models.Model):
    _name = "agent.proposal"
    _inherit = ["agent.sealed", "agent.inert.export", "mail.thread", "mail.activity.mixin"]
    _description = "Agent Proposal"
    _order = "id desc"
    _mail_post_access = "read"

    name = fields.Char("Change", required=True)
    state = fields.Selection(
        [
            ("pending", "Waiting"),
            ("approved", "Approved"),
            ("committed", "Applied"),
            ("rejected", "Rejected"),
            ("withdrawn", "Withdrawn"),
            ("expired", "Expired"),
            ("stale", "Stale"),
            ("failed", "Failed"),
        ],
        "Status",
        required=True,
        default="pending",
        index=True,
    )
    agent_id = fields.Many2one("agent.agent", required=True, ondelete="cascade")
    key_id = fields.Many2one("agent.key", groups="agent_gateway.group_admin")
    company_id = fields.Many2one("res.company", required=True, ondelete="cascade")
    operator_id = fields.Many2one("res.users", "On Behalf Of")
    owner = fields.Char(required=True, index=True, groups=fields.NO_ACCESS)
    tool = fields.Char()
    op = fields.Char("Operation", required=True)
    model = fields.Char(required=True)
    # Canonical text, since a Json field reorders keys and rewrites numbers. These two hold
    # unmasked values: people see them through `review`, which applies their own rights.
    payload = fields.Text(required=True, groups=fields.NO_ACCESS)
    plan = fields.Text(required=True, groups=fields.NO_ACCESS)
    fingerprint = fields.Char(groups=fields.NO_ACCESS)
    nonce = fields.Char(required=True, groups=fields.NO_ACCESS)
    reason = fields.Text("Agent's Reason", groups=fields.NO_ACCESS)
    digest = fields.Char(help="Changes if anything in the proposal does.")
    approval_required = fields.Boolean()
    apply_on_approval = fields.Boolean()
    expires_at = fields.Datetime("Expires", required=True)
    approver_id = fields.Many2one("res.users", "Decided By")
    decided_at = fields.Datetime("Decided")
    approval = fields.Char(groups=fields.NO_ACCESS)
    decision_reason = fields.Text("Reason for Rejection")
    failure = fields.Text("Why It Was Not Applied")
    written = fields.Char("Written IDs")
    undone_id = fields.Many2one("agent.proposal", "Undoes", index="btree_not_null")

    def _operation(self) -> Records:
        return self.env[f"agent.operation.{self.op}"]

    def _change(self) -> Change:
        own = self._unsealed()
        return Change(own.model, json.loads(own.payload), json.loads(own.plan))

    def _written(self) -> list[int]:
        return [int(record_id) for record_id in self.written.split(",")] if self.written else []

    def _true_digest(self) -> str:
        """The digest of what the row holds now. It is keyed, or it would confirm guesses."""
        own = self._unsealed()
        content = {name: own[name] for name in _SIGNED}
        content.update(
            expires_at=str(own.expires_at), agent=own.agent_id.id, company=own.company_id.id
        )
        return keyed(self.env["agent.secret"]._get(), "proposal", content)

    def _is_intact(self) -> bool:
        return hmac.compare_digest(self._true_digest().encode(), (self.digest or "").encode())

    def _approval_by(self, user: Records) -> str:
        content = [self._true_digest(), user.id, str(self.expires_at)]
        return keyed(self.env["agent.secret"]._get(), "approval", content)

    def _status(self) -> str:
        """The state, without waiting for the scheduled job to notice an expiry."""
        overdue = self.state in OPEN and self.expires_at <= fields.Datetime.now()
        return "expired" if overdue else str(self.state)

    def _lock(self) -> None:
        """Be the only one to decide on or apply this proposal. A loser starts again."""
        self.flush_recordset()
        # Raw query: the ORM of Odoo 18 has no row lock.
        self.env.cr.execute(
            "SELECT FROM agent_proposal WHERE id = %s FOR UPDATE", [self.id], log_exceptions=False
        )
        self.invalidate_recordset()

    def _move_to(self, state: str, **values: object) -> None:
        """An approval is good for one commit, so it goes when the proposal leaves that state."""
        own = self._unsealed()
        own.write({"state": state, "approval": False, **values})
        own.activity_ids.unlink()

    def _facts(self) -> Json:
        """This proposal's part of an audit entry."""
        own = self._unsealed()
        ids = own._written() or [entry["id"] for entry in own._change().plan["diff"] if entry["id"]]
        return {
            "proposal": own.id,
            "digest": own.digest,
            "approver": own.approver_id.login or None,
            "model": own.model,
            "record_ids": ",".join(map(str, ids)) or None,
        }

    def _parties(self) -> Json:
        own = self._unsealed()
        return {
            "agent": own.agent_id.name,
            "agent_ref": own.agent_id.id,
            "key": own.key_id.prefix or None,
            "operator": own.operator_id.login or None,
            "company": own.company_id.name,
            "company_ref": own.company_id.id,
        }

    def _note(self, status: str, **facts: object) -> None:
        entry = {"event": "decision", "status": status, **self._parties(), **self._facts()}
        self.env["agent.audit.outbox"]._post({**entry, **facts})

    def _expire(self) -> None:
        self._move_to("expired")
        self._note("expired", actor=None)

    @api.model
    def _expire_overdue(self) -> None:
        overdue = [("state", "in", OPEN), ("expires_at", "<=", fields.Datetime.now())]
        for proposal in self._unsealed().search(overdue):
            proposal._expire()
