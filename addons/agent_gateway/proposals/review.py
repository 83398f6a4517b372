"""A proposal as an approver sees it."""

from babel.dates import format_timedelta
from markupsafe import Markup
from odoo import api, fields, models
from odoo.exceptions import AccessError
from odoo.tools.misc import get_lang

from ..changes import sections
from ..core.canonical import Json
from ..core.text import cut, reveal
from ..models.agent_proposal import OPEN
from ..orm.types import Records

MAX_EFFECTS = 50


class Proposal(models.Model):
    _inherit = "agent.proposal"

    # Not sanitised: it comes from a QWeb template, which escapes every value.
    review = fields.Html(compute="_compute_review", sanitize=False)
    subject = fields.Char("Records", compute="_compute_subject")
    time_left = fields.Char(compute="_compute_time_left")
    obstacle = fields.Char(compute="_compute_obstacle", help="Why you cannot approve this.")
    waits_for_me = fields.Boolean(compute="_compute_obstacle", search="_search_waits_for_me")

    @api.depends("plan")
    @api.depends_context("uid", "lang")
    def _compute_review(self) -> None:
        for proposal in self:
            proposal.review = proposal._render_review()

    def _render_review(self) -> Markup:
        return self.env["ir.qweb"]._render("agent_gateway.review", self._review_values())

    def _reviewer(self) -> Records:
        """The operation with the reader's rights, in the proposal's company if that is theirs."""
        own = self._unsealed()
        in_company = own.company_id in own.env.user.company_ids
        return (self._as(own.env.user) if in_company and not self.env.su else self)._operation()

    def _review_values(self) -> Json:
        change, operation = self._change(), self._reviewer()
        known = change.model in self.env
        effects = change.plan.get("effects", [])
        counts = {
            kind: [
                (self.env["ir.model"]._get(m).name, n) for m, n in change.plan.get(kind, {}).items()
            ]
            for kind in ("created", "deleted")
        }
        return {
            "sections": operation._review(change) if known else [],
            "effects": sections.sections(operation.env, effects[:MAX_EFFECTS]),
            "more_effects": max(len(effects) - MAX_EFFECTS, 0),
            **counts,
            "automations": [reveal(name) for name in change.plan.get("automations", ())],
            "reason": reveal(self._unsealed().reason or ""),
        }

    @api.depends("plan")
    @api.depends_context("uid", "lang")
    def _compute_subject(self) -> None:
        for proposal in self:
            change = proposal._change()
            sections = proposal._reviewer()._review(change) if change.model in self.env else []
            proposal.subject = cut(", ".join(section.title for section in sections[:4]), 120)

    @api.depends("state", "expires_at")
    @api.depends_context("lang")
    def _compute_time_left(self) -> None:
        locale = get_lang(self.env).code.split("@")[0]
        for proposal in self:
            left = proposal.expires_at - fields.Datetime.now()
            if proposal.state not in OPEN:
                proposal.time_left = False
            elif left.total_seconds() <= 0:
                proposal.time_left = self.env._("Expired")
            else:
                proposal.time_left = format_timedelta(left, threshold=1.5, locale=locale)

    @api.depends("state")
    @api.depends_context("uid", "lang")
    def _compute_obstacle(self) -> None:
        for proposal in self:
            proposal.obstacle = False
            if proposal.state == "pending":
                try:
                    proposal._check_approver()
                except AccessError as error:
                    proposal.obstacle = str(error)
            due = proposal._status() == "pending" and proposal.approval_required
            proposal.waits_for_me = due and not proposal.obstacle

    def _search_waits_for_me(self, operator: str, value: object) -> list[object]:
        mine = self.search([("state", "=", "pending")]).filtered("waits_for_me")
        wanted = (operator in ("=", "in")) == (value is not False and value != [False])
        return [("id", "in" if wanted else "not in", mine.ids)]
