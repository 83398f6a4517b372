from typing import Any

from odoo import models


class ApiKeys(models.Model):
    _inherit = "res.users.apikeys"

    def _check_credentials(self, *, scope: str, key: str) -> Any:
        """The bearer routes look a key up here, without asking the user."""
        user_id = super()._check_credentials(scope=scope, key=key)
        # sudo: only to learn whether this user belongs to an agent.
        agents = self.env["agent.agent"].sudo().with_context(active_test=False)
        return None if user_id and agents.search_count([("user_id", "=", user_id)]) else user_id
