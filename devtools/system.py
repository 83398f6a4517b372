"""The machine: its programs, packages and ports."""

import os
import shutil
import socket
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from devtools.console import DevError, step, tail
from devtools.places import CACHE, locked

LOOPBACK = "127.0.0.1"
IS_ROOT = os.geteuid() == 0

Command = Sequence[str | Path]


def run(command: Command, *, fix: str = "", **options: Any) -> str:
    """Run a program quietly and return its stdout. If it fails, show its output and the `fix`."""
    options.setdefault("input", "")
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode:
        output = tail(done.stdout + done.stderr)
        raise DevError(f"{Path(command[0]).name} failed:\n{output}\n{fix}".rstrip())
    return str(done.stdout)


def require(find: Callable[[], Path | None], package: str) -> Path:
    """Find a program. Root on Debian gets a missing one installed; others are told how."""
    if not find() and IS_ROOT and shutil.which("apt-get"):
        with locked(CACHE / "apt.lock"), step(f"Installing {package} with apt-get"):
            env = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
            run(["apt-get", "update"], env=env)
            run(["apt-get", "install", "--yes", "--no-install-recommends", package], env=env)
    if found := find():
        return found
    raise DevError(f"{package} is missing. Install it, e.g. `sudo apt-get install {package}`.")


def on_path(*names: str) -> Path | None:
    return next((Path(found) for name in names if (found := shutil.which(name))), None)


def chromium() -> Path:
    return require(lambda: on_path("chromium", "chromium-browser", "google-chrome"), "chromium")


def nginx() -> Path:
    return require(lambda: on_path("nginx", "/usr/sbin/nginx"), "nginx")


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


def port_is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return False
    return True


def is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except (ProcessLookupError, PermissionError):
        return False
    return True
