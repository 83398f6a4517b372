"""Pricing and drafting quotations."""

from typing import Any

from odoo import models
from odoo.addons.agent_gateway.core import schema
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.declarations.tool import Level, tool
from odoo.addons.agent_gateway.policy.grants import Reads
from odoo.addons.agent_gateway.scope.call import Call, record_url

from ..changes.drafting import MAX_LINES
from ..compat import SALESPERSON_DEFAULTS
from ..scope import reads, replies
from .orders import ORDER_RESULT

_LINE = {
    "product_id": schema.record_id(),
    "quantity": schema.number(minimum=0, maximum=1_000_000_000),
}
_LINE_OPTIONS = {
    "discount": schema.number("Percent.", minimum=0, maximum=100),
    "note": schema.text("Printed on the line.", max_length=1000),
}
_REQUEST = {
    "customer_id": schema.record_id(),
    "lines": schema.array(schema.arguments(_LINE, _LINE_OPTIONS), max_items=MAX_LINES),
}
_KEY = {"idempotency_key": schema.IDEMPOTENCY_KEY}
_WARNINGS = {"type": "array", "description": "code and message; pass them on to the user"}
_DRAFT = schema.result(
    order=ORDER_RESULT,
    proposal={"type": "object", "description": "in place of order, beyond a limit"},
    replayed={"type": "boolean"},
    warnings=_WARNINGS,
)
_DRAFTING: dict[str, Any] = {
    "level": Level.DRAFT,
    "reads": {
        **reads.ORDERS_AND_PRODUCTS,
        **dict.fromkeys(SALESPERSON_DEFAULTS.values(), Reads(())),
    },
    "groups": ("agent_gateway.group_agent_read", "agent_gateway.group_agent_draft"),
    "show": "_show_draft",
    "result": _DRAFT,
}


class AgentTools(models.AbstractModel):
    _inherit = "agent.tools"

    @tool(
        "odoo_preview_sale_order",
        level=Level.READ,
        reads=reads.ORDERS_AND_PRODUCTS,
        groups=("agent_gateway.group_agent_read",),
        arguments=schema.arguments(_REQUEST),
        result=schema.result(
            order=ORDER_RESULT,
            beyond_limits={"type": "array", "description": "why a draft would need approval"},
            warnings=_WARNINGS,
        ),
    )
    def _preview_sale_order(self, call: Call, **request: Any) -> Json:
        """Price a quotation for a customer. Stores nothing."""
        drafting = self.env["agent.drafting"]
        drafting._check_request(call, request)
        priced = drafting._priced(call, request)
        values = {**drafting._plain(priced, priced.order_line), "name": None}
        call.touched(reads.ORDER, [])
        call.rows_read += len(request["lines"])
        return {
            "order": replies.order(call, values),
            "beyond_limits": drafting._beyond_limits(call, request, lambda: values),
            "warnings": self._order_warnings(call, values),
        }

    @tool(
        "odoo_create_sale_order_draft",
        arguments=schema.arguments(
            {**_REQUEST, **_KEY},
            {
                "client_order_ref": schema.text("The customer's reference."),
                "note": schema.text("Internal, for the salesperson.", max_length=2000),
            },
        ),
        **_DRAFTING,
    )
    def _create_sale_order_draft(self, call: Call, **request: Any) -> Json:
        """Draft a quotation; Odoo sets prices and taxes. Beyond your discount or amount limit
        you get a proposal for a person to approve instead."""
        return self._draft_or_propose(call, request)

    @tool(
        "odoo_add_order_line",
        arguments=schema.arguments(
            {"order_id": schema.record_id(), **_LINE, **_KEY}, _LINE_OPTIONS
        ),
        **_DRAFTING,
    )
    def _add_order_line(self, call: Call, order_id: int, **line: Any) -> Json:
        """Add a line to a draft that you created. The same limits apply to the whole order."""
        return self._draft_or_propose(call, {"order_id": order_id, "lines": [line]})

    def _draft_or_propose(self, call: Call, request: Json) -> Json:
        drafting = self.env["agent.drafting"]
        drafting._lock(call, request)
        drafting._check_request(call, request, writing=True)
        if drafting._beyond_limits(call, request, lambda: drafting._foreseen(call, request)):
            proposal = self.env["agent.proposal"]._propose(call, "quotation", reads.ORDER, request)
            return {"proposal_id": proposal.id}
        with call.writing(1):
            order, _lines = drafting._store(call, request)
            drafting._check_within_limits(call, order)
            drafting._announce(order, request)
        return {"order_id": order.id}

    def _show_draft(
        self, call: Call, order_id: int | None = None, proposal_id: int | None = None
    ) -> Json:
        if order_id:
            names = self.env["agent.drafting"]._order_fields()
            values = replies.stored_order(call, order_id, names, reads.LINE_KEYS)
            url = record_url(call.scope(reads.ORDER).model.browse(order_id))
            order = {**replies.order(call, values), "url": url}
            return {"order": order, "warnings": self._order_warnings(call, values)}
        proposal = self._show_proposal(call, proposal_id)
        return {"proposal": proposal, "warnings": proposal.pop("warnings", [])}
