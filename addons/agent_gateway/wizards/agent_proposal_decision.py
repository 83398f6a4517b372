"""Approving several proposals after seeing them all, or rejecting with a reason."""

import json

from odoo import api, fields, models
from odoo.exceptions import UserError

from ..admin import inbox, review
from ..kernel.approval import stored
from ..kernel.core.canonical import Json
from ..kernel.core.text import is_blank
from ..kernel.orm.types import Records


class Decision(models.TransientModel):
    _name = "agent.proposal.decision"
    _description = "Decide on Agent Proposals"

    MAX_PROPOSALS = 50

    decision = fields.Selection(
        [("approve", "Approve"), ("reject", "Reject"), ("either", "Review")], required=True
    )
    proposal_ids = fields.Many2many("agent.proposal", string="Proposals")
    digests = fields.Text(required=True, help="Each proposal's digest when this dialog opened.")
    # Not sanitised: it comes from a QWeb template, which escapes every value.
    review = fields.Html(compute="_compute_review", sanitize=False)
    reason = fields.Text(help="The agent is told this.")

    @api.model
    def _open(self, proposals: Records, decision: str) -> Json:
        waiting = proposals.filtered(lambda proposal: proposal.state in stored.OPEN)
        if not waiting:
            raise UserError(self.env._("None of these proposals is waiting."))
        if len(waiting) > (most := self.MAX_PROPOSALS):
            raise UserError(self.env._("Decide on at most %s proposals at once.", most))
        digests = json.dumps([(proposal.id, proposal.digest) for proposal in waiting])
        wizard = self.create(
            {"decision": decision, "proposal_ids": waiting.ids, "digests": digests}
        )
        title = dict(self.fields_get(["decision"])["decision"]["selection"])[decision]
        # The dialog that takes a reason has no button that approves, so no key can press one.
        view = "view_proposal_rejection" if decision == "reject" else "view_proposal_decision"
        views = [(self.env.ref(f"agent_gateway.{view}").id, "form")]
        return wizard._get_records_action(target="new", name=title, views=views)

    def _shown(self) -> tuple[Records, list[str]]:
        digests = dict(json.loads(self.digests))
        proposals = self.proposal_ids.browse(digests)
        proposals.check_access("read")
        return proposals, list(digests.values())

    def _ticked(self) -> tuple[Records, list[str]]:
        """A proposal with no ticked row goes on waiting."""
        proposals, digests = self._shown()
        rows = proposals._ticked_rows()
        kept = {p: d for p, d in zip(proposals, digests, strict=True) if rows.get(str(p.id)) != []}
        if not kept:
            raise UserError(self.env._("Tick at least one proposal."))
        return proposals.browse().union(*kept), list(kept.values())

    @api.depends("digests")
    def _compute_review(self) -> None:
        for wizard in self:
            proposals, render = wizard._shown()[0], self.env["ir.qweb"]._render
            if wizard.decision == "reject":
                wizard.review = render("agent_gateway.review_names", {"proposals": proposals})
            else:
                wizard.review = render("agent_gateway.review_batch", review.batch(proposals))

    def action_approve(self) -> Json:
        if self.decision == "reject" or not is_blank(self.reason or ""):
            raise UserError(self.env._("You gave a reason to reject, so nothing was approved."))
        proposals, digests = self._ticked()
        return proposals._approve_each(digests)

    def action_ask_reason(self) -> Json:
        return self._open(self._ticked()[0], "reject")

    def action_reject(self) -> Json:
        proposals, _ = self._shown()
        if is_blank(self.reason or ""):
            raise UserError(self.env._("Give a reason in words. The agent is told it."))
        problems = {}
        for proposal in proposals:
            try:
                proposal.reject(self.reason)
            except UserError as error:
                problems[proposal] = str(error)
        return inbox.rejected(proposals, problems)
