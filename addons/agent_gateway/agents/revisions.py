"""What follows when a policy changes, or the addons beneath it do."""

import json
import logging

from odoo.exceptions import ValidationError

from ..core.canonical import canonical, sha256
from ..core.errors import Refusal
from ..core.text import cut
from ..orm.types import Records
from ..policy import policy_format
from . import events, identity

_logger = logging.getLogger(__name__)


def policy_changed(agents: Records) -> None:
    """Check the policy, bring the user's rights in line, and record the change."""
    for agent in agents.with_context(active_test=True):
        document = agent._policy_document()
        problems = [
            *policy_format.out_of_range(document, policy_format.keys(**agent._policy_keys())),
            *agent._policy_problems(document),
        ]
        if problems:
            raise ValidationError("\n".join(map(str, problems)))
        recorded = {"name": agent.name, "active": agent.active, **document}
        previous = json.loads(agent.recorded_policy or "{}")
        if recorded != previous:
            text = canonical(recorded)
            revision = sha256(canonical([text, agent.company_ids.ids]))
            agent._editing().write({"recorded_policy": text, "revision": revision})
            identity.sync(agent, agent._compile())
            changes = "\n".join(policy_format.differences(previous, recorded))
            events.of_agent(agent, cut(changes, 20_000), digest=revision)
        identity.check_user(agent)


def addons_changed(agents: Records) -> None:
    """An upgrade or a new app changes what the same policy needs. No agent may stop either."""
    for agent in agents.with_context(active_test=True):
        try:
            identity.sync_rights(agent, agent._compile())
        except (Refusal, ValidationError) as error:
            _logger.warning("The policy of the agent %s no longer holds: %s", agent.name, error)
