"""A workbook's sheets as rows, with each value as its cell shows it and no digit lost."""

import io
import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import Any

import openpyxl
import xlrd
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import WorkSheetParser

from ..core.markup import hidden
from .common import Lines, Unreadable, row
from .word import usual_format

_LITERAL = re.compile(r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\\(.)|\[[^\]]*\]|[_*].|([$€£¥])')
_WHITE = (255, 255, 255)


def _title(name: str, is_hidden: bool) -> str:
    return f"[Sheet {name}, hidden]" if is_hidden else f"[Sheet {name}]"


def _shown(value: Any, form: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return _number(value, form) if isinstance(value, int | float) else str(value)


def _number(value: float, form: str) -> str:
    """With its percent sign, leading zeros, decimals and currency, but no mark for thousands."""
    form = form.partition(";")[0]
    digits = _LITERAL.sub("", form)
    if re.fullmatch(r"[0#]+(?:\\?[-. /][0#]+){2,}|0+\\?[- /]0+", form) and value == int(value) >= 0:
        places = iter(f"{int(value):0{len(re.findall('[0#]', form))}}")  # As in "000-000-0000".
        return re.sub("[0#]", lambda _: next(places), form.replace("\\", "")) + "".join(places)
    number = value * 100 if "%" in digits else value
    text = str(number) if isinstance(number, int) else f"{number:.15g}"
    if "e" not in text:
        whole, _, decimals = text.partition(".")
        decimals = decimals.ljust(len(re.sub(r"^[^.]*\.?(0*).*", r"\1", digits)), "0")
        whole = whole.zfill(len(digits)) if set(digits) == {"0"} else whole
        text = f"{whole}.{decimals}" if decimals else whole
    unit = "".join(map("".join, _LITERAL.findall(form))).strip(" ()-")
    return f"{text}{'%' * ('%' in digits)} {unit}".strip()


def _line(cells: list[tuple[str, bool]], is_hidden: bool) -> str:
    if is_hidden:
        return hidden(row(text for text, _ in cells))
    return row(hidden(text) if unseen else text for text, unseen in cells)


def xlsx(data: bytes) -> Lines:
    book = openpyxl.load_workbook(usual_format(data), read_only=True, data_only=True)
    for sheet in book.worksheets:
        yield _title(sheet.title, sheet.sheet_state != "visible")
        yield from filter(None, _xlsx_rows(book, sheet))


def _xlsx_rows(book: Any, sheet: Any) -> Lines:
    """Only openpyxl's parser tells what is hidden without holding the whole sheet in memory."""
    dates = {"epoch": book.epoch, "date_formats": book._date_formats}
    values, formulas = (
        WorkSheetParser(sheet._get_source(), sheet._shared_strings, data_only=stored, **dates)
        for stored in (True, False)
    )
    columns: set[int] | None = None
    for (number, cells), (_, written) in zip(values.parse(), formulas.parse(), strict=True):
        if columns is None:
            spans = filter(_is_folded, values.column_dimensions.values())
            columns = {
                n for s in spans for n in range(int(s["min"]), min(int(s["max"]), 16384) + 1)
            }
        found = {}
        for cell, source in zip(cells, written, strict=True):
            own = ReadOnlyCell(sheet, **cell)
            if own.value is not None:
                text = _shown(own.value, own.number_format)
                found[own.column] = text, own.column in columns or _is_unseen(own)
            elif source["data_type"] == "f" and own.data_type != "str":
                formula = getattr(source["value"], "text", source["value"])
                found[own.column] = (
                    f"[formula with no stored value: {formula}]",
                    own.column in columns,
                )
        placed = [found.get(n, ("", False)) for n in range(1, max(found, default=0) + 1)]
        is_folded = _is_folded(values.row_dimensions.pop(str(number), {}))
        formulas.row_dimensions.clear()
        yield _line(placed, is_folded or sheet.sheet_state != "visible")


def _is_folded(dimension: dict[str, str]) -> bool:
    size = float(dimension.get("ht") or dimension.get("width") or 1)
    return dimension.get("hidden") in ("1", "true") or not size


def _is_white(colour: Any) -> bool:
    if colour is None or colour.tint:
        return False
    named = (colour.type, colour.value) in (("theme", 0), ("indexed", 9))
    return named or str(colour.value).upper().endswith("FFFFFF")


def _is_unseen(cell: Any) -> bool:
    pattern = getattr(cell.fill, "patternType", "gradient")
    is_bare = pattern is None or (pattern == "solid" and _is_white(cell.fill.fgColor))
    return bool(cell.number_format == ";;;" or (is_bare and _is_white(cell.font.color)))


def xls(data: bytes) -> Lines:
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Unreadable("This workbook is encrypted, and needs a password.") from None
        raise
    for sheet in book.sheets():
        yield _title(sheet.name, bool(sheet.visibility))
        for number in range(sheet.nrows):
            is_folded = number in sheet.rowinfo_map and sheet.rowinfo_map[number].hidden
            if line := _line(list(_xls_cells(book, sheet, number)), is_folded or sheet.visibility):
                yield line


def _xls_cells(book: Any, sheet: Any, number: int) -> Iterator[tuple[str, bool]]:
    for column, cell in enumerate(sheet.row(number)):
        style, value = book.xf_list[cell.xf_index], cell.value
        form = getattr(book.format_map.get(style.format_key), "format_str", None) or ""
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(value, book.datemode)
            value = time(moment.hour, moment.minute, moment.second) if value < 1 else moment
        elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
            value = bool(value)
        elif cell.ctype == xlrd.XL_CELL_ERROR:
            value = xlrd.error_text_from_code[value]
        is_white = book.colour_map.get(book.font_list[style.font_index].colour_index) == _WHITE
        is_folded = column in sheet.colinfo_map and sheet.colinfo_map[column].hidden
        is_unseen = form == ";;;" or (is_white and not style.background.fill_pattern)
        yield _shown(value, form), bool(is_folded or is_unseen)
