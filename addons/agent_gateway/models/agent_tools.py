"""The pack that addons share when they name none of their own."""

from odoo import models

from ..kernel.approval import filing
from ..kernel.core.canonical import Json
from ..kernel.scope.call import Call


class Tools(models.AbstractModel):
    """Its tools see the fields and default masks that all of the agent's tools declare."""

    _name = "agent.tools"
    _inherit = ["agent.pack"]
    _description = "Agent Tools"

    def _show_proposal(self, call: Call, proposal_id: int) -> Json:
        return filing.show(self.env["agent.proposal"], call, proposal_id)
