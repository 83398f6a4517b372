"""Puts "Agent Audit" in the action menu of every record that an agent could reach."""

from typing import Any

from odoo import api, models

from ..kernel.policy import patterns

_AUDITOR = "agent_gateway.group_auditor"


class Actions(models.Model):
    _inherit = "ir.actions.actions"

    @api.model
    def get_bindings(self, model_name: str) -> Any:
        """The action is bound to contacts. Other models borrow that binding, with its groups."""
        bindings = super().get_bindings(model_name)
        model = self.env.get(model_name)
        if model is None or model._transient or patterns.matches(model_name, patterns.MODELS):
            return bindings
        if model_name == "res.partner" or not self.env.user._has_group(_AUDITOR):
            return bindings
        ours = self.env["ir.model.data"]._xmlid_to_res_id("agent_gateway.action_record_audit")
        lent = [a for a in super().get_bindings("res.partner").get("action", ()) if a["id"] == ours]
        return {**bindings, "action": [*bindings.get("action", ()), *lent]}
