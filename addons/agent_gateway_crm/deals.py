"""Finding deals by their status, and adding them up. A lost one is archived."""

from typing import Any

from odoo.addons.agent_gateway import api

LEAD = "crm.lead"
KEYS = {
    **{name: name for name in ("name", "type", "expected_revenue", "probability", "contact_name")},
    "partner_id": "customer",
    "partner_name": "company_name",
    "user_id": "salesperson",
    "stage_id": "stage",
    "lost_reason_id": "lost_reason",
    "email_from": "email",
    "phone": "phone",
    "date_deadline": "expected_closing",
    "date_closed": "closed",
}
SEARCHED = ("name", "contact_name", "partner_name", "email_from", "phone")
_ACTIVE = ("active", "=", True)
STATUSES: dict[str, api.Domain] = {
    "open": [_ACTIVE, "!", ("stage_id.is_won", "=", True)],
    "won": [_ACTIVE, ("stage_id.is_won", "=", True)],
    "lost": [("active", "=", False), ("probability", "=", 0)],
    "any": [],
}
QUESTION = {
    "status": api.schema.choice(*STATUSES),
    "mine": api.schema.flag("Only your user's."),
    **api.schema.PERIOD,
}
_STATUS_FIELDS = ("active", "stage_id", "probability")
_MONEY = {"expected_revenue": "expected_revenue", "prorated_revenue": "weighted_revenue"}


def scope(call: api.Call) -> api.Scope:
    return call.scope(LEAD).with_archived()


def asked(call: api.Call, status: str, given: api.Json) -> api.Domain:
    """A period is about the day of closing for won and lost deals, and of creation otherwise."""
    day = "date_closed" if status in ("won", "lost") else "create_date"
    domain = [
        *STATUSES[status],
        *scope(call).during(day, given.get("date_from"), given.get("date_to")),
    ]
    if given.get("mine"):
        if not call.caller.operator_id:
            raise api.invalid(
                "This key has no operator, whose deals these would be. Leave mine out."
            )
        domain.append(("user_id", "=", call.caller.operator_id))
    return domain


def describe(call: api.Call, page: api.Json) -> list[api.Json]:
    """Gives a page's rows their keys and their status, and drops what is empty."""
    rows = api.rename_rows(page, KEYS)
    statuses: dict[int, str] = {}
    if rows and not call.hides(LEAD, _STATUS_FIELDS):
        among = [("id", "in", [row["id"] for row in rows])]
        for status in ("open", "won", "lost"):
            statuses |= dict.fromkeys(scope(call).search([*among, *STATUSES[status]]).ids, status)
    for row in rows:
        row["status"] = statuses.get(row["id"])
        kept = "lost_reason" if row["status"] == "lost" else ""  # That none was given is an answer.
        for key in [key for key, value in row.items() if value is None and key != kept]:
            del row[key]
    return rows


def pipeline(call: api.Call, status: str, given: api.Json) -> api.Json:
    call.needs(LEAD, "stage_id", "company_currency")
    domain = asked(call, status, given)
    deals = [*domain, ("type", "=", "opportunity")]
    stages = _grouped(call, deals, "stage_id", "stage")
    reply = {"stages": stages, "total": _grouped(call, deals, None, "")[0], "status": status}
    if status == "lost":
        reply["reasons"] = _grouped(call, deals, "lost_reason_id", "reason")
    if leads := scope(call).count([*domain, ("type", "=", "lead")]):
        call.remarks.notes.append(f"Not counted: {leads} leads that are no opportunities yet.")
    api.hand_over.total(scope(call), deals, ["stage_id"], ["expected_revenue"])
    call.touched(LEAD, [])
    call.rows_read += len(stages)
    scope(call).state_view()
    counts = {"returned": len(stages), "has_more": False}
    return {**reply, **counts, "currency": call.env.company.currency_id.name}


def _grouped(call: api.Call, domain: api.Domain, field: str | None, key: str) -> list[api.Json]:
    """Stages come in their own order. The weighted revenue gives the probability away."""
    leads, by = scope(call), [field] if field else []
    hidden = call.hides(LEAD, _MONEY)
    masked = dict(zip(_MONEY, (hidden, hidden or call.hides(LEAD, ["probability"])), strict=True))
    shown = [name for name in _MONEY if not masked[name]]
    order = "__count desc, id:min" if field == "lost_reason_id" else None
    groups = leads.totals(domain, by, ["__count", *(f"{name}:sum" for name in shown)], order=order)

    def figures(count: int, *amounts: Any) -> api.Json:
        sums = {name: round(amount or 0, 6) for name, amount in zip(shown, amounts, strict=True)}
        return {"count": count, **{key: sums.get(n, api.REDACTED) for n, key in _MONEY.items()}}

    if not field:
        return [figures(*group) for group in groups]
    model = leads.model._fields[field].comodel_name
    names = api.record_names(call, model, [group[0] for group in groups if group[0]])
    return [
        {key: api.link(call, model, one, names) if one else None, **figures(*rest)}
        for one, *rest in groups
    ]
