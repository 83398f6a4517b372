"""The demo: a lasting database and its server, and the commands that work on them."""

import json
import os
import subprocess
import sys
from typing import Any

from devtools.addons import PRODUCT_FOLDERS, addon_names, exact_fingerprint, find_addons
from devtools.console import DevError, say, step
from devtools.environments import bridge_executable, client_python
from devtools.installation import Installation, open_installation
from devtools.leftovers import stop_abandoned_processes
from devtools.places import DEMO_PID, ROOT, STATE, locked, write_private
from devtools.postgres import Cluster
from devtools.server import Server, stop_recorded
from devtools.system import port_is_free
from devtools.templates import base_database

DETAILS = STATE / "demo.json"
DEFAULT_PORT = "8069"


def demo(arguments: list[str]) -> int:
    """Set up a demo, play an agent's work and leave Odoo running. --reset starts it afresh."""
    if set(arguments) - {"--reset"}:
        raise DevError("The only option of ./dev demo is --reset. ODOO_PORT moves the port.")
    port = _port()
    with open_installation(PRODUCT_FOLDERS) as odoo, locked(STATE / "demo.lock"):
        bridge = bridge_executable()
        stop_recorded(DEMO_PID)
        if not port_is_free(port):
            raise DevError(f"Port {port} is taken. Choose another: ODOO_PORT=8070 ./dev demo")
        database = _database(odoo)
        if arguments:
            odoo.drop(database)
        _install_or_upgrade(odoo, database)
        server = Server(odoo, DEMO_PID.stem, [database], port=port, base_config=ROOT / "odoo.conf")
        programs = {"bridge": str(bridge), "odoo_source": str(odoo.source.path)}
        details = _populate(odoo, database, server.url) | programs
        write_private(DETAILS, json.dumps(details, indent=2) + "\n")
        with step(f"Starting Odoo (log: {server.log})"):
            server.start()
        return subprocess.call([client_python(), "-m", "demo.play", DETAILS], cwd=ROOT)


def _port() -> int:
    port = os.environ.get("ODOO_PORT") or DEFAULT_PORT
    if not (port.isdecimal() and 0 < int(port) < 2**16):
        raise DevError(f"ODOO_PORT must be a port number, not {port!r}.")
    return int(port)


def _database(odoo: Installation) -> str:
    return f"demo{odoo.source.version}"


def _install_or_upgrade(odoo: Installation, database: str) -> None:
    names = addon_names(odoo.folders)
    fingerprint = exact_fingerprint(find_addons(odoo.folders))
    stamp = STATE / f"{database}.installed"
    if database not in odoo.cluster.databases():
        stamp.unlink(missing_ok=True)
        odoo.clone(base_database(odoo), database)
    if not stamp.exists() or stamp.read_text() != fingerprint:
        with step(f"{'Upgrading' if stamp.exists() else 'Installing'} the addons"):
            odoo.install_cleanly(database, names)
        stamp.write_text(fingerprint)


def _populate(odoo: Installation, database: str, url: str) -> dict[str, Any]:
    script = (ROOT / "demo/populate.py").read_text()
    with step("Importing the policy and issuing keys"):
        return dict(json.loads(odoo.shell(database, script, DEMO_URL=url)))


def _on_demo_database(*arguments: str) -> int:
    """With the demo's own Odoo, unless ODOO_SRC names another. Nothing is set up for this."""
    if not DETAILS.exists():
        raise DevError("There is no demo database. Run ./dev demo first.")
    os.environ.setdefault("ODOO_SRC", json.loads(DETAILS.read_text()).get("odoo_source", ""))
    with open_installation(PRODUCT_FOLDERS) as odoo:
        if _database(odoo) not in odoo.cluster.databases():
            raise DevError(
                f"There is no demo database for Odoo {odoo.source.version}. "
                "Run ./dev demo first, with the same ODOO_SRC."
            )
        return subprocess.call(odoo.on(_database(odoo), *arguments), env=odoo.env)


def admin(arguments: list[str]) -> int:
    """Run the `agent_gateway` command on the demo database, e.g. `admin verify-audit`."""
    if {"-h", "--help"}.intersection(arguments or ["--help"]) and not DETAILS.exists():
        print(f"usage: ./dev admin SUBCOMMAND [ARGUMENTS]\n\n{admin.__doc__}")
        print("This help lists the subcommands once ./dev demo has run.")
        return 0
    return _on_demo_database("agent_gateway", *(arguments or ["--help"]))


def shell(arguments: list[str]) -> int:
    """Open Odoo's shell on the demo database, or run the script on stdin there."""
    quiet = [] if sys.stdin.isatty() else ["--log-level=warn"]
    return _on_demo_database("shell", "--no-http", *quiet, *arguments)


def stop(_arguments: list[str]) -> int:
    """Stop the demo and PostgreSQL. Their data is kept."""
    say("Stopped the demo" if stop_recorded(DEMO_PID) else "The demo is not running")
    stop_abandoned_processes()
    cluster = Cluster()
    if cluster.is_running:
        with cluster.in_use():
            pass  # Leaving stops the cluster, unless another command is still using it.
        say("PostgreSQL is still in use" if cluster.is_running else "Stopped PostgreSQL")
    return 0
