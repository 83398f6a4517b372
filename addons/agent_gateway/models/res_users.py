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


class ApiKeys(models.Model):
    _inherit = "res.users.apikeys"

    def _check_credentials(self, *, scope: str, key: str) -> Any:
        """The bearer routes look a key up here, without asking the user."""
        user_id = super()._check_credentials(scope=scope, key=key)
        # sudo: as above.
        agents = self.env["agent.agent"].sudo().with_context(active_test=False)
        return None if user_id and agents.search_count([("user_id", "=", user_id)]) else user_id
