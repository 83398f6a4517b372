"""What a party's own codes for products mean. Only a person's confirmation teaches one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from odoo.tools import escape_psql

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal, invalid, not_in_policy
from ...kernel.core.text import quote
from ...kernel.policy import meaning
from . import parties
from .kit import Kit

WARNING = "code_changed"
MAX_EARLIER_LINES = 20_000


class Meant(NamedTuple):
    product_id: int
    unit_id: int


Known = Mapping[str, set[Meant]]
"""By ``folded`` code: what it meant in the latest document that has it."""


def tidy(code: str) -> str:
    return " ".join(code.split())


def folded(code: str) -> str:
    return tidy(code).casefold()


def check(kit: Kit, code: str) -> None:
    own, key = kit.spec.lines, kit.spec.code_key
    if not kit.lines.shows(own.party_code):
        raise not_in_policy(f"{key} needs {own.party_code} in the rule for {own.model}.")
    if tidy(code).startswith(("=", "@")):
        raise invalid(f"{key} cannot start with = or @, as a formula does.")


def known(kit: Kit, party_id: int | None, codes: Iterable[str]) -> Known:
    """The same few queries, however many codes there are."""
    spec, own = kit.spec, kit.spec.lines
    terms = [(own.party_code, "=ilike", escape_psql(code)) for code in set(map(tidy, codes))]
    names = [own.party_code, "product_id", own.unit, own.parent]
    if not (terms and party_id and all(map(kit.lines.can_filter, names))):
        return {}
    flow = meaning.workflow(kit.documents.model)
    confirmed = [
        (spec.party.field, "in", parties.family(kit.parties, party_id)),
        ("state", "not in", [*(flow.open_states if flow else ()), "cancel"]),
    ]
    wanted = [(own.parent, "in", kit.documents.query(confirmed)), ("product_id", "!=", False)]
    either = ["|"] * (len(terms) - 1) + terms
    rows = kit.lines.stored([*wanted, *either], names, order="id desc", limit=MAX_EARLIER_LINES)
    order = f"{spec.date}, id" if kit.documents.can_filter(spec.date) else "id"
    documents = kit.documents.search(
        [("id", "in", list({r[own.parent] for r in rows}))], order=order
    )
    place = {document_id: n for n, document_id in enumerate(documents.ids)}
    found: defaultdict[str, defaultdict[int, set[Meant]]] = defaultdict(lambda: defaultdict(set))
    for row in rows:
        meant = Meant(row["product_id"], row[own.unit])
        found[folded(row[own.party_code])][place[row[own.parent]]].add(meant)
    return {code: by_place[max(by_place)] for code, by_place in found.items()}


def the_one(kit: Kit, codes: Known, code: str) -> Meant:
    meant, key = codes.get(folded(code), set()), kit.spec.code_key
    if len(meant) == 1:
        return min(meant)
    rows = kit.pack._product_search(kit.call)["rows"]
    if meant:
        message = f"{key} {quote(code)} has stood for several products. Give product beside it."
        candidates = kit.products.among(one.product_id for one in meant)
        raise Refusal("ambiguous", message, candidates=rows(candidates))
    ours = [("default_code", "=ilike", escape_psql(tidy(code))), *kit.spec.products.domain]
    alike = kit.products.search(ours, limit=3) if kit.products.shows("default_code") else None
    raise Refusal(
        "not_found",
        f"No confirmed {kit.spec.key} of this {kit.spec.party.key} has the code {quote(code)}."
        f" Give product beside {key}: the code is known once a person confirms it.",
        did_you_mean=rows(alike) if alike else [],
    )


def changed(kit: Kit, party_id: int, lines: list[Json]) -> list[list[int]]:
    """For each line whose code meant another product before: its number, and that product."""
    key = kit.spec.code_key
    codes = known(kit, party_id, (line[key] for line in lines if key in line))
    earlier = (
        (number, line, {one.product_id for one in codes.get(folded(line.get(key, "")), ())})
        for number, line in enumerate(lines, 1)
    )
    return [[n, min(ids)] for n, line, ids in earlier if ids and line["product_id"] not in ids]


def warnings(kit: Kit, found: list[list[int]]) -> Iterator[Json]:
    names = kit.pack._product_names(kit.call, {product_id for _, product_id in found})
    for number, product_id in found:
        name = quote(names[product_id]) if names.get(product_id) else "another product"
        message = f"The {kit.spec.code_key} of line {number} meant {name} before. Tell the user."
        yield {"code": WARNING, "message": message, "line": number}
