from typing import Any

from odoo import models
from odoo.exceptions import AccessDenied

from ..admin import revisions
from ..kernel import compat
from ..kernel.approval import asking

# Odoo 18's form sends each group as a field of its own.
_RIGHTS = ("active", "company_ids", compat.USER_GROUPS, "in_group_", "sel_groups_")


class Users(models.Model):
    _inherit = "res.users"

    def write(self, vals: dict[str, Any]) -> Any:
        result = super().write(vals)
        if self.pool.ready and any(name.startswith(_RIGHTS) for name in vals):
            asking.ask_again(self.env["agent.proposal"], asking.concerning(self))
        return result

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
