"""A draft ships from a warehouse that the agent's policy permits."""

from odoo import models
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.core.errors import Refusal
from odoo.addons.agent_gateway.scope.call import Call

from ..tools.stock import permitted_warehouses


class Drafting(models.AbstractModel):
    _inherit = "agent.drafting"

    def _order_fields(self) -> tuple[str, ...]:
        return (*super()._order_fields(), "warehouse_id")

    def _order_values(self, call: Call, request: Json) -> Json:
        """The warehouse that the form would choose if it is permitted, else the first that is."""
        values = super()._order_values(call, request)
        if "warehouses" in call.policy.document:
            permitted = permitted_warehouses(call)
            if not permitted:
                message = "This agent's policy permits no warehouse of this company."
                raise Refusal("policy_denied", message)
            if call.env["sale.order"].new(values).warehouse_id not in permitted:
                values["warehouse_id"] = permitted[0].id
        return values
