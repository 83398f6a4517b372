"""A private PostgreSQL cluster on loopback, with PostgreSQL's own durability settings."""

import fcntl
import os
import pwd
import secrets
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from devtools.console import DevError, tail
from devtools.places import DEMO_PID, ROOT, STATE, digest, locked, write_private
from devtools.system import (
    IS_ROOT,
    LOOPBACK,
    Command,
    free_port,
    on_path,
    port_is_free,
    require,
    run,
)

ROLE = "odoo"  # Odoo refuses to connect as `postgres`.


@cache
def programs() -> Path:
    """The folder of the server's programs, which Debian keeps off the PATH."""

    def find() -> Path | None:
        debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
        return on_path("initdb") or max(debian, key=lambda p: float(p.parts[-3]), default=None)

    return require(find, "postgresql").resolve().parent


def _as_owner() -> dict[str, Any]:
    """Options that run a program as the cluster's owner, since PostgreSQL refuses root."""
    if not IS_ROOT:
        return {}
    try:
        account = pwd.getpwnam("postgres")
    except KeyError:
        raise DevError("Run ./dev as an ordinary user, or add the user `postgres`.") from None
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": [], "cwd": "/"}


def _succeeds_as_owner(command: Command) -> bool:
    return not subprocess.run(command, capture_output=True, check=False, **_as_owner()).returncode


@cache
def _home() -> Path:
    """Where this checkout's clusters live: in .dev, if their owner can get there."""
    STATE.mkdir(exist_ok=True)
    if _succeeds_as_owner(["test", "-x", STATE]):
        return STATE
    elsewhere = Path("/var/lib/odoo-agent-gateway", digest(ROOT))
    for folder in (elsewhere.parent, elsewhere):
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)
    return elsewhere


class Cluster:
    def __init__(self, name: str = "postgres") -> None:
        self.folder = _home() / name
        self._data = self.folder / "data"
        self._password = self.folder / "password"
        self._port = self.folder / "port"
        self.log = self.folder / "log"

    @property
    def port(self) -> int:
        return int(self._port.read_text())

    @property
    def password(self) -> str:
        return self._password.read_text()

    @property
    def is_running(self) -> bool:
        return _succeeds_as_owner([programs() / "pg_ctl", "status", "-D", self._data])

    def start(self) -> None:
        if self.is_running:
            return
        if not self._data.exists():
            self._create()
        if not (self._port.exists() and port_is_free(self.port)):
            write_private(self._port, str(free_port()))
        settings = f"-p {self.port} -h {LOOPBACK} -k '' -c max_connections=300"
        try:
            self._control("start", "--log", str(self.log), "--options", settings)
        except DevError as error:
            raise DevError(f"{error}\n{tail(self.log.read_text(), 10)}") from None

    def stop(self, mode: str = "fast") -> None:
        """Mode `immediate` is a crash: the next start recovers from the write-ahead log."""
        if self.is_running:
            self._control("stop", "--mode", mode)

    def restart(self, mode: str = "fast") -> None:
        self.stop(mode)
        self.start()

    def dump(self, database: str, file: Path) -> None:
        self.client("pg_dump", "--format=custom", "--compress=1", "--file", file, database)

    def restore(self, database: str, file: Path) -> None:
        self.sql(f'CREATE DATABASE "{database}"')
        self.client("pg_restore", "--single-transaction", "--dbname", database, file)
        self.sql("ANALYZE", database)

    def destroy(self) -> None:
        self.stop("immediate")
        shutil.rmtree(self.folder)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Run the cluster for a block. The last process to leave stops it, unless a demo runs."""
        gate = STATE / "postgres.lock"
        with (STATE / "postgres.users").open("a") as users:
            with locked(gate):
                fcntl.flock(users, fcntl.LOCK_SH)
                self.start()
            try:
                yield
            finally:
                with locked(gate):
                    if _is_only_holder(users.fileno()) and not DEMO_PID.exists():
                        self.stop()
                    fcntl.flock(users, fcntl.LOCK_UN)

    def client(self, program: str, *arguments: str | Path) -> str:
        """Run psql, pg_dump or the like against this cluster."""
        connection = {
            "PGHOST": LOOPBACK,
            "PGPORT": str(self.port),
            "PGUSER": ROLE,
            "PGPASSWORD": self.password,
        }
        return run([programs() / program, *arguments], env=connection)

    def sql(self, query: str, database: str = "postgres") -> list[str]:
        """Run one statement and return its rows as lines."""
        return self.client("psql", "-XAtq", "-d", database, "-c", query).splitlines()

    def databases(self) -> list[str]:
        """The names of all databases, oldest first."""
        return self.sql("SELECT datname FROM pg_database ORDER BY oid")

    def _control(self, action: str, *arguments: str) -> None:
        run([programs() / "pg_ctl", action, "--wait", "-D", self._data, *arguments], **_as_owner())

    def _create(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(mode=0o700)
        write_private(self._password, secrets.token_urlsafe())
        if owner := _as_owner():
            for path in (self.folder, self._password):
                os.chown(path, owner["user"], owner["group"])
        draft = self.folder / "draft"
        access = ["--username", ROLE, "--auth=scram-sha-256", f"--pwfile={self._password}"]
        text = ["--encoding=UTF8", "--lc-collate=C", "--locale=C.UTF-8"]
        run([programs() / "initdb", *access, *text, "--no-sync", draft], **_as_owner())
        draft.rename(self._data)


def _is_only_holder(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
