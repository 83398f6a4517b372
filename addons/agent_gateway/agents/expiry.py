"""The warning before a key expires: on the agent, and among its administrators' activities."""

from datetime import timedelta
from typing import Any

from odoo import SUPERUSER_ID, api, fields, models
from odoo.tools import format_date

from .. import compat
from ..orm.types import Records

NOTICE = timedelta(days=14)
RENEW = "agent_gateway.activity_renew_key"


class Agent(models.Model):
    _name = "agent.agent"
    _inherit = ["agent.agent", "mail.thread", "mail.activity.mixin"]

    key_expires_soon = fields.Datetime(
        "Key Expires",
        compute="_compute_key_warning",
        help="Shown from two weeks before a key expires, until it is replaced or revoked.",
    )
    key_warning = fields.Char(compute="_compute_key_warning")

    @api.depends("key_ids.expires_at", "key_ids.revoked")
    @api.depends_context("lang", "tz")
    def _compute_key_warning(self) -> None:
        for agent in self:
            key = agent._expiring_key()
            agent.key_expires_soon = key.expires_at
            agent.key_warning = bool(key) and self.env._(
                "The key %(key)s expires on %(date)s.",
                key=key.prefix,
                date=format_date(self.env, key.expires_at),
            )

    def _expiring_key(self) -> Records:
        """The first key to expire soon that no later key of its company and operator replaces."""
        keys = self.key_ids.filtered(lambda key: key.state == "active").sorted("expires_at")
        last = {(key.company_id, key.operator_id): key for key in keys}
        soon = fields.Datetime.now() + NOTICE
        return keys.filtered(lambda key: key in last.values() and key.expires_at <= soon)[:1]

    def _warn_of_expiry(self) -> None:
        """Keep one activity for each administrator, for as long as the warning stands."""
        # As the system user, since the activities are other people's. No mail is sent.
        agents = self.with_user(SUPERUSER_ID).with_context(mail_activity_quick_update=True)
        members = agents.env.ref("agent_gateway.group_admin")[compat.GROUP_MEMBERS]
        for agent in agents:
            agent._withdraw_old_warnings()
            if agent.key_warning:
                for user in members.filtered("active") - agent.activity_search([RENEW]).user_id:
                    summary = agent.with_context(lang=user.lang, tz=user.tz).key_warning
                    agent.activity_schedule(RENEW, summary=summary, user_id=user.id)

    def _withdraw_old_warnings(self) -> None:
        prefix = self._expiring_key().prefix
        warnings = self.activity_search([RENEW])
        warnings.filtered(lambda old: not prefix or prefix not in (old.summary or "")).unlink()


class Key(models.Model):
    _inherit = "agent.key"

    @api.model
    def _issue(self, agent: Records, company: Records, operator: Records, days: int) -> str:
        secret: str = super()._issue(agent, company, operator, days)
        # As the system user, since the activities are other people's.
        agent.with_user(SUPERUSER_ID)._withdraw_old_warnings()
        return secret

    def action_revoke(self) -> Any:
        result = super().action_revoke()
        # As the system user, for the same reason.
        for agent in self.with_user(SUPERUSER_ID).agent_id:
            agent._withdraw_old_warnings()
        return result
