"""Tells the phone numbers in a text from its amounts, dates, codes and order numbers.

A number counts as a phone if it has a country code, if a label or its column's heading says so, or
if it is written as one of the given countries writes its own. Nothing is joined across a line, a
tab, or two spaces.
"""

import enum
import re
from collections.abc import Iterator, Sequence

import phonenumbers
from phonenumbers import Leniency, PhoneNumberFormat, PhoneNumberMatcher, ValidationResult

FEWEST_DIGITS, MOST_DIGITS = 7, 15
_MOST_GROUPS = 8
_LOOK_BACK = 48
_NUMBER_WORD = r"(?:[ .\-]*(?:numbers?|nummer|num[eé]ro|número|nr|no|n[°º]|id|code|号码|号|番号))?"
_IS = "(?: (?:is|ist|est|es))?"
_BETWEEN = r"(?: ?\([^\W\d]+\))?[\"']?[ \t.:#=/\-\"']*"


def _label(words: str, whole: str = "") -> str:
    return rf"(?:(?<![a-zà-ÿа-я])(?:{words})|{whole or '(?!)'}){_NUMBER_WORD}"


_PHONE_WORDS = _label(
    "t[eé]l|t[eé]l[eé](?:phone|fone?|f[oó]nos?|foon|fax|copie|m[oó]vel)|phones?|ph|fon|fax|tfno|tlf"
    "|tf|tfn|telf|mob|mobile?|mobiel|m[oó]vil|cell|cellphone|cel|celular|cellulare|portable|handy"
    "|gsm|whatsapp|sms|callto|hotline|durchwahl|rufnummer|landline|тел|телефон|моб|факс",
    r"电话|電話|手机|手機|传真|傳真|座机|携帯|热线|联系方式|전화|휴대폰|wa\.me|telefonnummer",
)
_FIGURE_WORDS = _label(
    "p\\.?o|so|order|invoice|inv|ref|reference|sku|ean|upc|gtin|isbn|item|part|p/n|article|art|serial"
    "|s/n|sn|lot|batch|tracking|awb|waybill|account|acct|a/c|iban|routing|vat|tax|ein|duns"
    "|(?:customer|vendor|supplier|cliente?)(?= ?(?:n[or°º]|number|id|code|#))"
    "|contract|ticket|quote|hs|total|amount|qty|quantity|sum|barcode|receipt|shipment"
    "|bestell(?:ung)?|auftrags?|rechnungs?|kunden|artikel|konto|blz|steuer|sendungs?|lieferschein"
    "|charge|serien|betrag|summe|menge|commande|facture|r[eé]f(?:[eé]rence)?|siren|siret|tva"
    "|colis|suivi|compte|montant|pedido|factura|referencia|albar[aá]n|cuenta|art[ií]culo"
    "|c[oó]digo|seguimiento|importe|lote|ordine|fattura|codice|iva|articolo|importo|fatura|nif|cif",
    "订单|訂單|单号|發票|发票|编号|编码|货号|账号|帐号|税号|合同|金额|数量|合计|批号|条码|运单|注文|品番",
)
_PHONE_LABEL = re.compile(
    rf"(?:{_PHONE_WORDS}{_IS}(?:{_BETWEEN}|:\s+)|(?<![\w./])[tmpf] ?[:.] *)\Z", re.IGNORECASE
)
_FIGURE_LABEL = re.compile(
    rf"(?:{_FIGURE_WORDS}{_IS}{_BETWEEN}|(?:\bn[or]\.|n[°º]|#) ?|[$€£¥] ?)\Z",
    re.IGNORECASE,
)
_PHONE_HEADING = re.compile(rf"{_PHONE_WORDS}(?![a-z])", re.IGNORECASE)
_FIGURE_HEADING = re.compile(rf"{_FIGURE_WORDS}(?![a-z])", re.IGNORECASE)
_CALLING = re.compile(
    r"\b(?:call|ring|dial|text|reach|contact|phone|llam|appel|joign|anruf|ruf|erreich|chiam|lig)"
    r"|致电|联系|拨打|电话",
    re.IGNORECASE,
)
_UNIT_AFTER = re.compile(r"[.,]\d\d?(?![\d.,])|:\d\d| ?(?:[$€£¥%元件个]|(?:EUR|USD|GBP|kg|pcs)\b)")
_AMOUNT = re.compile(r"(?<![\d.,])\d+(?:[.,]\d{3})*[.,]\d\d(?![.,]?\d)")
_NO_PHONE = re.compile(
    r"(?:19|20)\d\d[-./][01]?\d[-./][0-3]?\d|[0-3]?\d([./-])[0-3]?\d\1(?:19|20)?\d\d"  # A date.
    r"|\+?\d+(?:\.\d{3})*\.\d\d?"  # An amount.
)
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: \d{1,3}\b)?")
_GROUP = r"(?:\(\+?\d{1,5}\)|\d)(?:[./-]?(?:\(\d{1,5}\)|\d))*"
_RUN = re.compile(rf"(?:\+ ?)?{_GROUP}(?:(?: [/-] | |/ ){_GROUP}|(?<=\)) \( ?\d+ ?\))*")
# These forms are a phone's in any country: "(603) 996-3829" and "06.12.34.56.78".
_PHONE_FORM = re.compile(r"(?:1 ?)?\(\d{2,5}\) ?\d{3,5}[ -]\d{4}|0[1-9]([. ])\d\d(?:\1\d\d){3}")
_NORTH_AMERICAN = re.compile(r"(?:1[-. ])?[2-9]\d\d([-.])555\1\d{4}")
_CELLS = ("\t", ";", "|", ",")


class _Said(enum.Enum):
    """What the words before a number, or above it, say that it is."""

    NOTHING = enum.auto()
    PHONE = enum.auto()
    FIGURE = enum.auto()


def find(text: str, countries: Sequence[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    """The places of the phones that begin in a range of a text, whose escapes are decoded."""
    countries = [code for code in countries if code in phonenumbers.SUPPORTED_REGIONS]
    place, headings = 0, _Headings("")
    for line in text[:end].split("\n"):
        stop = place + len(line)
        if stop >= start:
            low, high = max(place, start - 200), _line_end(text, stop)
            row = text[low:high]
            accounts = [found.span() for found in _IBAN.finditer(text, low, high)]
            for run in _RUN.finditer(text, low, high):
                if _digits(run[0]) >= FEWEST_DIGITS and not any(
                    first <= run.start() < last for first, last in accounts
                ):
                    is_row = headings.separator in row and run.start() - place < 2000
                    heading = headings.above(text[place : run.start()]) if is_row else _Said.NOTHING
                    yield from _in_run(run, row, heading, countries)
        if _names_columns(line):
            headings = _Headings(line)
        place = stop + 1


def _names_columns(line: str) -> bool:
    if len(line) > 1000 or re.search(r"\d\d", line) or not any(mark in line for mark in _CELLS):
        return False
    if 0 < line.count(", ") < 3 and not re.search("[\t;|]", line):
        return False  # It is a sentence.
    return bool(_PHONE_HEADING.search(line) or _FIGURE_HEADING.search(line))


def _line_end(text: str, place: int) -> int:
    """A very long line is followed only a little beyond the range."""
    found = text.find("\n", place, place + 200)
    return found if found >= 0 else min(place + 200, len(text))


class _Headings:
    """The row that names a table's columns."""

    def __init__(self, line: str) -> None:
        self.separator = next((mark for mark in _CELLS if mark in line), "")
        self.cells = line.split(self.separator) if self.separator else []

    def above(self, before: str) -> _Said:
        """What the heading says of a cell that a number begins, given its row up to there."""
        if not self.separator:
            return _Said.NOTHING
        *cells, own = re.sub(r'"[^"]*"', "", before).split(self.separator)
        if len(cells) >= len(self.cells) or own.strip(' "'):
            return _Said.NOTHING
        heading = self.cells[len(cells)].replace("_", " ")
        if len(heading.split()) > 4:
            return _Said.NOTHING  # It is a sentence with a comma.
        if _PHONE_HEADING.search(heading):
            return _Said.PHONE
        return _Said.FIGURE if _FIGURE_HEADING.search(heading) else _Said.NOTHING


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _in_run(
    run: re.Match[str], row: str, heading: _Said, countries: Sequence[str]
) -> Iterator[tuple[int, int]]:
    """A run is groups of digits with one space between them. It may hold several values."""
    text, before = run.string, run.string[max(run.start() - _LOOK_BACK, 0) : run.start()]
    said = heading
    if heading is not _Said.FIGURE and _PHONE_LABEL.search(before):
        said = _Said.PHONE
    elif heading is _Said.NOTHING and _FIGURE_LABEL.search(before):
        said = _Said.FIGURE
    groups = [(run.start() + g.start(), run.start() + g.end()) for g in re.finditer(r"\S+", run[0])]
    has_amount = any(_AMOUNT.fullmatch(text[first:last]) for first, last in groups)
    # A group that goes on in letters or decimals is a part of a code, an amount or a time.
    after = text[run.end() : run.end() + 8]
    is_figure = _UNIT_AFTER.match(after) and not (after[0] == "," and said is _Said.PHONE)
    if is_figure or re.match(r"[-/_]?(?!x\d|ext)[A-Za-z]", after):
        has_amount = has_amount or bool(is_figure)
        del groups[-1]
    is_glued = re.search(r"(?:[A-Za-z][-/_]?|\d[:/]|(?<!\d{4})\d[.,])\Z", before)
    if is_glued and said is not _Said.PHONE and run[0][0] not in "+(":
        said, groups = _Said.FIGURE, groups[1:]
    is_listed = bool(_AMOUNT.search(row)) and not _CALLING.search(before)
    first = 0
    while first < len(groups):
        options: list[tuple[int, str]] = []
        for last in range(first, min(first + _MOST_GROUPS, len(groups))):
            if _NO_PHONE.fullmatch(text[groups[last][0] : groups[last][1]]):
                break
            number = text[groups[first][0] : groups[last][1]]
            if FEWEST_DIGITS <= _digits(number) <= MOST_DIGITS + 2 and number[-1].isdigit():
                options.insert(0, (last, number))
        found = None
        if options and options[0][1].startswith(("+", "(+")):
            found = _longest(options, ["ZZ"], sure=not has_amount or said is _Said.PHONE, fewest=9)
        elif options and said is _Said.PHONE and first == 0:
            # "Phone 10 1 250,00" is a line of an order.
            is_sure = not has_amount or bool(re.search(r"[:.]\s*\Z", before))
            found = _longest(options, countries, sure=is_sure, fewest=FEWEST_DIGITS)
        else:
            for last, number in options:
                is_alone = groups[first][0] == run.start() and groups[last][1] == run.end()
                stands_out = said is _Said.PHONE or (is_alone and said is _Said.NOTHING)
                # After "Tracking", only a later value with a phone's own punctuation may be one.
                may_be = said is not _Said.FIGURE or (first and re.search(r"[^\d ]", number))
                if may_be and _is_national(
                    number, countries, stands_out=stands_out, is_listed=is_listed
                ):
                    found = last
                    break
        if found is not None:
            yield groups[first][0], groups[found][1]
        first = 1 + (first if found is None else found)


def _parsed(number: str, country: str) -> phonenumbers.PhoneNumber | None:
    try:
        return phonenumbers.parse(number, country)
    except phonenumbers.NumberParseException:
        return None


def _is_possible(parsed: phonenumbers.PhoneNumber) -> bool:
    return phonenumbers.is_possible_number_with_reason(parsed) == ValidationResult.IS_POSSIBLE


def _longest(
    options: list[tuple[int, str]], countries: Sequence[str], *, sure: bool, fewest: int
) -> int | None:
    """Where a phone ends. If it is ``sure`` to be one, it counts though no country has it."""
    most = _digits(options[0][1])
    parsed = [
        (last, _parsed(number, code))
        for last, number in options
        for code in countries
        # A few digits after a valid number may be the rest of a foreign one. Five are a postcode.
        if code == "ZZ" or not (sure and 0 < most - _digits(number) < 5)
    ]
    for test in (phonenumbers.is_valid_number, _is_possible)[: 1 + sure]:
        for last, one in parsed:
            if one and test(one):
                return last
    return options[0][0] if sure and _digits(options[0][1]) >= fewest else None


def _is_national(
    number: str, countries: Sequence[str], *, stands_out: bool, is_listed: bool
) -> bool:
    """A number that does not stand out from its neighbours needs a phone's own punctuation."""
    if _PHONE_FORM.fullmatch(number) or _NORTH_AMERICAN.fullmatch(number):
        return True
    if re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3})+", number):
        return False  # Its dots mark thousands.
    is_bare = number.isdigit()
    # Most countries dial 00 for the plus of a country code.
    if not (is_bare or is_listed) and re.match("00[1-9]", number):
        abroad = _parsed(f"+{number[2:]}", "ZZ")
        return bool(abroad and phonenumbers.is_valid_number(abroad))
    if is_bare and (is_listed or not stands_out):
        return False
    for country in countries:
        parsed = _parsed(number, country)
        if not (parsed and phonenumbers.is_valid_number(parsed)):
            continue
        usual = phonenumbers.format_number(parsed, PhoneNumberFormat.NATIONAL)
        is_spaced = number.replace(" ", "").isdigit()
        if is_spaced and not stands_out and not number.startswith("0"):
            continue  # It is as likely to be the quantities and prices of a row.
        if re.findall(r"\d+", usual) == re.findall(r"\d+", number):
            return True
        if is_listed and (is_spaced or not stands_out):
            continue
        # A leading zero is rare in a figure, so such a number may be grouped in any way.
        is_free = number.lstrip("(").startswith("0") and (stands_out or not is_spaced)
        leniency = Leniency.VALID if is_free else Leniency.STRICT_GROUPING
        matches = PhoneNumberMatcher(number, country, leniency=leniency)
        if (stands_out or not is_spaced) and any(one.raw_string == number for one in matches):
            return True
    return False
