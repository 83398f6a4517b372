"""The warning that a draft repeats an earlier document. Nothing hidden gives it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta

from odoo import fields
from odoo.tools import escape_psql

from ...kernel.core.canonical import Json
from ...kernel.orm.types import Records
from . import parties
from .kit import Kit

CODE = "likely_duplicate"
RECENT = timedelta(days=3)
MAX_COMPARED = 10


def warnings(kit: Kit, values: Json) -> Iterator[Json]:
    """The latest earlier draft of this party with the same reference or the same lines."""
    spec, own, scope = kit.spec, kit.spec.lines, kit.documents
    if not all(map(scope.can_filter, ("name", spec.party.field, "state", "create_date"))):
        return
    if confirmed := _confirmed_with_reference(kit, values):
        message = f"Likely duplicate: {confirmed.name} is confirmed, with the same reference."
        yield {"code": CODE, "message": message, spec.own_id: confirmed.id}
        return
    earlier = scope.search(
        [
            (spec.party.field, "=", values[spec.party.field]),
            ("state", "in", ("draft", "sent")),
            ("create_date", ">=", fields.Datetime.now() - RECENT),
            *([("id", "<", values["id"])] if values["id"] else []),
        ],
        order="id desc",
        limit=MAX_COMPARED,
        fetch=("name", spec.reference),
    )
    contents, compared = {}, ("product_id", own.quantity)
    lines = kit.call.open_scope(own.model)
    if earlier and lines and all(map(lines.shows, compared)):
        found = lines.search([(own.parent, "in", earlier.ids)], fetch=(own.parent, *compared))
        for other, its in found.grouped(own.parent).items():
            contents[other] = _content((line.product_id.id, line[own.quantity]) for line in its)
    content = _content((line["product_id"], line[own.quantity]) for line in values[own.field])
    reference = scope.shows(spec.reference) and values[spec.reference]
    for other in earlier:
        same_reference = reference and other[spec.reference] == reference
        if same_reference or (content and contents.get(other) == content):
            alike = f"{spec.party.key}'s reference" if same_reference else "products and quantities"
            message = f"Likely duplicate: the recent {spec.noun} {other.name} has the same {alike}."
            yield {"code": CODE, "message": message, spec.own_id: other.id}
            return


def _confirmed_with_reference(kit: Kit, values: Json) -> Records:
    """A party uses a reference once, so an order of any age counts, and one of a colleague too."""
    spec, scope = kit.spec, kit.documents
    if not (scope.shows(spec.reference) and values.get(spec.reference)):
        return scope.model
    party = kit.parties.among([values[spec.party.field]])
    company = kit.parties.among(party.parent_id.ids) if kit.parties.shows("parent_id") else None
    contacts = parties.with_contacts(kit.parties, (company or party).id) if party else []
    same = [
        (spec.party.field, "in", contacts),
        (spec.reference, "=ilike", escape_psql(values[spec.reference].strip())),
        ("state", "not in", ("draft", "sent", "cancel")),
        ("id", "!=", values["id"] or 0),
    ]
    return scope.search(same, order="id desc", limit=1, fetch=("name",))


def _content(lines: Iterable[tuple[int | None, float]]) -> Counter[tuple[int, float]]:
    return Counter((product, round(quantity, 6)) for product, quantity in lines if product)
