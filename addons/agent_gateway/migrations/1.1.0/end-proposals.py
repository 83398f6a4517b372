"""Give the proposals of release 1.0 their targets, their trail and the state ``undone``."""

from typing import Any

from odoo import api
from odoo.addons.agent_gateway.kernel.approval import stored, targets
from odoo.addons.agent_gateway.kernel.executor import change_lines
from odoo.api import SUPERUSER_ID

APPLYING = [("event", "=", "outcome"), ("status", "=", "ok"), ("row_count", ">", 0)]


def migrate(cr: Any, version: str) -> None:
    env = api.Environment(cr, SUPERUSER_ID, {})
    proposals = env["agent.proposal"]._gateway_sudo().search([("targets", "=", False)])
    applied = proposals.filtered(lambda proposal: proposal.state == "committed")
    entries = env["agent.audit"].search(
        [*APPLYING, ("tool", "in", ("approve", "erp_commit")), ("proposal", "in", applied.ids)]
    )
    calls = {entry.proposal: entry.call_id for entry in entries}
    for proposal in proposals:
        plan, made = stored.plan_of(proposal), stored.made(proposal)
        proposal.targets = targets.of(env, plan, made)
        if call_id := calls.get(proposal.id):
            changed = (entry for entry in (*plan.diff, *plan.effects) if entry["id"])
            change_lines.store(env, call_id, changed, [(one._name, one.id) for one in made])
    applied.undone_id.state = "undone"
