"""Reading any model that the policy names."""

from typing import Any

from odoo import models

from ..kernel.core import schema
from ..kernel.core.canonical import Json
from ..kernel.declarations.tool import Level, tool
from ..kernel.scope import filters, grouping
from ..kernel.scope.call import Call, record_url

MAX_TOTAL = 10_000
MODEL = schema.text("From erp_describe.")
DOMAIN = schema.json_text(
    'Odoo domain as JSON, as in ["|",["state","=","sale"],["amount_total",">",100]].'
    ' Unmasked fields, and paths of up to 3 ("partner_id.state_id.name"). Relations take ids;'
    " child_of takes in a company's contacts."
)


class Records(models.AbstractModel):
    _name = "agent.pack.records"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Records"

    def _summaries(self) -> dict[str, str]:
        return {
            **super()._summaries(),
            "erp_search_read": self.env._("List records of the models that have a rule."),
            "erp_aggregate": self.env._("Count and total records of the models that have a rule."),
        }

    @tool(
        "erp_search_read",
        title="Read records",
        level=Level.READ,
        needs=("read",),
        arguments=schema.arguments(
            {"model": MODEL},
            {
                "domain": DOMAIN,
                "fields": schema.array(
                    schema.text(), "Default: all readable. url gives a link.", max_items=200
                ),
                "order": schema.text("As in 'date_order desc'. Default: id."),
                **schema.PAGING,
            },
        ),
        result=schema.page(
            "records",
            "id and the fields asked for",
            count={"type": "integer", "description": "of this page"},
            total={"type": "integer", "description": f"of all matches, exact up to {MAX_TOTAL}"},
        ),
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
        scope, checked = filters.agent_filter(call.search_scope(model), domain)
        linked = "url" in (fields or ()) and "url" not in scope.readable
        names = [scope.field(n).name for n in fields or () if not (linked and n == "url")]
        page = scope.page(
            "records",
            checked,
            fields=names if fields else None,
            order=filters.agent_order(scope, order),
            limit=limit,
            offset=offset,
        )
        for row in page["records"] if linked else ():
            row["url"] = record_url(scope.model.browse(row["id"]))
        total = offset + page["returned"]
        if page["has_more"] or (offset and not page["returned"]):
            total = scope.count(checked, MAX_TOTAL + 1)
        if not total:
            filters.note_archived(scope)
        if total > MAX_TOTAL:
            total = MAX_TOTAL
            call.remarks.notes.append(
                f"There are more than {total}. erp_aggregate counts them all."
            )
        return {**page, "count": page["returned"], "total": total}

    @tool(
        "erp_aggregate",
        title="Total records",
        level=Level.READ,
        needs=("read",),
        arguments=schema.arguments(
            {"model": MODEL},
            {
                "domain": DOMAIN,
                "group_by": schema.array(
                    schema.text(), "field, or date_field:day|week|month|quarter|year", max_items=3
                ),
                "measures": schema.array(
                    schema.text(), "field:sum|avg|min|max; dates take min|max", max_items=10
                ),
                "order": schema.text("A measure, key or count, as in 'amount_total:sum desc'."),
                "having": schema.json_text('As in [["amount_total:sum",">",100],["count",">",1]].'),
                **schema.PAGING,
            },
        ),
        result=schema.page(
            "groups",
            "each group's keys, count and measures, and its currency, unit or type",
            total={"type": "integer", "description": "the number of groups"},
            overall={"type": "array", "description": "count and measures of all groups together"},
        ),
    )
    def _aggregate_records(
        self,
        call: Call,
        model: str,
        domain: Any = None,
        group_by: list[str] | None = None,
        measures: list[str] | None = None,
        order: str | None = None,
        having: Any = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Json:
        """Count and total by group. Currencies, units and credit notes get groups of their own."""
        scope, checked = filters.agent_filter(call.search_scope(model), domain)
        totals = grouping.Totals(scope, group_by or [], measures or [])
        reply = totals.page(checked, having, order, limit, offset)
        if not any(group["count"] for group in reply["groups"]):
            filters.note_archived(scope)
        return reply
