"""Connect an Agent, for people who sign in."""

from odoo import fields, models
from odoo.addons.agent_gateway.api import Json
from odoo.exceptions import UserError

from .. import settings


class Connect(models.TransientModel):
    _inherit = "agent.connect"

    way = fields.Selection(
        [("key", "With a key that I hand over"), ("sign_in", "People sign in with Odoo")],
        "Connects",
        required=True,
        default="key",
    )
    sign_in_group_ids = fields.Many2many("res.groups", string="Who May Sign In")
    connectors = fields.Char(
        "Connector Address",
        default=lambda self: " ".join(settings.connectors(self.env)),
        help="Where clients reach the bridge. It is the same for all agents.",
    )

    def action_connect(self) -> Json:
        if self.ensure_one().way == "key":
            return dict(super().action_connect())
        if not self.sign_in_group_ids:
            raise UserError(self.env._("Choose the groups whose members may sign in."))
        if settings.words(self.connectors) not in ([], settings.connectors(self.env)):
            self.env["res.config.settings"].create(
                {"agent_connectors": self.connectors}
            ).set_values()
        agent = self._create_agent()
        agent.sign_in_group_ids = self.sign_in_group_ids
        self._add_approvers(agent)
        return dict(self.env["agent.connector"]._open())
