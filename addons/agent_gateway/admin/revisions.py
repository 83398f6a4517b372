"""What follows when a policy changes, or the addons beneath it do."""

import json
import logging

from markupsafe import Markup
from odoo.exceptions import ValidationError
from odoo.fields import Command

from ..kernel.approval import asking
from ..kernel.audit import events
from ..kernel.core.canonical import Json, canonical, sha256
from ..kernel.core.errors import Refusal
from ..kernel.core.sentences import say
from ..kernel.core.text import cut
from ..kernel.door import identity
from ..kernel.orm.types import Records
from ..kernel.policy import files, policy_format
from . import edits, overview

_logger = logging.getLogger(__name__)


def policy_changed(agents: Records) -> None:
    """Check the policy, bring the user's rights in line, and record the change."""
    # sudo: only a settings administrator gets here, and the agent's user, approvers and companies
    # need not be among those ticked in that person's switcher.
    for agent in agents.sudo().with_context(active_test=True):
        previous = json.loads(agent.recorded_policy or "{}")
        document = _checked(agent)
        if not agent.env.context.get(files.AS_GIVEN) and edits.follow_up(agent, previous):
            document = _checked(agent)
        recorded = {"name": agent.name, "active": agent.active, **document}
        if agent.lost_approver:
            recorded["approvers"] = "nobody"
        if recorded != previous:
            text = canonical(recorded)
            revision = sha256(canonical([text, agent.company_ids.ids]))
            values = {"recorded_policy": text, "revision": revision}
            agent._editing().write(values)
            identity.sync(agent, agent._compile())
            changes = "\n".join(policy_format.differences(previous, recorded))
            events.of_agent(agent, cut(changes, 20_000), digest=revision)
            asking.ask_again(agent.proposal_ids.browse(), [("agent_id", "=", agent.id)])
        identity.check_user(agent)


def _checked(agent: Records) -> Json:
    document: Json = agent._policy_document()
    problems = [
        *policy_format.out_of_range(document, policy_format.keys(**agent._policy_keys())),
        *agent._policy_problems(document),
    ]
    if problems:
        raise ValidationError("\n".join(say(agent.env, one.sentence) for one in problems))
    return document


def addons_changed(agents: Records) -> None:
    """An upgrade or a new app changes what the same policy needs. No agent may stop either."""
    for agent in agents.with_context(active_test=True):
        try:
            identity.sync_rights(agent, agent._compile())
            _note_withdrawals(agent)
        except (Refusal, ValidationError) as error:
            _logger.warning("The policy of the agent %s no longer holds: %s", agent.name, error)


def _note_withdrawals(agent: Records) -> None:
    """Once for each state of affairs, in the audit and in the agent's own log."""
    notice = overview.withdrawn_grants(agent.with_context(lang=None))
    if notice and notice not in agent.message_ids.mapped("subject"):
        events.of_agent(agent, notice)
        agent._message_log(subject=notice, body=Markup("<br>").join(notice.splitlines()))


def approvers_leave(agents: Records, users: Records) -> None:
    """Before users are deleted. An empty list of approvers would mean everybody."""
    named = [("approver_ids", "in", users.ids)]
    # sudo: whoever may delete a user must not widen a policy by doing so, in any company.
    for agent in agents.sudo().with_context(active_test=False).search(named):
        left = agent.approver_ids - users
        lost = False if left else agent.approver_ids[0].login
        agent.write({"approver_ids": [Command.set(left.ids)], "lost_approver": lost})
