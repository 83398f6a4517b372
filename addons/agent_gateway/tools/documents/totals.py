"""Totals of documents, from Odoo's own analysis of them."""

from collections.abc import Sequence
from typing import Any

from ...kernel.core.canonical import Json
from ...kernel.core.domain import Domain
from ...kernel.core.errors import Refusal, not_in_policy
from ...kernel.declarations.contacts import PARTNER
from ...kernel.declarations.document import Document, Totals
from ...kernel.scope import filters, grouping, hand_over, rendering
from .finding import Question
from .kit import Kit


def relations(spec: Document) -> dict[str, str]:
    """What a total can be grouped by besides a period, each with its field."""
    parties = {party.key: party.field for party in (spec.owner, spec.party)}
    return {**parties, "product": "product_id"}


def summary(kit: Kit, totals: Totals, arguments: Json) -> Json:
    call = kit.call
    if kit.hides_money:
        raise Refusal("policy_denied", "Amounts are masked or denied, so they have no total.")
    call.needs(kit.spec.model, "amount_untaxed", "amount_total")
    if "product" in arguments.get("group_by", ()) or arguments.keys() & {"product", "product_id"}:
        call.needs(kit.spec.lines.model, "price_subtotal", "price_total")
    _check_lines_are_whole(kit)
    question = Question(kit, arguments, totals.state)
    filters.check_can_match(kit.documents, question.of_documents())
    keys = {name: _report_key(kit, totals, name) for name in arguments.get("group_by", ())}
    report, domain = call.scope(totals.report), _report_domain(kit, totals, question, keys)
    measures = (f"{totals.untaxed}:sum", f"{totals.total}:sum", f"{totals.document}:count_distinct")
    currency, size = call.env.company.currency_id, call.page_size(arguments.get("limit"))

    [total] = report.totals(domain, [], measures)
    rows = [total] if total[-1] else []
    if keys:
        periods = [key for key in keys.values() if ":" in key]
        # Ties go by id: Odoo's own order would be by names, which may be masked.
        order = ", ".join([*periods, f"{measures[0]} desc", "id:min"])
        further = [
            f"{name}:{function}" if report.can_filter(name) else "id:max"  # That is never shown.
            for name, function in ((totals.quantity, "sum"), (totals.date, "max"))
        ]
        rows = report.totals(
            domain,
            list(keys.values()),
            (*further, *measures),
            order=order,
            limit=size + 1,
        )
    shown = rows[:size]
    labels = {name: _labels(kit, name, [row[n] for row in shown]) for n, name in enumerate(keys)}
    groups = [
        {**{name: labels[name][n] for name in keys}, **_figures(kit.spec, currency, row)}
        for n, row in enumerate(shown)
    ]
    _add_quantity_and_date(kit, totals, list(keys), groups, shown)
    if question.to_invoice:
        call.remarks.notes.append("The amounts are those ordered, with what is invoiced already.")
    hand_over.total(report, domain, list(keys.values()), [totals.untaxed])
    call.rows_read += len(groups)
    call.touched(kit.spec.model, [])
    kit.documents.state_view()
    kit.lines.state_view()
    return {
        "groups": groups,
        "returned": len(groups),
        "has_more": len(rows) > size,
        "total": _figures(kit.spec, currency, total),
        "currency": currency.name,
        **question.stated(),
    }


def _add_quantity_and_date(
    kit: Kit, totals: Totals, keys: list[str], groups: list[Json], rows: list[Any]
) -> None:
    """Only one product's quantities add up."""
    call, spec, report = kit.call, kit.spec, kit.call.scope(totals.report)
    products = call.open_scope(spec.products.model) if "product" in keys else None
    measured = all(map(kit.lines.shows, (spec.lines.quantity, spec.lines.unit)))
    if products and measured and report.can_filter(totals.quantity):
        products = products.with_archived()
        sold = [group["product"]["id"] for group in groups if group["product"]]
        stored = products.stored([("id", "in", sold)], ["uom_id"])
        units = {
            row["id"]: row.get("uom_id") for row in products.masked(stored, {"uom_id": "uom_id"})
        }
        for group, row in zip(groups, rows, strict=True):
            if isinstance(unit := units.get((group["product"] or {}).get("id")), dict):
                group |= {"quantity": round(row[len(keys)], 6), "unit": unit["name"]}
    if spec.party.key in keys and kit.documents.shows(spec.date) and report.can_filter(totals.date):
        for group, row in zip(groups, rows, strict=True):
            group[f"last_{spec.key}"] = rendering.moment(call, row[len(keys) + 1])[:10]


def _check_lines_are_whole(kit: Kit) -> None:
    """The report merges a document's lines of one product, so a domain must not split those."""
    own = kit.spec.lines
    used = {term[0].split(".")[0] for term in kit.lines.grant.domain if not isinstance(term, str)}
    if used - {own.parent, "product_id", "product_template_id", "state", "company_id"}:
        raise not_in_policy(
            f"The policy hides some {own.model} records, and Odoo's report merges those with"
            " others, so its totals would be wrong."
        )


def _report_key(kit: Kit, totals: Totals, name: str) -> str:
    if name in grouping.PERIODS:
        return f"{totals.date}:{name}"
    # A company's group takes in its contacts, unless the policy may hide who they are.
    partners = kit.call.open_scope(PARTNER) if name == kit.spec.party.key else None
    if partners and partners.shows("parent_id") and not kit.call.written_domain(PARTNER):
        return "commercial_partner_id"
    return relations(kit.spec)[name]


def _report_domain(kit: Kit, totals: Totals, question: Question, keys: dict[str, str]) -> Domain:
    """The report's rows for the lines in scope of the documents in scope."""
    spec, documents, lines = kit.spec, kit.documents, kit.lines
    sources = {relations(spec).get(name, spec.date) for name in keys}
    chosen = documents.query(question.of_documents(), sources - {"product_id"})
    goods = [("product_id", "=", question.product_id)] if question.product_id else []
    line_ids = lines.query([(spec.lines.parent, "in", chosen), *goods], sources & {"product_id"})
    # The filter is repeated, since PostgreSQL applies `id` only after it has built every row.
    return [*question.domain(kit.call.scope(totals.report), totals.date), ("id", "in", line_ids)]


def _labels(kit: Kit, name: str, values: list[Any]) -> list[Any]:
    if name in grouping.PERIODS:
        return [grouping.period(value, name) for value in values]
    ids = set(filter(None, values))
    if name == "product":
        model, names = kit.spec.products.model, kit.pack._product_names(kit.call, ids)
    else:
        model = PARTNER if name == kit.spec.party.key else "res.users"
        names = rendering.record_names(kit.call, model, ids)
    return [rendering.link(kit.call, model, one, names) if one else None for one in values]


def _figures(spec: Document, currency: Any, row: Sequence[Any]) -> Json:
    untaxed, total = (round(currency.round(n or 0), currency.decimal_places) for n in row[-3:-1])
    return {"amount_untaxed": untaxed, "amount_total": total, f"{spec.key}s": row[-1]}
