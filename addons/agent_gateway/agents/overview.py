"""The figures of the overview of agents. None is stored, so a call writes nothing for them."""

from datetime import datetime

import pytz
from odoo import api, fields, models

from .. import compat
from ..core.canonical import Json
from ..orm.types import Records
from ..orm.values import day_bounds

# Both parts walk the index on (agent_ref, time): one from its end, one over today alone.
_USAGE = """
    SELECT (SELECT time FROM agent_audit
             WHERE agent_ref = %(agent)s AND event = 'outcome' AND actor IS NULL
          ORDER BY time DESC LIMIT 1),
           count(*) FILTER (WHERE event = 'outcome'),
           count(*) FILTER (WHERE event = 'outcome' AND error IS NOT NULL),
           coalesce(sum(row_count) FILTER (WHERE event = 'flood'), 0)
      FROM agent_audit
     WHERE agent_ref = %(agent)s AND time >= %(midnight)s AND actor IS NULL
"""


class Agent(models.Model):
    _inherit = "agent.agent"

    state = fields.Selection(
        [
            ("ready", "Ready"),
            ("keyless", "No key"),
            ("paused", "Paused"),
            ("stopped", "Stopped"),
            ("archived", "Archived"),
        ],
        "Status",
        compute="_compute_state",
        help="No key: none that works. Stopped: all calls are stopped in the settings.",
    )
    last_call = fields.Datetime(
        compute="_compute_usage", help="Answered or refused. Try a Tool does not count."
    )
    calls_today = fields.Integer(
        compute="_compute_usage", help="Since midnight in the agent's time zone, refusals included."
    )
    refusals_today = fields.Integer(
        "Refused Today", compute="_compute_usage", help="The audit gives the reasons."
    )
    rows_left = fields.Integer(
        compute="_compute_quota_left", help="Rows that the agent may still read today."
    )
    writes_left = fields.Integer(
        compute="_compute_quota_left", help="Records that the agent may still write today."
    )
    waiting_count = fields.Integer(
        "Waiting", compute="_compute_waiting_count", help="Proposals that wait for a person."
    )
    usable_tools = fields.Text(
        "The Agent Sees",
        compute="_compute_usable_tools",
        help="The tools that the saved policy leaves, given its mode, grants and model rules.",
    )
    lacks_approver = fields.Boolean(compute="_compute_lacks_approver")

    @api.depends("active", "paused", "key_ids.revoked")
    def _compute_state(self) -> None:
        stopped = self.env["agent.gateway"]._setting("stop_calls")
        for agent in self:
            holds = {
                "archived": not agent.active,
                "paused": agent.paused,
                "stopped": stopped,
                "keyless": "active" not in agent.key_ids.mapped("state"),
            }
            agent.state = next((state for state in holds if holds[state]), "ready")

    def _compute_usage(self) -> None:
        for agent in self:
            zone = pytz.timezone(agent.tz or "UTC")
            midnight, _ = day_bounds(datetime.now(zone).date(), zone)
            # Raw query: it gives counts alone, over all of the agent's companies, in one pass.
            self.env.cr.execute(_USAGE, {"agent": agent._origin.id or 0, "midnight": midnight})
            agent.last_call, calls, refusals, unlisted = self.env.cr.fetchone()
            agent.calls_today, agent.refusals_today = calls + unlisted, refusals + unlisted

    def _compute_quota_left(self) -> None:
        self.env.flush_all()
        self.rows_left = self.writes_left = 0
        for agent in self:
            saved = agent._origin.id or 0
            if caller := self.env["agent.key"]._keyless_caller(saved, self.env.company.id, False):
                policy = self._policy(saved, caller.revision)
                quota = self.env["agent.counter"]._remaining(caller, policy)
                agent.rows_left = quota["rows_per_day"]["left"]
                agent.writes_left = quota["writes_per_day"]["left"]

    @api.depends("revision")
    def _compute_usable_tools(self) -> None:
        for agent in self:
            agent.usable_tools = ", ".join(agent._origin._tool_names())

    def _tool_names(self) -> list[str]:
        return list(self._policy(self.id, self.revision).tools) if self else []

    @api.depends_context("uid")
    def _compute_waiting_count(self) -> None:
        proposals = self.env["agent.proposal"]
        counts = dict(proposals._read_group(self._waiting(), ["agent_id"], ["__count"]))
        for agent in self:
            agent.waiting_count = counts.get(agent._origin, 0)

    def _waiting(self) -> list[tuple[str, str, object]]:
        return [
            ("agent_id", "in", self._origin.ids),
            ("state", "=", "pending"),
            ("approval_required", "=", True),
            ("expires_at", ">", fields.Datetime.now()),
        ]

    @api.depends("mode", "approval_required", "approver_ids", "company_ids")
    def _compute_lacks_approver(self) -> None:
        for agent in self:
            able = self._people_who_approve(agent.company_ids._origin)
            if agent.approver_ids:
                able &= agent.approver_ids._origin
            agent.lacks_approver = (
                agent.mode == "read-write" and agent.approval_required and not able
            )

    @api.model
    def _people_who_approve(self, companies: Records) -> Records:
        # sudo: who is in the group, including people of companies that the reader is not in.
        members = self.env.ref("agent_gateway.group_approver").sudo()[compat.GROUP_MEMBERS]
        return members.filtered(lambda user: user.active and user.company_ids & companies)

    def action_waiting_proposals(self) -> Json:
        action = self.env["ir.actions.act_window"]._for_xml_id("agent_gateway.action_proposals")
        return {**action, "domain": self._waiting(), "context": {}}
