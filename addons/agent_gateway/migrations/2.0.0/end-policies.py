"""Bring stored agents to policy format 2. It runs last, when every pack's tools are known."""

import logging
from typing import Any

from odoo import api
from odoo.addons.agent_gateway.admin import revisions
from odoo.addons.agent_gateway.kernel.core.errors import Refusal
from odoo.addons.agent_gateway.kernel.policy import document, files, version_1
from odoo.api import SUPERUSER_ID
from odoo.exceptions import ValidationError

_logger = logging.getLogger(__name__)


def migrate(cr: Any, version: str) -> None:
    env = api.Environment(cr, SUPERUSER_ID, {files.AS_GIVEN: True})
    env.registry.clear_cache()  # The catalogue may date from before the packs were loaded.
    for agent in env["agent.agent"].search([("active", "in", [True, False])]):
        if agent.tool_choice == "models":  # Its rows held only quotas, whatever their tick said.
            agent.tool_rule_ids._editing().granted = False
        rules = version_1.upgraded(env, agent._policy_document())["models"]
        agent._editing().write({"model_rule_ids": document.rule_commands(agent, rules)})
        # The policy means what it did, so a repeated call still gets its first reply.
        receipts = env["agent.receipt"]._gateway_sudo().search([("revision", "=", agent.revision)])
        try:
            with cr.savepoint():
                revisions.policy_changed(agent)
                receipts.revision = agent.revision
        except (Refusal, ValidationError) as error:
            _logger.warning("The policy of the agent %s no longer holds: %s", agent.name, error)
