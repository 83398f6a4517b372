"""A person's connections: the way to them, and what ends them all."""

from typing import Any

from odoo import models
from odoo.addons.agent_gateway.api import Json

from .. import tokens


class Users(models.Model):
    _inherit = "res.users"

    def action_agent_connections(self) -> Any:
        actions = self.env["ir.actions.act_window"]
        return actions._for_xml_id("agent_gateway_oauth.action_my_connections")

    def _set_password(self) -> None:
        """Every change and reset passes here. The new hash that a login may store does not."""
        super()._set_password()
        tokens.end_all(self, "revoked, as its person's password changed")

    def _action_revoke_all_devices(self) -> Any:
        # Odoo lets anyone call this on any user, and leaves the rest to its rules on devices.
        allowed = self.filtered(lambda user: user.id == self.env.uid or user.has_access("write"))
        tokens.end_all(allowed, "revoked, as its person logged out of all devices")
        return super()._action_revoke_all_devices()

    def write(self, vals: Json) -> Any:
        """Restoring counts too, for people whom an earlier release archived with a connection."""
        if "active" not in vals:
            return super().write(vals)
        # sudo: only to compare. The write below checks the right.
        moved = self.sudo().filtered(lambda user: user.active != bool(vals["active"]))
        result = super().write(vals)
        tokens.end_all(moved, "revoked, as its person was archived")
        return result
