"""Reading any model that the policy names."""

from typing import Any

from odoo import models

from ..core import domain as grammar
from ..core import schema
from ..core.canonical import Json
from ..declarations.tool import Level, tool
from ..scope import filters, grouping
from ..scope.call import Call

MODEL = schema.text("Technical name, from erp_describe.")
DOMAIN = schema.json_text(
    'Odoo domain as JSON, as in ["|",["state","=","sale"],["amount_total",">",100]].'
    f" Up to {grammar.MAX_CONDITIONS} conditions on unmasked fields. No dotted paths;"
    " relations take ids."
)


class Records(models.AbstractModel):
    _name = "agent.pack.records"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Records"

    @tool(
        "erp_search_read",
        level=Level.READ,
        needs=("read",),
        arguments=schema.arguments(
            {"model": MODEL},
            {
                "domain": DOMAIN,
                "fields": schema.array(schema.text(), "Default: all readable.", max_items=200),
                "order": schema.text("As in 'date_order desc'. Default: id."),
                **schema.PAGING,
            },
        ),
        result=schema.page("records", "id and the fields asked for", count={"type": "integer"}),
    )
    def _search_records(
        self,
        call: Call,
        model: str,
        domain: Any = None,
        fields: list[str] | None = None,
        order: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Json:
        """Search a model and read fields of the matching records."""
        scope = call.rule_scope(model)
        page = scope.page(
            "records",
            filters.agent_domain(scope, [] if domain is None else domain),
            fields=[scope.field(name).name for name in fields] if fields else None,
            order=filters.agent_order(scope, order),
            limit=limit,
            offset=offset,
        )
        return {**page, "count": page["returned"]}

    @tool(
        "erp_aggregate",
        level=Level.READ,
        needs=("read",),
        arguments=schema.arguments(
            {"model": MODEL},
            {
                "domain": DOMAIN,
                "group_by": schema.array(
                    schema.text(), "field, or date_field:day|week|month|quarter|year", max_items=3
                ),
                "measures": schema.array(schema.text(), "field:sum|avg|min|max", max_items=10),
            },
        ),
        result=schema.page("groups", "each group's keys, count, measures and currency"),
    )
    def _aggregate_records(
        self,
        call: Call,
        model: str,
        domain: Any = None,
        group_by: list[str] | None = None,
        measures: list[str] | None = None,
    ) -> Json:
        """Count records and total their numbers, by group. Currencies are kept apart."""
        scope = call.rule_scope(model)
        checked = filters.agent_domain(scope, [] if domain is None else domain)
        return grouping.aggregate(scope, checked, group_by or [], measures or [])
