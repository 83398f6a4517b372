"""Finding customers and contacts."""

from odoo import models

from ..core import schema
from ..core.canonical import Json
from ..declarations.tool import Level, tool
from ..policy.grants import Reads
from ..scope.call import Call

PARTNER_MASKS = {"email": "email", "phone": "last4", "vat": "last4"}
PARTNER_NAMES = Reads(("name",), PARTNER_MASKS)
"""For a tool that only names partners."""
_FIELDS = ("name", "is_company", "parent_id", "function", "ref", "city", "country_id")
_SEARCHED = ("name", "ref", *PARTNER_MASKS)


class AgentTools(models.AbstractModel):
    _inherit = "agent.tools"

    @tool(
        "odoo_search_partner",
        level=Level.READ,
        reads={"res.partner": Reads((*_FIELDS, *PARTNER_MASKS), PARTNER_MASKS)},
        groups=("agent_gateway.group_agent_read",),
        arguments=schema.arguments(
            optional={"query": schema.text("Part of a name or reference."), **schema.PAGING}
        ),
        result=schema.page("partners", f"id, {', '.join((*_FIELDS, *PARTNER_MASKS))}"),
    )
    def _search_partner(
        self, call: Call, query: str | None = None, limit: int | None = None, offset: int = 0
    ) -> Json:
        """Find customers and contacts. Masked values (***) cannot be searched."""
        scope = call.scope("res.partner")
        return scope.page(
            "partners",
            scope.matching(query, _SEARCHED),
            fields=(*_FIELDS, *PARTNER_MASKS),
            order="name, id" if query and scope.shows("name") else "id",
            limit=limit,
            offset=offset,
        )
