"""Runs the reader of a file within its bounds, once for each file."""

import hashlib
import os
import subprocess
import sys
import threading
from collections import OrderedDict
from pathlib import Path

from ..core.errors import Refusal
from . import reader

MAX_BYTES = 10 * 2**20
SECONDS = 8
MAX_KEPT = 8
"""The texts that a worker keeps, for the pages that follow. Each has at most ``MAX_TEXT``."""
# What Python needs to start on Windows, or to find its libraries. No secret is passed on.
_INHERITED = ("SYSTEMROOT", "TEMP", "TMP", "PYTHONHOME", "LD_LIBRARY_PATH", "PYTHONPYCACHEPREFIX")

_kept: OrderedDict[tuple[str, bytes], str] = OrderedDict()
_lock = threading.Lock()


def text_of(kind: str, data: bytes) -> str:
    key = (kind, hashlib.sha256(data).digest())
    with _lock:
        text = _kept.pop(key, None)
    text = _extract(kind, data) if text is None else text
    with _lock:
        _kept[key] = text
        while len(_kept) > MAX_KEPT:
            _kept.popitem(last=False)
    return text


def _extract(kind: str, data: bytes) -> str:
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    paths = os.pathsep.join(map(os.path.abspath, sys.path))
    try:
        done = subprocess.run(
            [sys.executable, "-m", "kernel.files.reader", kind],
            cwd=Path(__file__).parents[2],  # From inside the addon, so that Odoo is not imported.
            input=data,
            capture_output=True,
            timeout=SECONDS,
            env={**inherited, "PYTHONPATH": paths, "OMP_NUM_THREADS": "1"},
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Refusal("too_large", f"This file takes over {SECONDS} seconds to read.") from None
    errors = done.stderr.decode(errors="replace")
    if done.returncode == reader.UNREADABLE:
        message = f"{done.stdout.decode()} A person has to open it."
        raise Refusal("invalid_state", message).withholding(errors)
    # A library in C is ended by a signal when it gets no more memory.
    if done.returncode < 0 or (done.returncode and "MemoryError" in errors):
        raise Refusal("too_large", "This file takes too much memory to read.").withholding(errors)
    if done.returncode:
        raise RuntimeError(f"The reader of files failed: {errors}")
    return done.stdout.decode()
