from typing import Any

from odoo import fields, models
from odoo.exceptions import AccessDenied
from odoo.tools import ormcache

from ..admin import revisions
from ..kernel import compat
from ..kernel.approval import asking
from ..kernel.scope import borrowing

# Odoo 18's form sends each group as a field of its own.
_RIGHTS = ("active", "company_ids", compat.USER_GROUPS, "in_group_", "sel_groups_")


class Users(models.Model):
    _inherit = "res.users"

    is_agent = fields.Boolean(
        "Is an Agent",
        compute="_compute_is_agent",
        search="_search_is_agent",
        help="Use it under Apply On, after Last Updated by, to exempt agents from an automation.",
    )

    def _agent_user_ids(self) -> list[int]:
        # sudo: only to learn which users belong to agents.
        agents = self.env["agent.agent"].sudo().with_context(active_test=False)
        return list(agents.search_fetch([], ["user_id"]).user_id.ids)

    def _compute_is_agent(self) -> None:
        ids = self._agent_user_ids()
        for user in self:
            user.is_agent = user.id in ids

    def _search_is_agent(self, operator: str, value: Any) -> list[Any]:
        wanted = (operator in ("=", "in")) == (value is not False and value != [False])
        return [("id", "in" if wanted else "not in", self._agent_user_ids())]

    def _has_group(self, group_ext_id: str) -> bool:
        """During a change, Odoo's code finds the operator's groups, or else any employee's."""
        loan = borrowing.current()
        if not (loan and loan.is_for_writing and self.id == loan.user_id):
            return super()._has_group(group_ext_id)
        if super()._has_group(group_ext_id):
            return True
        if loan.operator_id:
            return bool(self.browse(loan.operator_id)._has_group(group_ext_id))
        return self.env["ir.model.data"]._xmlid_to_res_id(group_ext_id) in self._employee_groups()

    @ormcache()
    def _employee_groups(self) -> frozenset[int]:
        """They hold the features that are switched on in the settings."""
        employees = self.env.ref("base.group_user").sudo()  # sudo: only ids are used.
        return frozenset((employees | compat.implied_by(employees)).ids)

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
