"""The database's own automations run inside the trace, which learns what each of them did."""

from typing import Any

from odoo import models

from ..kernel import compat
from ..kernel.executor import outgoing
from ..kernel.executor.trace import current


class ServerAction(models.Model):
    _inherit = "ir.actions.server"

    def run(self) -> Any:
        if not (trace := current()):
            return super().run()
        result = False
        for action in self:
            outgoing.note_later_work(trace)  # What is waiting so far is not this one's doing.
            # sudo: an automation's name is configuration, and is shown to people only.
            with trace.running(action.sudo()):
                result = super(ServerAction, action).run()
                outgoing.note_later_work(trace)
        return result

    def _agent_offer_to(self, group: str) -> None:
        """A data file cannot name the field, which differs between Odoo's versions."""
        self[compat.USER_GROUPS] = self.env.ref(group)
