"""An Odoo server in the background, known by its recorded process id.

The server holds a lock on its own pid file, and its workers inherit it. While that lock is held the
id is theirs, so a stale file never gets another program signalled.
"""

import fcntl
import os
import signal
import subprocess
import time
import urllib.request
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from devtools.console import DevError, tail
from devtools.installation import Installation
from devtools.places import ROOT, SERVERS, STATE
from devtools.system import LOOPBACK, free_port

START_SECONDS = 180
STOP_SECONDS = 15


class Server:
    def __init__(
        self,
        installation: Installation,
        name: str,
        databases: Sequence[str],
        *,
        port: int | None = None,
        options: Mapping[str, object] = {},
        base_config: Path | None = None,
    ) -> None:
        self.installation = installation
        self.port = port or free_port()
        self.url = f"http://{LOOPBACK}:{self.port}"
        self.log = STATE / f"logs/{name}.log"
        self.pid_file = SERVERS / f"{name}.pid"
        self._options = {"db_name": ",".join(databases), **options}
        self._base_config = base_config

    def start(self) -> None:
        """Return once the server answers."""
        config = self.installation.config(self._options, self._base_config)
        ports = [f"--http-port={self.port}", f"--gevent-port={free_port()}"]
        for folder in (SERVERS, self.log.parent):
            folder.mkdir(exist_ok=True)
        with self.log.open("a") as log, self.pid_file.open("w") as pid_file:
            fcntl.flock(pid_file, fcntl.LOCK_EX)
            self.process = subprocess.Popen(
                self.installation.command("server", "-c", config, *ports),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self.installation.env,
                cwd=ROOT,
                start_new_session=True,
                pass_fds=[pid_file.fileno()],
            )
            pid_file.write(str(self.process.pid))
        self._wait_until_it_answers()

    def kill(self) -> None:
        """End the server and its workers at once, as a crash would."""
        stop_recorded(self.pid_file, signal.SIGKILL)
        self.process.wait()

    def _wait_until_it_answers(self) -> None:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), direct.open(f"{self.url}/web/health", timeout=START_SECONDS):
                return
            time.sleep(0.1)
        self.kill()
        raise DevError(f"Odoo did not start. The end of {self.log}:\n{tail(self.log.read_text())}")


def _is_running(pid_file: Path) -> bool:
    try:
        with pid_file.open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


def stop_recorded(pid_file: Path, first: signal.Signals = signal.SIGTERM) -> bool:
    """End the server that `pid_file` records. Returns whether it was running."""
    was_running = _is_running(pid_file)
    for signum in (first, signal.SIGKILL):
        if _is_running(pid_file):
            with suppress(ProcessLookupError):
                os.killpg(int(pid_file.read_text()), signum)
        deadline = time.monotonic() + STOP_SECONDS
        while _is_running(pid_file) and time.monotonic() < deadline:
            time.sleep(0.05)
    pid_file.unlink(missing_ok=True)
    return was_running
