"""Clears away what a killed run left behind: servers, clusters, databases and logs."""

import signal
import time

from devtools.installation import Installation
from devtools.places import SERVERS, STATE
from devtools.postgres import Cluster
from devtools.server import stop_recorded
from devtools.system import is_alive

LOG_SECONDS = 24 * 3600


def _is_abandoned(name: str) -> bool:
    """Whether `name` came from `scratch_name()` in a process that has ended."""
    return name.startswith("scratch_") and not is_alive(int(name.split("_")[1]))


def stop_abandoned_processes() -> None:
    for pid_file in SERVERS.glob("*.pid"):
        if _is_abandoned(pid_file.stem):
            stop_recorded(pid_file, signal.SIGKILL)
    for folder in Cluster().folder.parent.glob("scratch_*"):
        if _is_abandoned(folder.name):
            Cluster(folder.name).destroy()


def clear_leftovers(odoo: Installation) -> None:
    stop_abandoned_processes()
    for name in filter(_is_abandoned, odoo.cluster.databases()):
        odoo.drop(name)
    for log in STATE.glob("logs/scratch_*"):
        if log.stat().st_mtime < time.time() - LOG_SECONDS:
            log.unlink(missing_ok=True)
