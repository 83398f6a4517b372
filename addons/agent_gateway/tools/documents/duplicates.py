"""The warning that a draft repeats a recent one. Nothing hidden gives it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta

from odoo import fields

from ...kernel.core.canonical import Json
from .kit import Kit

CODE = "likely_duplicate"
RECENT = timedelta(days=3)
MAX_COMPARED = 10


def warnings(kit: Kit, values: Json) -> Iterator[Json]:
    """The latest earlier draft of this party with the same reference or the same lines."""
    spec, own, scope = kit.spec, kit.spec.lines, kit.documents
    if not all(map(scope.can_filter, ("name", spec.party.field, "state", "create_date"))):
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


def _content(lines: Iterable[tuple[int | None, float]]) -> Counter[tuple[int, float]]:
    return Counter((product, round(quantity, 6)) for product, quantity in lines if product)
