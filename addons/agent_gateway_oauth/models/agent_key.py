"""A connection: the key that a person makes by signing in."""

from odoo import fields, models
from odoo.addons.agent_gateway.api import keys


class Key(models.Model):
    _inherit = "agent.key"

    oauth_client_id = fields.Many2one("agent.oauth.client", "Registration", index="btree_not_null")
    renewed_at = fields.Datetime("Last Renewed", help="A client in use renews every hour.")

    def action_disconnect(self) -> None:
        self.check_access("read")
        if any(key.operator_id != self.env.user or not key.client for key in self):
            keys.check_manager(self.env)
        keys.end(self, "revoked")
