"""What an Html value has that its plain text does not show."""

import re
from collections import Counter

# Odoo stores sanitised Html, in which a "<" of the text is escaped.
_MARKUP = re.compile(r"<(?!(?:p|div|span|br)\s*/?>)(\w+)(?![^>]*\bdata-oe-version\b)")


def loses_markup(old: str | None, new: str | None) -> bool:
    return not Counter(_MARKUP.findall(old or "")) <= Counter(_MARKUP.findall(new or ""))
