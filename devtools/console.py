"""Progress and errors. Both go to stderr, which leaves stdout to a command's result."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager


class DevError(Exception):
    """Something that the developer can put right. The message says how."""


def say(message: str) -> None:
    print(f"dev: {message}", file=sys.stderr, flush=True)


@contextmanager
def step(title: str) -> Iterator[None]:
    """Announce slow work, and say afterwards how long it took."""
    say(f"{title} ...")
    started = time.monotonic()
    yield
    say(f"  done in {time.monotonic() - started:.0f} s")


def tail(text: str, lines: int = 40) -> str:
    return "\n".join(text.splitlines()[-lines:])
