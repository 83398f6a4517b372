"""One Odoo source with one PostgreSQL cluster: runs Odoo's commands and copies its databases."""

import configparser
import io
import os
import re
import secrets
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from devtools.addons import ALL_FOLDERS, find_addons
from devtools.console import DevError, tail
from devtools.environments import odoo_python
from devtools.places import CACHE, ROOT, STATE, digest, write_private
from devtools.postgres import ROLE, Cluster
from devtools.source import Source, find_source
from devtools.system import LOOPBACK, run

LAUNCHER = ROOT / "devtools/odoo-bin"
LOG_RECORD = re.compile(r"^(?=\d{4}-\d\d-\d\d \d\d:\S+ \d+ [A-Z]+ )", re.MULTILINE)
COMPLAINT = re.compile(r"\S+ \S+ \d+ (WARNING|ERROR|CRITICAL) ")


def complaints(log: str) -> list[str]:
    """The warnings and errors in an Odoo log, each with its traceback."""
    return [record.rstrip() for record in LOG_RECORD.split(log) if COMPLAINT.match(record)]


def scratch_name() -> str:
    """A name for a short-lived database. It holds the pid, so a leftover can be recognised."""
    return f"scratch_{os.getpid()}_{secrets.token_hex(3)}"


@dataclass(frozen=True)
class Installation:
    source: Source
    cluster: Cluster
    folders: tuple[Path, ...] = ALL_FOLDERS
    """The addons that a template gets."""
    others: tuple[Path, ...] = ()
    """Other people's addons, which are only on the path."""

    @property
    def data_dir(self) -> Path:
        return STATE / "data"

    @property
    def addons_path(self) -> str:
        ours = [folder for folder in self.folders if find_addons((folder,))]
        return ",".join(map(str, [*self.source.addon_folders, *self.others, *ours]))

    @property
    def env(self) -> dict[str, str]:
        """Environment variables for Odoo, without those that would override its configuration."""
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("PG", "ODOO_"))}
        # Without bytecode every start compiles Odoo again. It goes to the cache, not the source.
        bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(CACHE / "bytecode")}
        # Odoo restarts itself as plain `python`, without the options that it was started with.
        path = os.pathsep.join([str(odoo_python().parent), os.environ["PATH"]])
        restart = {"PATH": path, "PYTHONSAFEPATH": "1"}
        return kept | bytecode | restart | {"PYTHONPATH": str(self.source.path)}

    def config(self, options: Mapping[str, object] = {}, base: Path | None = None) -> Path:
        """Write a configuration file: `base`, then this machine's paths, then `options`."""
        parser = configparser.ConfigParser(interpolation=None)
        parser.read([base] if base else [])
        if base and self.source.version >= 19:
            parser["options"]["server_wide_modules"] += ",rpc"  # As odoo.conf asks.
        local = {
            "addons_path": self.addons_path,
            "data_dir": self.data_dir,
            "db_host": LOOPBACK,
            "db_port": self.cluster.port,
            "db_user": ROLE,
            "db_password": self.cluster.password,
            "http_interface": LOOPBACK,
            "list_db": False,
            "smtp_server": "",
        }
        parser.read_dict({"options": {k: str(v) for k, v in {**local, **options}.items()}})
        parser.write(text := io.StringIO())
        return write_private(STATE / f"config/{digest(text.getvalue())}.conf", text.getvalue())

    def command(self, *arguments: str | Path) -> list[str | Path]:
        # Odoo looks for an addon's command before it reads the configuration file.
        return [odoo_python(), "-P", LAUNCHER, f"--addons-path={self.addons_path}", *arguments]

    def on(self, database: str, *arguments: str | Path) -> list[str | Path]:
        """The command line for one of Odoo's commands on a database."""
        return self.command(*arguments, "-c", self.config(), "-d", database)

    def log_of(self, database: str, *arguments: str, script: str = "") -> str:
        """Run one of Odoo's commands to its end and return all that it printed."""
        done = subprocess.run(
            self.on(database, *arguments),
            input=script,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=self.env,
            cwd=ROOT,
            text=True,
            check=False,
        )
        if done.returncode:
            raise DevError(f"Odoo failed:\n{tail(done.stdout, 60)}")
        return done.stdout

    def load(self, database: str, *arguments: str) -> str:
        """Install (`-i`) or upgrade (`-u`) addons, and return the log."""
        demo = ["--with-demo"] if self.source.version >= 19 else []
        return self.log_of(database, "server", *arguments, *demo, "--stop-after-init", "--no-http")

    def install_cleanly(self, database: str, names: Sequence[str]) -> None:
        """Install the addons or upgrade them. A warning counts as a failure."""
        query = "SELECT name FROM ir_module_module WHERE state = 'installed'"
        installed = set(self.cluster.sql(query, database))
        # On an installed addon, --init would load even its `noupdate` data again.
        actions = {"--init": set(names) - installed, "--update": set(names) & installed}
        arguments = [f"{flag}={','.join(sorted(some))}" for flag, some in actions.items() if some]
        if found := complaints(self.load(database, *arguments)):
            raise DevError("Installing the addons logged:\n" + "\n".join(found))

    def shell(self, database: str, script: str, **variables: str) -> str:
        """Run Python in Odoo's shell and return its stdout. The script commits for itself."""
        command = self.on(database, "shell", "--no-http", "--log-level=warn")
        return run(command, input=script, env=self.env | variables, cwd=ROOT)

    def filestore(self, database: str) -> Path:
        return self.data_dir / "filestore" / database

    def audit_folder(self, database: str) -> Path:
        """Left behind, its checkpoints would make a new database of that name fail to verify."""
        return self.data_dir / "agent_gateway" / database

    def clone(self, template: str, database: str) -> None:
        shutil.rmtree(self.filestore(database), ignore_errors=True)
        # Odoo never changes a stored file, so copies can share them.
        shutil.copytree(self.filestore(template), self.filestore(database), copy_function=os.link)
        self.cluster.sql(f'CREATE DATABASE "{database}" TEMPLATE "{template}"')

    def rename(self, database: str, name: str) -> None:
        shutil.rmtree(self.filestore(name), ignore_errors=True)
        self.filestore(database).rename(self.filestore(name))
        self.cluster.sql(f'ALTER DATABASE "{database}" RENAME TO "{name}"')

    def drop(self, database: str) -> None:
        self.cluster.sql(f'DROP DATABASE IF EXISTS "{database}" WITH (FORCE)')
        shutil.rmtree(self.filestore(database), ignore_errors=True)
        shutil.rmtree(self.audit_folder(database), ignore_errors=True)

    @contextmanager
    def scratch(self, template: str | None = None) -> Iterator[str]:
        """A database name that is dropped after the block; with `template`, a copy of that."""
        name = scratch_name()
        try:
            if template:
                self.clone(template, name)
            yield name
        finally:
            self.drop(name)


@contextmanager
def open_installation(folders: tuple[Path, ...] = ALL_FOLDERS) -> Iterator[Installation]:
    """The chosen Odoo with this checkout's cluster running."""
    installation = Installation(find_source(), Cluster(), folders)
    odoo_python()
    with installation.cluster.in_use():
        yield installation
