"""The way from a person's preferences to their connections."""

from typing import Any

from odoo import models


class Users(models.Model):
    _inherit = "res.users"

    def action_agent_connections(self) -> Any:
        actions = self.env["ir.actions.act_window"]
        return actions._for_xml_id("agent_gateway_oauth.action_my_connections")
