"""Approving several proposals after seeing them all, or rejecting with a reason."""

import json

from markupsafe import Markup
from odoo import api, fields, models
from odoo.exceptions import UserError

from ..kernel.approval import deciding, stored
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
        return wizard._get_records_action(target="new", name=title)

    def _shown(self) -> tuple[Records, list[str]]:
        digests = dict(json.loads(self.digests))
        proposals = self.proposal_ids.browse(digests)
        proposals.check_access("read")
        return proposals, list(digests.values())

    @api.depends("digests")
    def _compute_review(self) -> None:
        for wizard in self:
            wizard.review = Markup().join(
                Markup('<h4 class="mt-3">#%s %s</h4>%s') % (p.id, p.title, p.review)
                for p in wizard._shown()[0]
            )

    def action_approve(self) -> Json:
        proposals, digests = self._shown()
        return proposals._approve_each(digests)

    def action_reject(self) -> Json:
        proposals, _ = self._shown()
        if is_blank(self.reason or ""):
            raise UserError(self.env._("Give a reason in words. The agent is told it."))
        problems = []
        for proposal in proposals:
            try:
                proposal.reject(self.reason)
            except UserError as error:
                problems.append(deciding.about(proposal, error))
        done = self.env._("Rejected: %s.", len(proposals) - len(problems))
        return deciding.notice([done], problems)
