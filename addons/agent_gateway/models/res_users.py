from typing import Any

from odoo import models
from odoo.exceptions import AccessDenied


class Users(models.Model):
    _inherit = "res.users"

    def _check_credentials(self, credential: Any, env: Any) -> Any:
        """An agent's user cannot sign in, even if someone gives it a password or an API key."""
        # sudo: only to learn whether this user belongs to an agent.
        agents = self.env["agent.agent"].sudo().with_context(active_test=False)
        if agents.search_count([("user_id", "in", [self.env.uid, *self.ids])], limit=1):
            raise AccessDenied()
        return super()._check_credentials(credential, env)
