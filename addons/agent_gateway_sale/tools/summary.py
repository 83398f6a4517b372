"""Sales totals, from Odoo's own Sales Analysis."""

from collections.abc import Sequence
from typing import Any

from odoo import models
from odoo.addons.agent_gateway.core import schema
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.core.domain import Domain
from odoo.addons.agent_gateway.core.errors import Refusal
from odoo.addons.agent_gateway.declarations.tool import Level, tool
from odoo.addons.agent_gateway.policy.grants import Reads
from odoo.addons.agent_gateway.scope import grouping, rendering
from odoo.addons.agent_gateway.scope.call import Call

from ..scope import filters, reads, replies
from ..scope.reads import LINE, ORDER, PARTNER

REPORT = "sale.report"
_AMOUNTS = ("price_subtotal:sum", "price_total:sum")
_MEASURES = (*_AMOUNTS, "order_reference:count_distinct")
_RELATED = {"salesperson": "user_id", "customer": "partner_id", "product": "product_id"}


class AgentTools(models.AbstractModel):
    _inherit = "agent.tools"

    @tool(
        "odoo_sales_summary",
        level=Level.READ,
        reads={**reads.ORDERS_AND_PRODUCTS, REPORT: Reads(())},
        groups=("agent_gateway.group_agent_read",),
        arguments=schema.arguments(
            optional={
                "group_by": schema.array(schema.choice(*grouping.PERIODS, *_RELATED), max_items=2),
                **filters.ARGUMENTS,
            }
        ),
        result=schema.page(
            "groups",
            "each group_by value, amount_untaxed, amount_total, orders (a count)",
            total={"type": "object", "description": "of all groups, also those beyond this page"},
            currency={"type": "string"},
            **filters.RESULT,
        ),
    )
    def _sales_summary(
        self,
        call: Call,
        group_by: Sequence[str] = (),
        state: str = "sale",
        customer_id: int | None = None,
        date_from: str | None = None,
        date_to: str | None = None,
    ) -> Json:
        """Sales totals in the company's currency. Counts confirmed orders unless state is given."""
        if reads.hides_money(call):
            raise Refusal("policy_denied", "Amounts are masked or denied, so they have no total.")
        wanted = filters.OrderFilter(call, state, customer_id, date_from, date_to)
        keys = {name: _report_key(call, name) for name in group_by}
        report, domain = call.scope(REPORT).model, _report_domain(call, wanted, keys)
        currency, size = call.env.company.currency_id, call.page_size(None)

        [total] = report._read_group(domain, [], _MEASURES)
        rows = [total] if total[-1] else []
        if keys:
            periods = [key for key in keys.values() if ":" in key]
            # Ties go by id: Odoo's own order would be by names, which may be masked.
            order = ", ".join([*periods, "price_subtotal:sum desc", "id:min"])
            rows = report._read_group(
                domain, list(keys.values()), _MEASURES, order=order, limit=size + 1
            )
        shown = rows[:size]
        labels = {
            name: _labels(call, name, [row[n] for row in shown]) for n, name in enumerate(keys)
        }
        groups = [
            {**{name: labels[name][n] for name in keys}, **_figures(currency, row)}
            for n, row in enumerate(shown)
        ]
        call.rows_read += len(groups)
        call.touched(ORDER, [])
        return {
            "groups": groups,
            "returned": len(groups),
            "has_more": len(rows) > size,
            "total": _figures(currency, total),
            "currency": currency.name,
            **wanted.stated(),
        }


def _report_key(call: Call, name: str) -> str:
    if name in grouping.PERIODS:
        return f"date:{name}"
    # A company's group takes in its contacts, unless the policy may hide who they are.
    partners = reads.open_scope(call, PARTNER) if name == "customer" else None
    if partners and partners.shows("parent_id") and not reads.rule_domain(call, PARTNER):
        return "commercial_partner_id"
    return _RELATED[name]


def _report_domain(call: Call, wanted: filters.OrderFilter, keys: dict[str, str]) -> Domain:
    """The report's rows for the lines in scope of the orders in scope. A row has its line's id."""
    orders, lines = call.scope(ORDER), call.scope(LINE)
    sources = {_RELATED.get(name, "date_order") for name in keys}
    order_ids = orders.model._search(orders.domain(wanted.domain(), sources - {"product_id"}))
    line_ids = lines.model._search(
        lines.domain([("order_id", "in", order_ids)], sources & {"product_id"})
    )
    used = [spec.split(":")[0] for spec in (*keys.values(), *_AMOUNTS)]
    # The filter is repeated, since PostgreSQL applies `id` only after it has built every row.
    return call.scope(REPORT).domain([*wanted.domain("date"), ("id", "in", line_ids)], used)


def _labels(call: Call, name: str, values: list[Any]) -> list[Any]:
    if name in grouping.PERIODS:
        return [grouping.period(value, name) for value in values]
    ids = {record.id for record in values if record}
    if name == "product":
        names = replies.product_names(call, ids)
    else:
        names = rendering.record_names(call, PARTNER if name == "customer" else "res.users", ids)
    return [{"id": r.id, "name": names.get(r.id)} if r else None for r in values]


def _figures(currency: Any, row: Sequence[Any]) -> Json:
    untaxed, total = (round(currency.round(n or 0), currency.decimal_places) for n in row[-3:-1])
    return {"amount_untaxed": untaxed, "amount_total": total, "orders": row[-1]}
