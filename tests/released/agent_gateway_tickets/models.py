"""Tickets, and the policy key ``ticket_queue``: where an agent's tickets go."""

from collections.abc import Iterator

from odoo import api, fields, models
from odoo.addons.agent_gateway.api import Json, Problem, policy_format

QUEUES = ["Billing", "Repairs"]


class Ticket(models.Model):
    _name = "desk.ticket"
    _description = "Ticket"

    name = fields.Char(required=True)
    queue = fields.Char()


class Agent(models.Model):
    _inherit = "agent.agent"

    ticket_queue = fields.Char()

    @api.model
    def _policy_keys(self) -> Json:
        return {**super()._policy_keys(), "ticket_queue": policy_format.TEXT}

    def _policy_document(self) -> Json:
        document = super()._policy_document()
        if self.ticket_queue:
            document["ticket_queue"] = self.ticket_queue
        return document

    @api.model
    def _policy_problems(self, document: Json) -> Iterator[Problem]:
        yield from super()._policy_problems(document)
        if document.get("ticket_queue") == "":
            yield Problem(("ticket_queue",), "Name a queue, or leave this key out.")
        elif "ticket_queue" in document:
            yield from self._resolve(document, ("ticket_queue",), "queue", QUEUES)

    @api.model
    def _policy_values(self, document: Json) -> Json:
        return {**super()._policy_values(document), "ticket_queue": document.get("ticket_queue")}
