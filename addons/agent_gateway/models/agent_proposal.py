"""A proposal: a rehearsed change that waits for a person."""

from odoo import api, fields, models
from odoo.addons.base.models.res_users import check_identity
from odoo.exceptions import UserError

from ..admin import inbox, review
from ..kernel.approval import (
    approvers,
    asking,
    deciding,
    filing,
    naming,
    retention,
    selection,
    stored,
    targets,
    undoing,
)
from ..kernel.core.canonical import Json
from ..kernel.orm.types import Records
from ..kernel.scope import readings
from ..kernel.scope.call import Call


class Proposal(models.Model):
    _name = "agent.proposal"
    _inherit = ["agent.protected", "agent.inert.export", "mail.thread", "mail.activity.mixin"]
    _description = "Agent Proposal"
    _order = "id desc"
    _mail_post_access = "read"

    name = fields.Char("Title", required=True, help="In the agent's language.")
    state = fields.Selection(
        [
            ("pending", "Waiting"),
            ("approved", "Approved"),
            ("committed", "Applied"),
            ("undone", "Undone"),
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
    agent_id = fields.Many2one("agent.agent", required=True, ondelete="restrict")
    key_id = fields.Many2one("agent.key", groups="agent_gateway.group_admin")
    company_id = fields.Many2one("res.company", required=True, ondelete="restrict")
    operator_id = fields.Many2one("res.users", "On Behalf Of")
    owner = fields.Char(required=True, index=True, groups=fields.NO_ACCESS)
    tool = fields.Char()
    op = fields.Char("Operation", required=True)
    model = fields.Char(required=True)
    # Canonical text, since a Json field reorders keys and rewrites numbers. These two hold
    # unmasked values: people see them through `review`, which applies their own rights.
    payload = fields.Text(required=True, groups=fields.NO_ACCESS)
    plan = fields.Text(required=True, groups=fields.NO_ACCESS)
    later_plan = fields.Text(groups=fields.NO_ACCESS)
    # The rows that a person ticked, as a request and a plan of their own.
    taken = fields.Text(groups=fields.NO_ACCESS)
    taken_digest = fields.Char(groups=fields.NO_ACCESS)
    sources = fields.Text(groups=fields.NO_ACCESS)
    asked = fields.Char(groups=fields.NO_ACCESS)
    targets = fields.Text(groups=fields.NO_ACCESS)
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
    failure = fields.Text("What the Agent Was Told")
    failure_reason = fields.Char(groups=fields.NO_ACCESS)
    written = fields.Char("Written IDs")
    undone_id = fields.Many2one("agent.proposal", "Undoes", index="btree_not_null")
    undone_rows = fields.Char()
    replaced_by_id = fields.Many2one("agent.proposal", "Replaced By", index="btree_not_null")
    replaces = fields.Char("Replaced IDs")

    # Not sanitised: it comes from a QWeb template, which escapes every value.
    review = fields.Html(compute="_compute_review", sanitize=False)
    is_lost = fields.Boolean(compute="_compute_review", help="It can no longer be applied.")
    gist = fields.Char("Before and After", compute="_compute_gist")
    attention = fields.Selection(
        [("stale", "Stale"), ("conflict", "In conflict"), ("outside", "From outside")],
        compute="_compute_attention",
    )
    title = fields.Char("Change", compute="_compute_title")
    subject = fields.Char("Records", compute="_compute_subject", search="_search_subject")
    # An activity's own summary was written for its user, with the rights that they had then.
    activity_summary = fields.Char(
        related="subject", related_sudo=False, search=None, readonly=True
    )
    problem = fields.Text("Why It Was Not Applied", compute="_compute_problem")
    time_left = fields.Char(compute="_compute_time_left")
    obstacle = fields.Char(compute="_compute_obstacle", help="Why you cannot approve this.")
    may_decide = fields.Boolean(compute="_compute_obstacle")
    can_be_undone = fields.Boolean(compute="_compute_can_be_undone")
    waits_for_me = fields.Boolean(compute="_compute_waits_for_me", search="_search_waits_for_me")

    @api.depends("plan", "state")
    @api.depends_context("uid", "lang")
    def _compute_review(self) -> None:
        for proposal in self:
            values = review.values(proposal)
            proposal.review = self.env["ir.qweb"]._render("agent_gateway.review", values)
            proposal.is_lost = values["is_lost"]

    @api.depends("plan", "state")
    @api.depends_context("uid", "lang")
    def _compute_gist(self) -> None:
        for proposal in self:
            proposal.gist = naming.gist(proposal)

    @api.depends("state")
    def _compute_attention(self) -> None:
        found = inbox.attention(self)
        for proposal in self:
            proposal.attention = found.get(proposal.id)

    @api.depends("name")
    @api.depends_context("lang")
    def _compute_title(self) -> None:
        for proposal in self:
            proposal.title = naming.title(proposal)

    @api.depends("name")
    @api.depends_context("lang")
    def _compute_display_name(self) -> None:
        for proposal in self:
            proposal.display_name = proposal.title

    @api.depends("plan", "written")
    @api.depends_context("uid", "lang")
    def _compute_subject(self) -> None:
        for proposal in self:
            proposal.subject = naming.subject(proposal)

    def _search_subject(self, operator: str, value: object) -> list[object]:
        return [("id", "in", targets.named(self.search([]), operator, value))]

    @api.depends("failure")
    @api.depends_context("lang")
    def _compute_problem(self) -> None:
        for proposal in self:
            proposal.problem = review.problem(proposal)

    @api.depends("state", "expires_at")
    @api.depends_context("lang")
    def _compute_time_left(self) -> None:
        for proposal in self:
            proposal.time_left = review.time_left(proposal)

    @api.depends("state")
    @api.depends_context("uid", "lang")
    def _compute_obstacle(self) -> None:
        for proposal in self:
            proposal.obstacle = review.obstacle(proposal)
            proposal.may_decide = approvers.is_eligible(proposal)

    @api.depends("state")
    @api.depends_context("uid")
    def _compute_waits_for_me(self) -> None:
        for proposal in self:
            proposal.waits_for_me = inbox.waits_for_reader(proposal)

    @api.depends("state", "undone_rows")
    def _compute_can_be_undone(self) -> None:
        for proposal in self:
            proposal.can_be_undone = undoing.is_possible(proposal)

    def _search_waits_for_me(self, operator: str, value: object) -> list[object]:
        mine = self.search([("state", "=", "pending")]).filtered("waits_for_me")
        wanted = (operator in ("=", "in")) == (value is not False and value != [False])
        return [("id", "in" if wanted else "not in", mine.ids)]

    @api.model
    def _propose(
        self, call: Call, op: str, model: str, payload: Json, *, reason: str | None = None
    ) -> Records:
        """Rehearse a change and file it, or return the same one if it is still open."""
        return filing.propose(self, call, op, model, payload, reason)

    @api.model
    def waiting_on(self, model: str, record_id: int) -> list[Json]:
        """For the notice on a record's own form."""
        self.check_access("read")
        record = self.env[model].browse(record_id).exists()
        return inbox.about(self, record) if record and record.has_access("read") else []

    @api.model
    def _submit(self, call: Call, op: str, model: str, payload: Json) -> Json:
        """Make a change at once and return what it keeps, or else file it: ``proposal_id``."""
        return filing.submit(self, call, op, model, payload)

    @api.model
    def _show(self, call: Call, proposal_id: int) -> Json:
        """The reply of a tool whose change has become a proposal."""
        shown = filing.show(self, call, proposal_id)
        return {"proposal": shown, "warnings": shown.pop("warnings", [])}

    def approve(self, digest: str | None = None) -> Json:
        """Approve the proposal that was on screen.

        A button sends the digest in its context, and for a list also ``ticked_rows``.
        """
        self.ensure_one()
        digest = digest or self.env.context.get("digest")
        deciding.check_approvable(self, digest)
        if rows := self._ticked_rows():
            selection.checked(self, rows.get(str(self.id)))
        return self._approve_each([digest])

    def _ticked_rows(self) -> Json:
        rows = self.env.context.get("ticked_rows", {})
        if not isinstance(rows, dict):
            raise UserError(self.env._("These are not the rows of this proposal. Reload the page."))
        return rows

    def _approve_each(self, digests: list[object]) -> Json:
        if any(self._gateway_sudo().agent_id.mapped("approval_ask_password")):
            return self._approve_after_password(digests, self._ticked_rows())
        return inbox.approved(self, deciding.approve(self, digests, self._ticked_rows()))

    @check_identity
    def _approve_after_password(self, digests: list[object], rows: Json) -> Json:
        return inbox.approved(self, deciding.approve(self, digests, rows))

    def action_dismiss(self) -> Json:
        deciding.dismiss(self.ensure_one())
        return inbox.dismissed(self)

    def reject(self, reason: str | None = None) -> bool:
        """Reject proposals. The agent is given the reason."""
        for proposal in self:
            deciding.reject(proposal, reason)
        return True

    def action_reject(self) -> Json:
        return self.env["agent.proposal.decision"]._open(self, "reject")

    def action_approve_many(self) -> Json:
        return self.env["agent.proposal.decision"]._open(self, "approve")

    def action_review(self) -> Json:
        """The chosen proposals, or else the oldest that wait for this person and fit the search."""
        decisions = self.env["agent.proposal.decision"]
        domain = [("waits_for_me", "=", True), *self.env.context.get("active_domain", ())]
        chosen = self or self.search(domain, order="id", limit=decisions.MAX_PROPOSALS)
        return decisions._open(chosen, "either")

    def action_undo(self) -> Json:
        self.ensure_one()
        return undoing.prepare(self).with_env(self.env)._get_records_action()

    @api.model
    def _expire_overdue(self) -> None:
        overdue = [("state", "in", stored.OPEN), ("expires_at", "<=", fields.Datetime.now())]
        for proposal in self._gateway_sudo().search(overdue):
            stored.expire(proposal)
        # Who may decide also changes with the records, as when a deal gets another salesperson.
        asking.ask_again(self, [])
        readings.forget_old(self.env)

    @api.autovacuum
    def _gc_old_proposals(self) -> None:
        retention.remove_old(self)
