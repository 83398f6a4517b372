"""One tool that writes at once, and one that files a proposal."""

from typing import Any

from odoo import models
from odoo.addons.agent_gateway.api import Call, Json, Level, Reads, Refusal, schema, tool

TICKET = "desk.ticket"
FIELDS = ("name", "queue")
NAMING = {"name": schema.text(), "idempotency_key": schema.IDEMPOTENCY_KEY}
WRITING: dict[str, Any] = {
    "level": Level.DRAFT,
    "reads": {TICKET: Reads(FIELDS)},
    "groups": ("agent_gateway_tickets.group_agent",),
}


class Tickets(models.AbstractModel):
    _name = "agent.pack.tickets"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Tickets"

    @tool(
        "desk_open_ticket",
        arguments=schema.arguments(NAMING),
        result=schema.result(ticket={"type": "object"}),
        show="_show_ticket",
        creates=(TICKET,),
        **WRITING,
    )
    def _open_ticket(self, call: Call, name: str) -> Json:
        """Open a ticket in your queue."""
        if not (queue := call.policy.document.get("ticket_queue")):
            raise Refusal("policy_denied", "This agent has no queue. Ask an administrator for one.")
        scope = call.scope(TICKET)
        scope.check("create")
        with call.writing(1):
            ticket = scope.model.create({"name": name, "queue": queue})
        return {"ticket_id": ticket.id}

    def _show_ticket(self, call: Call, ticket_id: int) -> Json:
        scope = call.scope(TICKET)
        [row] = scope.read(scope.get([ticket_id]), FIELDS)
        call.touched(TICKET, [ticket_id])
        return {"ticket": row}

    @tool(
        "desk_rename_ticket",
        arguments=schema.arguments({"ticket_id": schema.record_id(), **NAMING}),
        result=schema.result(proposal_id={"type": "integer"}),
        show="_show_renaming",
        **WRITING,
    )
    def _rename_ticket(self, call: Call, ticket_id: int, name: str) -> Json:
        """Propose another name for a ticket."""
        payload = {"id": ticket_id, "name": name}
        proposal = self.env["agent.proposal"]._propose(call, "rename", TICKET, payload)
        return {"proposal_id": proposal.id}

    def _show_renaming(self, call: Call, proposal_id: int) -> Json:
        return {"proposal_id": proposal_id}
