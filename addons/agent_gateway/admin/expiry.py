"""The warning before a key expires: on the agent, and among its administrators' activities."""

from datetime import timedelta

from odoo import fields
from odoo.api import SUPERUSER_ID

from ..kernel import compat
from ..kernel.orm.types import Records

NOTICE = timedelta(days=14)
RENEW = "agent_gateway.activity_renew_key"


def expiring_key(agent: Records) -> Records:
    """The first key to expire soon that no later key of its company and operator replaces."""
    issued = agent.key_ids._working().filtered(lambda key: not key.client)
    keys = issued.sorted("expires_at")
    last = {(key.company_id, key.operator_id): key for key in keys}
    soon = fields.Datetime.now() + NOTICE
    return keys.filtered(lambda key: key in last.values() and key.expires_at <= soon)[:1]


def warn(agents: Records) -> None:
    """Keep one activity for each administrator, for as long as the warning stands."""
    # As the system user, since the activities are other people's. No mail is sent.
    agents = agents.with_user(SUPERUSER_ID).with_context(mail_activity_quick_update=True)
    members = agents.env.ref("agent_gateway.group_admin")[compat.GROUP_MEMBERS]
    for agent in agents:
        withdraw_old_warnings(agent)
        if agent.key_warning:
            company = expiring_key(agent).company_id
            concerned = members.filtered_domain([("company_ids", "in", company.ids)])
            for user in concerned.filtered("active") - agent.activity_search([RENEW]).user_id:
                summary = agent.with_context(lang=user.lang, tz=user.tz).key_warning
                agent.activity_schedule(RENEW, summary=summary, user_id=user.id)


def withdraw_old_warnings(agent: Records) -> None:
    prefix = expiring_key(agent).prefix
    warnings = agent.activity_search([RENEW])
    warnings.filtered(lambda old: not prefix or prefix not in (old.summary or "")).unlink()
