"""The Agents app is for approvers and auditors, and for those on whose behalf an agent acts."""

from odoo import models

from ..kernel.orm.types import Records


class Menu(models.Model):
    _inherit = "ir.ui.menu"

    def _filter_visible_menus(self) -> Records:
        visible, user = super()._filter_visible_menus(), self.env.user
        root = self.env["ir.model.data"]._xmlid_to_res_id("agent_gateway.menu_root")
        groups = ("agent_gateway.group_approver", "agent_gateway.group_auditor")
        if root not in visible.ids or any(map(user._has_group, groups)):
            return visible
        keys = self.env["agent.key"]._gateway_sudo()
        is_operator = keys.search_count([("operator_id", "=", user.id)], limit=1)
        return visible if is_operator else visible - self.browse(root)
