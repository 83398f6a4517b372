"""Notes whose each open draft is, and which of its lines only the agent has written."""

from odoo import SUPERUSER_ID, api
from odoo.addons.agent_gateway.kernel.declarations.installed import installed
from odoo.addons.agent_gateway.kernel.executor import authorship
from odoo.addons.agent_gateway.kernel.orm.types import Cursor, Records


def migrate(cr: Cursor, version: str) -> None:
    env = api.Environment(cr, SUPERUSER_ID, {"active_test": False})
    agents = {agent.user_id: agent for agent in env["agent.agent"].search([]) if agent.user_id}
    made = [("create_uid", "in", [user.id for user in agents]), ("state", "in", ("draft", "sent"))]
    for spec in {spec.model: spec for spec in installed(env).documents.values()}.values():
        for draft in env[spec.model].search(made):
            user, calls = draft.create_uid, _calls(agents[draft.create_uid], draft)
            operator = env["res.users"].search([("login", "=", calls[:1].operator or "")])
            owner = f"{agents[user].id}:{draft.company_id.id}:{operator.id or 0}"
            is_alone = not any(calls.mapped("approver"))
            names = draft._fields if is_alone and draft.write_uid == user else ()
            lines = [line for line in draft[spec.lines.field] if is_alone]
            own = [line.id for line in lines if line.create_uid == line.write_uid == user]
            authorship.adopt(env, spec, draft.id, owner, names, own)


def _calls(agent: Records, draft: Records) -> Records:
    """The first of them made the draft."""
    about = [("model", "=", draft._name), ("record_ids", "=", str(draft.id)), ("status", "=", "ok")]
    since = [("agent_ref", "=", agent.id), ("time", ">=", draft.create_date.replace(microsecond=0))]
    return draft.env["agent.audit"].search([*since, *about], order="sequence")
