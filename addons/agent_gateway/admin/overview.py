"""The figures of the overview of agents. None is stored, so a call writes nothing for them."""

import math
from datetime import datetime

import pytz

from ..kernel import compat, quotas
from ..kernel.core.canonical import Json
from ..kernel.core.sentences import say
from ..kernel.door import callers
from ..kernel.orm.types import Records
from ..kernel.orm.values import day_bounds
from ..kernel.policy import grants, idle

# Both parts walk the index on (agent_ref, time): one from its end, one over today alone.
_USAGE = """
    WITH visible AS NOT MATERIALIZED (
        SELECT * FROM agent_audit
         WHERE agent_ref = %(agent)s AND actor IS NULL
           AND (%(all)s OR company_ref = ANY(%(companies)s))
    )
    SELECT (SELECT time FROM visible WHERE event = 'outcome' ORDER BY time DESC LIMIT 1),
           count(*) FILTER (WHERE event = 'outcome'),
           count(*) FILTER (WHERE event = 'outcome' AND error IS NOT NULL),
           coalesce(sum(row_count) FILTER (WHERE event = 'flood' AND error != 'calls_at_once'), 0)
      FROM visible WHERE time >= %(midnight)s
"""


def usage(agent: Records) -> Json:
    zone = pytz.timezone(agent.tz or "UTC")
    midnight, _ = day_bounds(datetime.now(zone).date(), zone)
    own = agent.env.user.company_ids.ids
    # sudo: only to learn whether the agent also works in a company that is not the reader's.
    whole = agent.env.is_system() or set(agent.sudo().company_ids.ids) <= set(own)
    # Raw query: it gives counts alone, over the reader's companies, in one pass.
    agent.env.cr.execute(
        _USAGE,
        {"agent": agent._origin.id or 0, "midnight": midnight, "all": whole, "companies": own},
    )
    last, calls, refusals, unlisted = agent.env.cr.fetchone()
    return {
        "last_call": last,
        "calls_today": calls + unlisted,
        "refusals_today": refusals + unlisted,
    }


def quota_left(agent: Records) -> Json:
    env, saved = agent.env, agent._origin.id or 0
    caller = callers.keyless(env, saved, env.company.id, None)
    if not caller:
        return {"rows_left": 0, "writes_left": 0, "storage_left": 0}
    policy = agent._policy(saved, caller.revision)
    left = quotas.remaining(env, caller, policy)
    return {
        "rows_left": left["rows_per_day"]["left"],
        "writes_left": left["writes_per_day"]["left"],
        "storage_left": math.ceil(quotas.left(env, quotas.storage(caller, policy, 0)) / 1000),
    }


def withdrawn_grants(agent: Records) -> str:
    found = grants.withdrawn(agent.env, agent._policy_document()) if agent else []
    return "\n".join(say(agent.env, one) for one in found)


def idle_parts(agent: Records) -> str:
    found = idle.warnings(agent.env, agent._policy(agent.id, agent.revision)) if agent else []
    return "\n".join(say(agent.env, one) for one in found)


def people_who_approve(companies: Records) -> Records:
    # sudo: who is in the group, including people of companies that the reader is not in.
    members = companies.env.ref("agent_gateway.group_approver").sudo()[compat.GROUP_MEMBERS]
    return members.filtered(lambda user: user.active and user.company_ids & companies)


def lacks_approver(agent: Records) -> bool:
    able = people_who_approve(agent.company_ids._origin)
    if agent.approver_ids or agent.lost_approver:
        able &= agent.approver_ids._origin
    needed = agent.approval_required and agent.approval_by != "operator"
    return bool(agent.mode == "read-write" and needed and not able)
