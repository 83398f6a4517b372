"""One line of an agent's recent refusals, with its button."""

from odoo import api, fields, models

from ..admin import refusals
from ..kernel.core.canonical import Json
from ..kernel.core.errors import Wanted


class RecentRefusal(models.TransientModel):
    _name = "agent.refusal"
    _description = "Recent Refusal of an Agent"

    agent_id = fields.Many2one("agent.agent", required=True, ondelete="cascade")
    last = fields.Datetime()
    times = fields.Integer(aggregator=None)
    words = fields.Text("What Happened")
    wanted = fields.Char(help="The grant that would allow it: its kind, model and name.")
    is_allowed = fields.Boolean("Allowed")

    @api.model
    def _open(self, agent_id: int) -> Json:
        agent = self.env["agent.agent"].browse(agent_id)._everywhere()
        agent.check_access("read")
        lines = self.create(
            [
                {
                    **one._asdict(),
                    "agent_id": agent.id,
                    "wanted": one.wanted and " ".join(one.wanted),
                }
                for one in refusals.recent(agent)
            ]
        )
        return {
            "type": "ir.actions.act_window",
            "name": self.env._("Recent Refusals"),
            "res_model": self._name,
            "views": [(False, "list"), (False, "kanban")],
            "mobile_view_mode": "kanban",
            "domain": [("id", "in", lines.ids)],
            "help": self.env._("No call was refused in the last %s days.", refusals.DAYS),
        }

    def action_allow(self) -> None:
        for line in self.filtered("wanted"):
            refusals.allow(line.agent_id, Wanted(*line.wanted.split(" ")))
            line.write({"wanted": False, "is_allowed": True})
