"""Phone numbers by their digits. The patterns are for a number less its ``PUNCTUATION``."""

import re

PUNCTUATION = " -./()\u00a0\u2013"
_WITHOUT_PUNCTUATION = str.maketrans("", "", PUNCTUATION)
FEWEST_DIGITS = 6
# The ITU's country codes, of which none begins another.
_CODE = (
    "(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]"
    "|(?:2[1-689]|3[578]|42|5[09]|6[7-9]|8[0578]|9[679])[0-9])"
)
_EXTENSION = "(?:[^0-9].*)?$"


def is_phone_field(name: str) -> bool:
    return not {"phone", "mobile", "fax"}.isdisjoint(name.lower().split("_"))


def bare(text: str) -> str:
    return text.strip().translate(_WITHOUT_PUNCTUATION)


def is_number(text: str) -> bool:
    return bool(re.fullmatch(rf"\+?[0-9]{{{FEWEST_DIGITS},}}", bare(text)))


def country_code(text: str) -> str | None:
    found = re.match(rf"(?:\+|00)({_CODE})", bare(text))
    return found[1] if found else None


def whole(text: str) -> str:
    """The same number, with or without its country code. No part of a number matches."""
    number = bare(text)
    if abroad := re.fullmatch(rf"(?:\+|00)({_CODE})0?([0-9]+)", number):
        return rf"^(?:(?:\+|00)?{abroad[1]})?0?{abroad[2]}{_EXTENSION}"
    return rf"^(?:(?:\+|00){_CODE}|\+)?0*{re.escape(number.lstrip('0') or number)}{_EXTENSION}"


def part(text: str) -> str:
    digits = re.sub("[^0-9]", "", text)
    return f"{digits.lstrip('0') or digits or re.escape(text)}|{whole(text)}"
