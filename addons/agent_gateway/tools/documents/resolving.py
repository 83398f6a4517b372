"""From the names in an agent's arguments to the ids that a request holds."""

from collections.abc import Callable, Sequence
from functools import partial

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal, invalid
from ...kernel.scope import choosing
from . import copies, drafting, finding, parties, party_codes
from .kit import Kit
from .problems import Problems

_SOURCE = ("copy_from", "copy_from_number")

Party = Callable[[], int | None]
"""Gives the id of the document's party, for a pack that knows its names for products."""


def new_draft(kit: Kit, given: Json) -> Json:
    spec, given = kit.spec, kit.pack._resolved(kit.call, given)
    request = {key: given[key] for key in given if key not in (spec.party.key, *_SOURCE)}
    party_id, lines = parties.meant(kit.parties, given, spec.party.key), []
    if given.keys() & set(_SOURCE):
        request["copy_from"] = finding.numbered(kit, given, _SOURCE)
        party_id = party_id or copies.party_id(kit, request["copy_from"])
        lines = copies.lines(kit, request["copy_from"], party_id)
    if not party_id:
        raise invalid(f"{spec.party_id} is required, or the name as {spec.party.key}.")
    lines = [*lines, *_lines(kit, given.get("lines", ()), lambda: party_id)]
    if not any("product_id" in line for line in lines):
        raise invalid("lines must not be empty, unless copy_from gives some.")
    return {**request, spec.party_id: party_id, "lines": lines}


def further_line(kit: Kit, given: Json) -> Json:
    line = {key: given[key] for key in given if key not in (kit.spec.own_id, "number")}
    draft_id = finding.numbered(kit, given)
    party = partial(copies.party_id, kit, draft_id)
    return {kit.spec.own_id: draft_id, "lines": [_line(kit, line, party, {})]}


def revision(kit: Kit, given: Json) -> Json:
    own_id, given = kit.spec.own_id, kit.pack._resolved(kit.call, given)
    request = {key: given[key] for key in given if key not in (own_id, "number", "add")}
    if not (request or "add" in given):
        raise invalid("Give add, change, remove or a header field: there is nothing to revise.")
    draft_id = finding.numbered(kit, given)
    lines = _lines(kit, given.get("add", ()), partial(copies.party_id, kit, draft_id))
    changes = [_change(kit, draft_id, one) for one in given.get("change", ())]
    return {"remove": [], **request, "change": changes, own_id: draft_id, "lines": lines}


def _change(kit: Kit, draft_id: int, given: Json) -> Json:
    """A line is named by its id, or by its product where the draft has that once."""
    if "product" not in given:
        if "line_id" not in given:
            raise invalid("Each change needs line_id, or the line's product.")
        return given
    own = [(kit.spec.lines.parent, "=", kit.documents.get(draft_id).id)]
    own += [("id", "=", given["line_id"])] if "line_id" in given else []
    shown = ["product_id", *filter(kit.lines.shows, ["name"])]
    rows = kit.lines.stored([*own, ("product_id", "!=", False)], shown)
    described = _described_as(kit, rows, given["product"])
    product_id = choosing.the_one(
        kit.products,
        {"product": given["product"]},
        ("line_id", "product"),
        noun="product of this draft",
        domain=[("id", "in", [row["product_id"] for row in described or rows])],
        archived=True,
        aliases=(lambda _: [row["product_id"] for row in described])
        if described
        else kit.pack._product_aliases(kit.call, partial(copies.party_id, kit, draft_id)),
        **kit.pack._product_search(kit.call),
    )
    [line_id, *others] = (row["id"] for row in described or rows if row["product_id"] == product_id)
    if others:
        raise Refusal("ambiguous", "Several lines have this product. Give the line_id of one.")
    return {**{key: given[key] for key in given if key != "product"}, "line_id": line_id}


def _described_as(kit: Kit, lines: list[Json], text: str) -> list[Json]:
    """The lines whose description, as a reply shows it, is this text or has it as its first row."""
    ids = {line["product_id"] for line in lines}
    visible = kit.pack._described_products(kit.call, ids, kit.pack._product_names(kit.call, ids))
    lines = [line for line in lines if line["product_id"] in visible and line.get("name")]
    texts = [row["name"] for row in kit.lines.masked(lines, {"name": "name"})]
    whole = [line for line, own in zip(lines, texts, strict=True) if own.split() == text.split()]
    firsts = (own.partition("\n")[0].split() for own in texts)
    alike = [line for line, first in zip(lines, firsts, strict=True) if first == text.split()]
    return alike or whole


def _lines(kit: Kit, given: Sequence[Json], party: Party) -> list[Json]:
    """A refusal has every line that is wrong, so that one more call can settle them all."""
    alone = [line[kit.spec.code_key] for line in given if _has_only_a_code(kit, line)]
    codes = party_codes.known(kit, party(), alone) if alone else {}
    lines, problems = {}, Problems()
    for number, line in enumerate(given, 1):
        with problems.of_line(number):
            lines[number] = _line(kit, line, party, codes)
    if problems.found:
        drafting.check_lines(kit, lines, problems)
    return list(lines.values())


def _has_only_a_code(kit: Kit, line: Json) -> bool:
    return kit.spec.code_key in line and line.keys().isdisjoint(("product_id", "product"))


def _line(kit: Kit, given: Json, party: Party, codes: party_codes.Known) -> Json:
    line = {key: value for key, value in given.items() if key not in ("product", "unit")}
    if _has_only_a_code(kit, given):
        party_codes.check(kit, given[kit.spec.code_key])
        # The party's code can stand for a box as well as for a piece.
        line |= party_codes.the_one(kit, codes, given[kit.spec.code_key])._asdict()
    else:
        line["product_id"] = _product_id(kit, given, party)
    if "unit" in given:
        line["unit_id"] = choosing.unit(
            kit.call, kit.products.get(line["product_id"]), given["unit"]
        )
    return line


def _product_id(kit: Kit, given: Json, party: Party) -> int:
    offered = kit.spec.products
    return choosing.the_one(
        kit.products,
        given,
        ("product_id", "product"),
        noun=f"{offered.adjective} product",
        usable=offered.domain,
        aliases=kit.pack._product_aliases(kit.call, party),
        **kit.pack._product_search(kit.call),
    )
