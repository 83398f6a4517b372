"""The database's own automations: named by a rehearsal, and left out of a real run's trace."""

from typing import Any

from odoo import models

from ..kernel import compat
from ..kernel.executor.trace import current, recording


class ServerAction(models.Model):
    _inherit = "ir.actions.server"

    def run(self) -> Any:
        if not (trace := current()):
            return super().run()
        if trace.rehearsal:
            # sudo: an automation's name is configuration, and is shown to the approver only.
            for action in self.sudo():
                rule = getattr(action, "base_automation_id", None)
                trace.automations[f"{rule.name}: {action.name}" if rule else action.name] = None
            return False
        trace.env.flush_all()  # What is pending so far is the agent's doing.
        with recording(None):
            result = super().run()
            trace.env.flush_all()
        return result

    def _agent_offer_to(self, group: str) -> None:
        """A data file cannot name the field, which differs between Odoo's versions."""
        self[compat.USER_GROUPS] = self.env.ref(group)
