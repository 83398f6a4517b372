"""Who owes what, from the open journal items: credit notes and payments net out there."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from odoo.addons.agent_gateway import api

from .invoice import ITEM, MOVE, SPEC
from .settlement import AMOUNTS

ACCOUNTS = {"receivable": "asset_receivable", "payable": "liability_payable"}
# Each age, with the most days since the due date. The oldest has no end.
AGES = {"not_due": 0, "1_30": 30, "31_60": 60, "61_90": 90, "over_90": None}
_SIGNED = tuple(f"{name}_signed" for name in SPEC.amounts)
_NETTED = (
    "due, overdue and ageing are net: credits not yet matched are taken off already, from the"
    " oldest debts first. Do not take them off again, and chase only what is overdue."
)


@dataclass
class Balance:
    """One partner's open items."""

    debts: dict[str, float] = field(default_factory=dict)
    """By age."""
    credits: float = 0

    def figures(self) -> dict[str, float]:
        """Credits pay the oldest debts, as they would if someone matched them."""
        left, aged = self.credits, {}
        for age in reversed(AGES):
            debt = self.debts.get(age, 0)
            paid = left if age == "not_due" else min(debt, left)
            aged[age], left = round(debt - paid, 6), left - paid
        due = round(sum(aged.values()), 6)
        return {
            **aged,
            "due": due,
            "overdue": round(due - aged["not_due"], 6),
            "credits": self.credits,
        }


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
        self.is_of_one = bool(partner_ids)
        self.open: api.Domain = [
            ("parent_state", "=", "posted"),
            ("reconciled", "=", False),
            ("account_id.account_type", "=", ACCOUNTS[kind]),
            *([("partner_id", "in", list(partner_ids))] if partner_ids else []),
        ]
        self.domain = [*self.open, ("move_id", "in", moves.query())]
        self.is_narrowed = bool(
            call.caller.operator_id or moves.grant.domain or self.items.grant.domain
        )
        above, below = ("amount_residual", ">", 0), ("amount_residual", "<", 0)
        self.debt, self.credit = (above, below) if self.sign > 0 else (below, above)
        moves.state_view()
        self.items.state_view()
        call.note_branches()

    def page(self, *, overdue_only: bool, limit: int | None, offset: int) -> api.Json:
        """One page of partners, the largest debt first, and the total of all."""
        call, end = self.call, offset + self.call.page_size(limit)
        balances = self._balances()
        self._check_whole(balances)
        found = [
            (partner_id, figures)
            for partner_id, figures in ((key, one.figures()) for key, one in balances.items())
            if (figures["overdue"] if overdue_only else figures["due"] or self.is_of_one)
        ]
        found.sort(key=lambda row: (-row[1]["due"], row[0]))
        ids = [partner_id for partner_id, _ in found[offset:end] if partner_id]
        names, foreign = api.record_names(call, api.PARTNER, ids), self._foreign(ids)
        customers = [
            {**_link(call, key, names), **_shown(own), **foreign.get(key, {})}
            for key, own in found[offset:end]
        ]
        call.returned(api.PARTNER, ids)
        total = {key: sum(own[key] for _, own in found) for key in Balance().figures()}
        if total["credits"]:
            call.remarks.notes.append(_NETTED)
        return {
            "customers": customers,
            "returned": len(customers),
            "has_more": len(found) > end,
            "total": _shown(total),
            "currency": call.env.company.currency_id.name,
        }

    def _sums(self, domain: api.Domain) -> dict[int, float]:
        rows = self.items.totals([*self.domain, *domain], ["partner_id"], ["amount_residual:sum"])
        return {partner_id: round(abs(amount), 6) for partner_id, amount in rows}

    def _balances(self) -> dict[int, Balance]:
        found: defaultdict[int, Balance] = defaultdict(Balance)
        younger: api.Domain = []
        for age, days in AGES.items():
            first = None if days is None else self.call.today - timedelta(days)
            since = _due(">=", first) if first else []
            for partner_id, amount in self._sums([self.debt, *since, *younger]).items():
                found[partner_id].debts[age] = amount
            younger = _due("<", first) if first else []
        for partner_id, amount in self._sums([self.credit]).items():
            found[partner_id].credits = amount
        return found

    def _check_whole(self, balances: dict[int, Balance]) -> None:
        """Some of a partner's invoices give a part of its debt. Without its payments, or with
        payments and without their invoices, the figure is false."""
        if not (self.is_narrowed and balances):
            return
        credited = [partner_id for partner_id, balance in balances.items() if balance.credits]
        wanted = [
            ("partner_id", "in", list(balances)),
            "|",
            self.credit,
            ("partner_id", "in", credited),
        ]
        if self.items.leaves_out([*self.open, *wanted], self.domain):
            whose = "the key's operator" if self.call.caller.operator_id else "this agent"
            raise api.Refusal(
                "policy_denied",
                f"This balance would be wrong: {whose} may not see all the payments, credit notes"
                " and invoices that net out in it. Ask someone in accounting.",
            ).because("partial")

    def _foreign(self, partner_ids: list[int]) -> dict[int, api.Json]:
        """What is open in each currency, for those who have any item in a foreign one."""
        groups = self.items.totals(
            [*self.domain, ("partner_id", "in", partner_ids)],
            ["partner_id", "currency_id"],
            ["amount_residual_currency:sum"],
        )
        names = api.record_names(self.call, "res.currency", [group[1] for group in groups])
        found: dict[int, api.Json] = {}
        for partner_id, currency_id, amount in groups:
            found.setdefault(partner_id, {})[names[currency_id] or ""] = round(
                self.sign * amount, 6
            )
        own = {self.call.env.company.currency_id.name}
        return {key: {"by_currency": sums} for key, sums in found.items() if sums.keys() != own}


def _link(call: api.Call, partner_id: int, names: api.Names) -> api.Json:
    """Items that name no partner have a row of their own."""
    return (
        api.link(call, api.PARTNER, partner_id, names) if partner_id else {"id": None, "name": None}
    )


def _due(operator: str, day: date) -> api.Domain:
    """An item without a due date is due on its own date."""
    undated = ["&", ("date_maturity", "=", False), ("date", operator, day)]
    return ["|", ("date_maturity", operator, day), *undated]


def _shown(figures: dict[str, float]) -> api.Json:
    own = {key: round(amount, 6) for key, amount in figures.items()}
    return {
        "due": own["due"],
        "overdue": own["overdue"],
        "ageing": {age: own[age] for age in AGES},
        "before_credits": round(own["due"] + own["credits"], 6),
        "credits": own["credits"],
    }
