from odoo import models
from odoo.addons.agent_gateway.core import schema
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.declarations.tool import Level, tool
from odoo.addons.agent_gateway.policy.grants import Reads
from odoo.addons.agent_gateway.scope.call import Call
from odoo.addons.agent_gateway.tools.partners import PARTNER_NAMES

FIELDS = ("name", "partner_id", "user_id", "probability", "email_from")


class AgentTools(models.AbstractModel):
    _inherit = "agent.tools"

    @tool(
        "crm_search_opportunity",
        level=Level.READ,
        reads={"crm.lead": Reads(FIELDS, {"email_from": "email"}), "res.partner": PARTNER_NAMES},
        arguments=schema.arguments(optional={"query": schema.text(), **schema.PAGING}),
        result=schema.page("opportunities", f"id, {', '.join(FIELDS)}"),
    )
    def _search_opportunity(
        self, call: Call, query: str | None = None, limit: int | None = None, offset: int = 0
    ) -> Json:
        """Find opportunities by name, newest first."""
        scope = call.scope("crm.lead")
        domain = [("type", "=", "opportunity"), *scope.matching(query, ["name"])]
        return scope.page(
            "opportunities", domain, fields=FIELDS, order="id desc", limit=limit, offset=offset
        )
