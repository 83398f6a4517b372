"""Where things are kept: this checkout, its own state, and the cache that checkouts share."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from devtools.console import say

ROOT = Path(__file__).resolve().parent.parent
STATE = ROOT / ".dev"
SERVERS = STATE / "servers"
DEMO_PID = SERVERS / "demo.pid"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "odoo-agent-gateway"


def digest(*parts: object) -> str:
    """A short name for some content."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:10]


def write_private(path: Path, text: str) -> Path:
    """Write a file that only its owner can read, replacing the old one in a single step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    draft.touch(mode=0o600)
    draft.write_text(text)
    return draft.replace(path)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other `./dev` processes out of a block. The lock dies with its process."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"Waiting for another ./dev to finish with {path.stem}")
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def built(folder: Path, build: Callable[[Path], None], stamp: str = "") -> Path:
    """Fill `folder` once for each `stamp`. An interrupted build starts again from nothing."""
    marker = folder / ".built"

    def is_current() -> bool:
        return marker.exists() and marker.read_text() == stamp

    if not is_current():
        with locked(folder.with_name(f"{folder.name}.lock")):
            if not is_current():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                build(folder)
                marker.write_text(stamp)
    return folder
