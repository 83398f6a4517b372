"""A value from an agent, checked against the type of the field that it is meant for."""

import contextlib
from datetime import date, datetime, time, timedelta
from typing import Any

import pytz
from dateutil.parser import isoparse

from ..core.arguments import to_boolean, to_date, to_number, to_text
from ..core.errors import invalid
from ..core.schema import MAX_ID
from .types import TEXT_TYPES, Env, Field


def coerce(env: Env, field: Field, value: Any, timezone: Any) -> Any:
    """One value as the ORM takes it. For a relation that is one id."""
    name = field.name
    if field.type == "boolean":
        return value is not None and to_boolean(value, name)
    if value is None or value is False:
        return False
    if field.type in TEXT_TYPES:
        return to_text(value, name)
    if field.type == "selection":
        return _selection(env, field, value)
    if field.relational or name == "id":
        return _record_id(field, value)
    if field.type == "date":
        return to_date(value, name).isoformat()
    if field.type == "datetime":
        return _moment(value, name, timezone)
    number = to_number(value, name, whole=field.type == "integer")
    if field.type == "integer" and abs(number) > MAX_ID:
        raise invalid(f"{name} must lie between -{MAX_ID} and {MAX_ID}.")
    return number


def _selection(env: Env, field: Field, value: Any) -> str:
    """A value as it is stored, as a number where it is one, or by its label."""
    choices = {str(key): str(label) for key, label in field._description_selection(env)}
    if str(value) in choices:
        return str(value)
    typed = str(value).strip().casefold()
    meant = [key for key in choices if typed in (key.casefold(), choices[key].casefold())]
    if len(meant) != 1:
        listed = [
            key if key == label.lower() else f"{key} ({label})" for key, label in choices.items()
        ]
        more = ", …" if len(listed) > 30 else ""
        raise invalid(f"{field.name} must be one of: {', '.join(listed[:30])}{more}.")
    return meant[0]


def _record_id(field: Field, value: Any) -> int:
    # Odoo would match text against names, email addresses and tax ids.
    if isinstance(value, str) and not value.strip().isdecimal():
        raise invalid(f"{field.name} takes record ids, not text. Search for the record first.")
    record_id = int(to_number(value, field.name, whole=True))
    if not (0 if field.name == "id" else 1) <= record_id <= MAX_ID:
        raise invalid(f"{field.name} takes record ids from 1, or null for none.")
    return record_id


def is_day(value: Any) -> bool:
    """Whether a value for a time names a whole day."""
    return isinstance(value, str) and ":" not in value and len(value.strip()) <= 10


def day_bounds(day: date | str, timezone: Any) -> tuple[str, str]:
    """The first moment of a day in a time zone and of the next, as Odoo stores times."""
    first = datetime.combine(date.fromisoformat(str(day)), time())
    return _stored(first, timezone), _stored(later(first, days=1), timezone)


def within_day(day: date | str, timezone: Any, other: Any) -> str:
    """A time for a bare day: its noon, or else a time that is on that day in both time zones."""
    noon = _stored(datetime.combine(date.fromisoformat(str(day)), time(12)), timezone)
    starts, ends = zip(day_bounds(day, timezone), day_bounds(day, other), strict=True)
    if starts[1] <= noon < ends[1]:
        return noon
    if max(starts) >= min(ends):
        return within_day(day, other, other)
    start, end = map(datetime.fromisoformat, (max(starts), min(ends)))
    return (start + (end - start) / 2).isoformat(" ", "seconds")


def later(moment: datetime, **step: int) -> datetime:
    return moment + min(timedelta(**step), datetime.max - moment)


def _moment(value: Any, name: str, timezone: Any) -> str:
    with contextlib.suppress(ValueError, OverflowError):
        if len(text := to_text(value, name).strip()) > len("2027-03"):
            return _stored(isoparse(text), timezone)
    raise invalid(f"{name} must be an ISO 8601 time, as in 2027-03-10T09:00:00+02:00.")


def _stored(moment: datetime, timezone: Any) -> str:
    if not moment.tzinfo:
        # pytz looks a day to either side, which the calendar's first and last days do not have.
        within = min(max(moment, datetime(1, 1, 3)), datetime(9999, 12, 29))
        moment = moment.replace(tzinfo=timezone.localize(within).tzinfo)
    try:
        moment = moment.astimezone(pytz.utc)
    except OverflowError:
        moment = datetime.min if moment.year == 1 else datetime.max
    return moment.replace(tzinfo=None).isoformat(" ", "seconds")
