from odoo import models
from odoo.addons.agent_gateway import api

FIELDS = ("name", "partner_id", "user_id", "probability", "email_from")


class Example(models.AbstractModel):
    _name = "agent.pack.example"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Example"

    @api.tool(
        "crm_search_opportunity",
        level=api.Level.READ,
        reads={
            "crm.lead": api.Reads(FIELDS, {"email_from": "email"}),
            "res.partner": api.PARTNER_NAMES,
        },
        arguments=api.schema.arguments(optional={"query": api.schema.text(), **api.schema.PAGING}),
        result=api.schema.page("opportunities", f"id, {', '.join(FIELDS)}"),
    )
    def _search_opportunity(
        self, call: api.Call, query: str | None = None, limit: int | None = None, offset: int = 0
    ) -> api.Json:
        """Find opportunities by name, newest first."""
        scope = call.scope("crm.lead")
        domain = [("type", "=", "opportunity"), *scope.matching(query, ["name"])]
        return scope.page(
            "opportunities", domain, fields=FIELDS, order="id desc", limit=limit, offset=offset
        )
