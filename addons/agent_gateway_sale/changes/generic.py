"""What changes for ``erp_propose_write`` and ``erp_propose_create`` where they reach orders."""

from odoo import models
from odoo.addons.agent_gateway.changes.operation import Change
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.orm.types import Records
from odoo.addons.agent_gateway.scope.call import Call
from odoo.addons.agent_gateway.scope.scope import Scope

from ..scope.reads import LINE, ORDER

# These decide the prices of lines added later, or the rate at which the limit is converted.
_PRICING = frozenset({"pricelist_id", "currency_id", "fiscal_position_id", "date_order"})


class Operation(models.AbstractModel):
    _inherit = "agent.operation"

    def _needs_person(self, call: Call, change: Change) -> bool:
        """Even where approval is off, or these tools would be a way round the limits."""
        pricing = change.model == ORDER and _PRICING.intersection(change.payload.get("values", ()))
        return change.model == LINE or bool(pricing) or super()._needs_person(call, change)


class Create(models.AbstractModel):
    _inherit = "agent.operation.create"

    def _create_checked(self, scope: Scope, sent: Json) -> Records:
        if scope.view.model == ORDER:
            defaults = {"agent_name": scope.call.caller.agent, **scope.model._agent_defaults()}
            scope.model = scope.model.with_context(
                **{f"default_{name}": value for name, value in defaults.items()}
            )
        return super()._create_checked(scope, sent)
