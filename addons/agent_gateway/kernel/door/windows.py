"""When a quota opens again, and the refusal that says so."""

import math
from datetime import datetime

import pytz

from ..core.errors import Refusal
from ..orm.values import day_bounds


def next_midnight(now: float, timezone: str) -> float:
    zone = pytz.timezone(timezone)
    _, end = day_bounds(datetime.fromtimestamp(now, zone).date(), zone)
    return datetime.fromisoformat(f"{end}+00:00").timestamp()


def quota_exceeded(wording: str, limit: float, left: float, wait: float) -> Refusal:
    seconds = max(math.ceil(wait), 1)
    message = f"The quota of {limit} {wording} has {max(left, 0)} left. Retry in {seconds} seconds."
    return Refusal("quota_exceeded", message, retry_after=seconds)
