from typing import Any

from odoo import models
from odoo.exceptions import AccessDenied

from ..admin import revisions


class Users(models.Model):
    _inherit = "res.users"

    def unlink(self) -> Any:
        self.check_access("unlink")
        revisions.approvers_leave(self.env["agent.agent"], self)
        return super().unlink()

    def _check_credentials(self, credential: Any, env: Any) -> Any:
        """An agent's user cannot sign in, even if someone gives it a password or an API key."""
        # sudo: only to learn whether this user belongs to an agent.
        agents = self.env["agent.agent"].sudo().with_context(active_test=False)
        if agents.search_count([("user_id", "in", [self.env.uid, *self.ids])], limit=1):
            raise AccessDenied()
        return super()._check_credentials(credential, env)
