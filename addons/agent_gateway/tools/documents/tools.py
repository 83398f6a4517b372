"""The tools that a document's declaration calls for, each bound to a method of its pack."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...kernel.core import schema
from ...kernel.core.arguments import Arguments
from ...kernel.core.canonical import Json
from ...kernel.declarations.contacts import PARTNER, PARTNER_MASKS
from ...kernel.declarations.document import Document, Named
from ...kernel.declarations.tool import Level, Reads, Tool, all_reads
from ...kernel.scope.grouping import PERIODS
from . import cautions
from .drafting import MAX_LINES
from .parties import CANDIDATE_FIELDS
from .replies import ADDRESS_FIELDS
from .totals import relations

READ_GROUP = "agent_gateway.group_agent_read"
_QUANTITY = {"quantity": schema.number(minimum=0, maximum=1_000_000_000)}
_PRODUCT = {
    "product_id": schema.record_id(),
    "product": schema.text(),
    "unit": schema.text(),
}
_KEY = {"idempotency_key": schema.IDEMPOTENCY_KEY}
_WARNINGS = {"type": "array", "description": "code and message; pass them on to the user"}


def of(spec: Document, product_reads: Mapping[str, Reads]) -> Iterator[Tool]:
    own = {
        spec.model: Reads((*spec.keys, *spec.progress)),
        spec.lines.model: Reads((*spec.lines.keys, *spec.lines.progress)),
        PARTNER: Reads(CANDIDATE_FIELDS, PARTNER_MASKS),
    }
    whole = all_reads(own, product_reads)
    if spec.search:
        listed = {spec.model: Reads(tuple(spec.listed)), spec.lines.model: Reads(())}
        yield _search(spec, spec.search, {**whole, **listed})
    if spec.get:
        result = schema.result(
            **{spec.key: _document(spec, *spec.lines.progress.values())},
            omitted={"type": "array", "description": "the sections whose tools the agent lacks"},
        )
        reads = all_reads(whole, {PARTNER: Reads(ADDRESS_FIELDS if spec.addresses else ())})
        yield _tool(
            spec.get, "_get_document", reads, schema.arguments(optional=_which(spec)), result
        )
    if spec.totals:
        yield _totals(spec, spec.totals.tool, {**whole, **_totalled(spec, spec.totals.report)})
    sources = dict.fromkeys(spec.price_sources, Reads(()))
    # A new line takes its text and its price from the product.
    sources[spec.products.model] = Reads((spec.products.text,), totalled=True)
    yield from _drafting(spec, all_reads(whole, spec.reads, cautions.reads(spec), sources))


def _totalled(spec: Document, report: str) -> dict[str, Reads]:
    header = ("state", spec.date, spec.party.field, spec.owner.field)
    lines = ("product_id", spec.lines.quantity, spec.lines.unit, "price_subtotal", "price_total")
    return {
        spec.model: Reads((*header, "amount_untaxed", "amount_total")),
        spec.lines.model: Reads(lines),
        report: Reads(()),
    }


def _tool(
    named: Named, method: str, reads: Mapping[str, Reads], wanted: Json, result: Json, **more: Any
) -> Tool:
    return Tool(
        name=named.name,
        description=named.description,
        method=method,
        reads=reads,
        arguments=Arguments(wanted),
        result=result,
        **{"level": Level.READ, "groups": (READ_GROUP,), **more},
    )


def _which(spec: Document) -> Json:
    return {spec.own_id: schema.record_id(), "number": schema.text()}


def _party(spec: Document) -> Json:
    return {spec.party_id: schema.record_id(), spec.party.key: schema.text()}


def _question(spec: Document) -> Json:
    product = {"product_id": schema.record_id(), "product": schema.text()}
    further = {"to_invoice": schema.flag()} if spec.to_invoice else {}
    state = {"state": schema.choice(*spec.states)}
    return {**_party(spec), **state, **schema.PERIOD, **product, **further}


def _stated(spec: Document) -> Json:
    objects = {key: {"type": "object"} for key in ("period", spec.party.key)}
    return {"states": {"type": "array"}, **objects}


def _document(spec: Document, *line_keys: str) -> Json:
    header = ", ".join(spec.keys.values())
    lines = ", ".join([*spec.lines.keys.values(), *line_keys][1:])
    return {"type": "object", "description": f"id, {header}, currency, url, and lines: {lines}"}


def _search(spec: Document, named: Named, reads: Mapping[str, Reads]) -> Tool:
    optional = {
        "query": schema.text("Number or reference."),
        **_question(spec),
        **({"due_by": schema.day()} if spec.due else {}),
        **spec.filters,
        **schema.PAGING,
    }
    listed = f"id, {', '.join(spec.listed.values())}, currency"
    result = schema.found(f"{spec.key}s", listed, **_stated(spec))
    return _tool(named, "_search_documents", reads, schema.arguments(optional=optional), result)


def _totals(spec: Document, named: Named, reads: Mapping[str, Reads]) -> Tool:
    group_by = schema.array(schema.choice(*PERIODS, *relations(spec)), max_items=2)
    result = schema.page(
        "groups",
        f"each group_by value, amount_untaxed, amount_total, {spec.key}s (a count);"
        f" a product's quantity and unit; a {spec.party.key}'s last_{spec.key}",
        total={"type": "object", "description": "of all groups, also those beyond this page"},
        currency={"type": "string"},
        **_stated(spec),
    )
    wanted = schema.arguments(
        optional={"group_by": group_by, **_question(spec), "limit": schema.PAGING["limit"]}
    )
    return _tool(named, "_total_documents", reads, wanted, result)


def _terse(arguments: Json) -> Json:
    """For a tool that repeats the draft's arguments, which a model has read once already."""
    return {
        name: {word: value for word, value in own.items() if word != "description"}
        for name, own in arguments.items()
    }


def _drafting(spec: Document, reads: Mapping[str, Reads]) -> Iterator[Tool]:
    options = {"note": schema.text("Printed.", max_length=1000)}
    if "max_discount" in spec.limits.keys:
        options = {"discount": schema.number("Percent.", minimum=0, maximum=100), **options}
    further = dict(options)
    if "propose_prices" in spec.limits.keys:
        further["price"] = schema.number("Agreed.", minimum=0, maximum=10**12)
    if spec.lines.party_code:
        further[spec.code_key] = schema.text(max_length=64)
        further["expected_price"] = schema.number("Only compared.", minimum=0, maximum=10**12)
    lines, terse = (
        schema.array(schema.arguments(_QUANTITY, {**_PRODUCT, **own}), max_items=MAX_LINES)
        for own in (further, _terse(further))
    )
    header = {
        key: schema.record_id() if key.endswith("_id") else schema.day()
        for key in spec.options.values()
    }
    header |= {**spec.arguments, "attachment_ids": schema.array(schema.record_id(), max_items=10)}
    reference = {spec.reference: schema.text()}
    request = {
        **_party(spec),
        "lines": lines,
        **header,
        "copy_from": schema.record_id(f"An {spec.key} to repeat."),
        "copy_from_number": schema.text(),
    }
    document = {spec.key: _document(spec)}
    if spec.preview:
        beyond = {"type": "array", "description": "why a draft would need approval"}
        result = schema.result(**document, beyond_limits=beyond, warnings=_WARNINGS)
        wanted = schema.arguments(optional={**_terse(request), "lines": terse})
        yield _tool(
            spec.preview,
            "_preview_document",
            reads,
            wanted,
            result,
            supports=spec.supports,
            heavy=True,
        )
    result = schema.result(
        **document,
        proposal={"type": "object", "description": f"in place of {spec.key}, beyond a limit"},
        replayed={"type": "boolean"},
        warnings=_WARNINGS,
    )
    writing = {
        "level": Level.DRAFT,
        "show": "_show_draft",
        "supports": spec.supports,
        "groups": (READ_GROUP, *spec.draft_groups),
        "creates": () if spec.draft_groups else (spec.model, spec.lines.model),
    }
    if spec.draft:
        note = {"note": schema.text("Internal.", max_length=2000)}
        wanted = schema.arguments(_KEY, {**request, **reference, **note})
        yield _tool(spec.draft, "_draft_document", reads, wanted, result, **writing)
    if spec.add_line:
        wanted = schema.arguments({**_QUANTITY, **_KEY}, {**_which(spec), **_PRODUCT, **options})
        yield _tool(spec.add_line, "_add_line", reads, wanted, result, **writing)
    if spec.update:
        line_id = schema.record_id()
        which = {"line_id": line_id, "product": schema.text()}
        changed = {name: own for name, own in _terse(further).items() if name != "expected_price"}
        change = schema.arguments(optional={**which, **_QUANTITY, **changed})
        edits = {
            "add": terse,
            "change": schema.array(change, max_items=MAX_LINES),
            "remove": schema.array(line_id, max_items=MAX_LINES),
        }
        wanted = schema.arguments(_KEY, {**_which(spec), **edits, **header, **reference})
        yield _tool(
            spec.update, "_revise_document", reads, wanted, result, destructive=True, **writing
        )
