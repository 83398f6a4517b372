"""Mend what deleting an agent or an approver left behind in release 1.0."""

import json
from typing import Any

from odoo import api
from odoo.api import SUPERUSER_ID


def migrate(cr: Any, version: str) -> None:
    env = api.Environment(cr, SUPERUSER_ID, {"active_test": False})
    activities = env["mail.activity"].search([("res_model", "=", "agent.proposal")])
    existing = set(env["agent.proposal"].browse(activities.mapped("res_id")).exists().ids)
    activities.filtered(lambda activity: activity.res_id not in existing).unlink()
    for agent in env["agent.agent"].search([("approver_ids", "=", False)]):
        if named := json.loads(agent.recorded_policy or "{}").get("approvers"):
            # The packs' keys are not loaded yet, so the policy cannot be checked here.
            agent._editing().lost_approver = named[0]
