"""A new name for a ticket, which needs a person."""

from odoo import models
from odoo.addons.agent_gateway.api import Call, Json, Records
from odoo.addons.agent_gateway.changes.operation import Change


class Rename(models.AbstractModel):
    _name = "agent.operation.rename"
    _inherit = ["agent.operation"]
    _description = "Agent Operation: Rename a Ticket"

    def _title(self, change: Change) -> str:
        return "Rename a ticket"

    def _plan(self, call: Call, change: Change) -> Json:
        scope = call.scope(change.model)
        ticket = scope.get([change.payload["id"]])
        scope.check("write", ticket)
        name = {"from": ticket.name, "to": change.payload["name"]}
        return {"diff": [{"id": ticket.id, "changes": {"name": name}}]}

    def _lock(self, call: Call, change: Change) -> None:
        self.env.cr.execute(
            "SELECT FROM desk_ticket WHERE id = %s FOR UPDATE", [change.payload["id"]]
        )

    def _perform(self, call: Call, change: Change) -> Records:
        ticket = call.scope(change.model).get([change.payload["id"]])
        ticket.name = change.payload["name"]
        return ticket

    def _show(self, call: Call, change: Change) -> Json:
        return {"diff": change.plan["diff"]}

    def _check_approver(self, change: Change) -> None:
        self.env[change.model].browse(change.payload["id"]).check_access("write")
