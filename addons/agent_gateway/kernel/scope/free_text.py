"""Text that people wrote, such as a mail or a description, under the policy's masks."""

import functools
import re

from odoo.tools import SQL

from ..core import shapes
from ..core.errors import invalid
from ..core.markup import plain_text
from ..core.masks import REDACTED
from ..declarations.contacts import PARTNER
from ..orm.types import TEXT_TYPES, Field, Records
from ..policy import text_masks
from .access import Access

# A text is cut to this before it is masked. Every reply shows far less, so no shape is cut.
MAX_LENGTH = 50_000
# PostgreSQL's patterns for all that a mask could cover, and a little more.
ADDRESS = r'[^\s<>"(),;]*(@|%40|＠)[^\s<>"(),;.]+\.[^\s<>"(),;]*'  # noqa: RUF001
_TOKEN = r"(token|hash|signature)(=|%[0-9a-f]*3d|-3d)[^\s<>\"&]*"
_NUMBER = r"[0-9０-９](([^[:alnum:]]|&nbsp;|%20){0,3}[0-9０-９]){6,}"  # noqa: RUF001
_LABELLED = r"(\+|\m(tel|ph|mob|cell|fax|whatsapp)[a-z]*[ .:]+\(?)"
# What a text needs for any mask to apply. Most have none of it, and cost nothing more.
_MAY_HOLD = re.compile(r"[@＠%&=:]|\d\D{0,3}\d\D{0,3}\d\D{0,3}\d\D{0,3}\d\D{0,3}\d\D{0,3}\d|www")  # noqa: RUF001


def is_free(field: Field) -> bool:
    """A field for an email or a phone is not: the policy decides on it by its name."""
    return field.type in TEXT_TYPES and not (field.type == "char" and _is_named(field.name))


@functools.cache
def _is_named(name: str) -> bool:
    return any(text_masks.is_of(kind, name) for kind in text_masks.KINDS)


def hide(
    call: Access,
    text: str,
    record: Records,
    *,
    is_short: bool = False,
    start: int = 0,
    end: int = MAX_LENGTH,
) -> str:
    """A text on a record, or a range of it. The reply then says how many values were masked.

    A short text is often a code or a reference, so a phone in it needs a country code or a label.
    """
    if not _MAY_HOLD.search(text):
        return text[start:end]
    countries = tuple if is_short else functools.partial(_countries, call, record)
    found = shapes.masked(text, masks(call, record._name)._replace(countries=countries), start, end)
    call.remarks.masked += found.values
    return found.text


def check_not_written_back(call: Access, field: Field, sent: object, records: Records) -> None:
    """A text that was read masked, edited and sent again would lose the values under its masks."""
    marks = [mark for mark in (REDACTED, shapes.REMOVED) if isinstance(sent, str) and mark in sent]
    for record in records if marks and is_free(field) else ():
        held = plain_text(record[field.name]) if field.type == "html" else record[field.name] or ""
        shown = hide(call, held, record, is_short=field.type == "char")
        if any(shown.count(mark) > held[:MAX_LENGTH].count(mark) for mark in marks):
            raise invalid(
                f"{field.name} holds masked values, which this text would replace with their masks."
                ' Use {"append": "text"}, or ask a person to edit it.'
            )


def masks(call: Access, model: str) -> shapes.Masks:
    if model not in call.text_masks:
        how = functools.partial(text_masks.strategy, call.env, call.policy, model=model)
        call.text_masks[model] = shapes.Masks(how("email"), how("phone"))
    return call.text_masks[model]


def _countries(call: Access, record: Records) -> list[str]:
    """Those of the key's company, and of the record or its contact."""
    # sudo: a country only decides which numbers look like phones, and is not returned.
    record, company = record.sudo(), call.env.company.sudo()
    places = [company.partner_id, record]
    if getattr(record._fields.get("partner_id"), "comodel_name", None) == PARTNER:
        places.append(record.partner_id)
    fields = (place._fields.get("country_id") for place in places)
    codes = (
        place.country_id.code
        for place, field in zip(places, fields, strict=True)
        if field and field.comodel_name == "res.country"
    )
    return list(dict.fromkeys(filter(None, codes)))


def searchable(own: shapes.Masks, field: Field, column: SQL) -> SQL:
    """A column less what its masks could cover, which a pattern would find letter by letter."""
    number = _LABELLED + _NUMBER if field.type == "char" else _NUMBER
    covered = [_TOKEN, *([ADDRESS] if own.email else []), *([number] if own.phone else [])]
    # Raw query: domains have no regular expressions. It only narrows a search.
    return SQL("regexp_replace(%s, %s, '***', 'gi')", column, "|".join(covered))
