from typing import Any

from odoo import api, models

from ..kernel import compat
from ..kernel.approval import asking

_FILED = {"approvals": ("approver",), "gateway": ("auditor", "admin")}


class Groups(models.Model):
    _inherit = "res.groups"

    def write(self, vals: dict[str, Any]) -> Any:
        result = super().write(vals)
        if self.pool.ready and not vals.keys().isdisjoint(("users", "user_ids")):
            asking.ask_again(self.env["agent.proposal"], [])
        return result

    @api.model
    def _file_agent_gateway_groups(self) -> None:
        """XML cannot do this for both versions of Odoo."""
        for category, names in _FILED.items():
            compat.file_groups_under(
                self.union(*(self.env.ref(f"agent_gateway.group_{name}") for name in names)),
                self.env.ref(f"agent_gateway.category_{category}"),
                f"agent_gateway.privilege_{category}",
            )
