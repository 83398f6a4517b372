"""Who owes what, from the open journal items: credit notes and payments net out there."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from odoo.addons.agent_gateway import api
from odoo.tools import SQL

from .invoice import ITEM, MOVE, SPEC
from .settlement import AMOUNTS

ACCOUNTS = {"receivable": "asset_receivable", "payable": "liability_payable"}
# Each age, with the fewest and most days since the due date.
AGES = {"1_30": (1, 30), "31_60": (31, 60), "61_90": (61, 90), "over_90": (91, 300_000)}
_SIGNED = tuple(f"{name}_signed" for name in SPEC.amounts)
_COVERED = "due is the net debt. Where overdue is more, credits not yet matched cover the rest."


class Ledger:
    """The open items of one kind that are in scope, and belong to entries that are."""

    def __init__(self, call: api.Call, kind: str, partner_ids: Sequence[int] = ()) -> None:
        self.call, self.sign = call, 1 if kind == "receivable" else -1
        moves = call.needs(MOVE, *SPEC.amounts, *_SIGNED, "partner_id", "invoice_date_due", "state")
        self.items = call.needs(
            ITEM, *AMOUNTS, "partner_id", "date_maturity", "date", "currency_id"
        )
        if call.withholds(api.PARTNER, ["credit" if self.sign > 0 else "debit"]):
            raise api.Refusal("policy_denied", "This agent's policy hides contacts' balances.")
        self.domain: api.Domain = [
            ("parent_state", "=", "posted"),
            ("reconciled", "=", False),
            ("account_id.account_type", "=", ACCOUNTS[kind]),
            ("move_id", "in", moves.query()),
            *([("partner_id", "in", list(partner_ids))] if partner_ids else []),
        ]
        moves.state_view()
        self.items.state_view()

    def page(self, *, overdue_only: bool, limit: int | None, offset: int) -> api.Json:
        call, size = self.call, self.call.page_size(limit)
        total, *found = self._sums(overdue_only, size + 1, offset)
        ids = [row[0] for row in found[:size] if row[0]]
        names, foreign = api.record_names(call, api.PARTNER, ids), self._foreign(ids)
        customers = [
            {
                **api.link(call, api.PARTNER, row[0], names),
                **_figures(row),
                **foreign.get(row[0], {}),
            }
            for row in found[:size]
        ]
        call.returned(api.PARTNER, ids)
        if any(row["overdue"] > max(row["due"], 0) for row in customers):
            call.remarks.notes.append(_COVERED)
        return {
            "customers": customers,
            "returned": len(customers),
            "has_more": len(found) > size,
            "total": _figures(total),
            "currency": call.env.company.currency_id.name,
        }

    def _sums(self, overdue_only: bool, limit: int, offset: int) -> list[Any]:
        """The total, then one page of partners, the largest debt first."""
        items, today = self.items, self.call.today
        query = items.query(self.domain)
        amount = SQL("%s * %s", self.sign, items.column("amount_residual", query))
        day = SQL("COALESCE(%s, %s)", *(items.column(n, query) for n in ("date_maturity", "date")))
        days = ([today - timedelta(days) for days in reversed(span)] for span in AGES.values())
        conditions = {
            "due": SQL("TRUE"),
            "overdue": SQL("day < %s", today),
            "credits": SQL("amount < 0"),
            **{
                age: SQL("day BETWEEN %s AND %s", *span)
                for age, span in zip(AGES, days, strict=True)
            },
        }
        sums = SQL(", ").join(
            SQL(
                "COALESCE(sum(amount) FILTER (WHERE %s), 0) AS %s", held, SQL.identifier(f"_{name}")
            )
            for name, held in conditions.items()
        )
        totals = SQL(", ").join(SQL("sum(%s)", SQL.identifier(f"_{name}")) for name in conditions)
        owing = SQL("_due > 0 AND _overdue > 0" if overdue_only else "_due != 0 OR _overdue != 0")
        # Raw query: the items come from Odoo's own query, with their access rules. Odoo cannot sum
        # by several conditions at once.
        return list(
            self.call.env.execute_query(
                SQL(
                    """WITH owing AS (
                           SELECT * FROM (SELECT partner, %s FROM %s AS item (partner, amount, day)
                                           GROUP BY partner) AS sums WHERE %s)
                       SELECT * FROM (
                           SELECT 0 AS partner, %s FROM owing UNION ALL
                           (SELECT * FROM owing ORDER BY _due DESC, partner LIMIT %s OFFSET %s)
                       ) AS found ORDER BY partner IS DISTINCT FROM 0, 2 DESC, partner""",
                    *(sums, query.subselect(items.column("partner_id", query), amount, day), owing),
                    *(totals, limit, offset),
                )
            )
        )

    def _foreign(self, partner_ids: list[int]) -> dict[int, api.Json]:
        """What is open in each currency, for those who have any item in a foreign one."""
        groups = self.items.model._read_group(
            self.items.domain([*self.domain, ("partner_id", "in", partner_ids)]),
            ["partner_id", "currency_id"],
            ["amount_residual_currency:sum"],
        )
        found: dict[int, api.Json] = {}
        for partner, currency, amount in groups:
            found.setdefault(partner.id, {})[currency.name] = round(self.sign * amount, 6)
        own = {self.call.env.company.currency_id.name}
        return {key: {"by_currency": sums} for key, sums in found.items() if sums.keys() != own}


def _figures(row: Sequence[Any]) -> api.Json:
    due, overdue, credit, *aged = (round(amount or 0, 6) for amount in row[1:])
    ageing = {"not_due": round(due - overdue, 6), **dict(zip(AGES, aged, strict=True))}
    return {"due": due, "overdue": overdue, "ageing": ageing, "credits": abs(credit)}
