"""The released commit, a database that it has worked in, and that database after an upgrade."""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from devtools.addons import PRODUCT_FOLDERS, addon_names
from devtools.console import DevError
from devtools.installation import Installation, complaints, open_installation, scratch_name
from devtools.places import CACHE, ROOT, built, digest, locked
from devtools.server import Server
from devtools.system import run
from devtools.templates import base_database
from harness import released_reach, released_work, web_session
from harness.clients import Json, McpClient
from harness.site import Site

COMMIT = "026323b"
THIRD_PARTY = ROOT / "tests/released"
# Odoo warns of each button that it refuses, and Odoo 19 of each use of XML-RPC.
ROUTINE = re.compile(r"(\S+ ){3}WARNING \S+ odoo\.(http|addons\.rpc\.\S+):")


@dataclass(frozen=True)
class Upgraded:
    site: Site
    before: Json
    """What `released_work.fill` noted under the release."""
    export: Path
    """The audit as the release exported it."""
    log: str
    """Of the upgrade itself."""


def source() -> Path:
    """The released commit's addons, example and bridge, out of git's history."""

    def build(folder: Path) -> None:
        archive = folder / "source.tar"
        fix = (
            f"The upgrade test needs commit {COMMIT}, the last release, in git's history."
            " In a shallow clone, run `git fetch --unshallow`."
        )
        paths = ["addons", "examples", "bridge/src"]
        run(["git", "archive", "--output", archive, COMMIT, *paths], cwd=ROOT, fix=fix)
        run(["tar", "-xf", archive, "-C", folder])
        archive.unlink()

    return built(CACHE / f"release-{COMMIT}", build)


def bridge_command() -> list[str]:
    """Starts the released bridge in place of this checkout's."""
    path = f"import sys; sys.path.insert(0, {str(source() / 'bridge/src')!r})"
    return [sys.executable, "-c", f"{path}; from odoo_agent_bridge.cli import main; exit(main())"]


def bridge(site: Site, key: str) -> McpClient:
    python, *arguments = bridge_command()
    return McpClient(python, site.url, site.db, key, args=arguments)


def failures(log: str) -> list[str]:
    """The warnings and errors in a server's log that ordinary use does not cause."""
    return [record for record in complaints(log) if not ROUTINE.match(record)]


@contextmanager
def upgraded() -> Iterator[Upgraded]:
    """Upgrade as docs/install.md says, and serve. Other people's addons stay as they were."""
    folders = (*PRODUCT_FOLDERS, source() / "examples", THIRD_PARTY)
    with open_installation(folders) as odoo, odoo.scratch() as database:
        before, export = _restore(odoo, database)
        log = odoo.load(database, "-u", "agent_gateway")
        with _serving(odoo, database) as site:
            yield Upgraded(site, before, export, log)


@contextmanager
def _serving(odoo: Installation, database: str) -> Iterator[Site]:
    server = Server(odoo, scratch_name(), [database], options={"max_cron_threads": 0})
    server.start()
    try:
        yield Site(server, database)
    finally:
        server.kill()


def _restore(odoo: Installation, database: str) -> tuple[Json, Path]:
    """Copy the released database from the cache. Its keys and proposals age, so it lasts a day."""
    base = base_database(odoo)
    modules = (released_reach, released_work, web_session, sys.modules[__name__])
    files = [Path(str(module.__file__)) for module in modules]
    files += sorted(path for path in THIRD_PARTY.glob("*/*") if path.is_file())
    saved = CACHE / f"released-{base}-{digest(*(file.read_bytes() for file in files))}"
    today = datetime.now(UTC).date().isoformat()
    with locked(saved.with_name(f"{saved.name}-in-use.lock")):
        built(saved, lambda folder: _build(odoo, base, folder), today)
        odoo.cluster.restore(database, saved / "dump")
        shutil.copytree(saved / "filestore", odoo.filestore(database))
        shutil.copytree(saved / "audit", odoo.audit_folder(database))
        export = shutil.copy(saved / "export.jsonl", odoo.audit_folder(database))
        return json.loads((saved / "facts.json").read_text()), Path(export)


def _build(odoo: Installation, base: str, folder: Path) -> None:
    folder.chmod(0o700)  # It gets keys and passwords, if only those of a test database.
    old = replace(odoo, folders=(source() / "addons", source() / "examples", THIRD_PARTY))
    with old.scratch(base) as database:
        old.install_cleanly(database, addon_names(old.folders))
        with _serving(old, database) as site:
            facts = released_work.fill(site, folder / "export.jsonl")
        if found := failures(site.log.read_text()):
            raise DevError("The released addons logged:\n" + "\n".join(found))
        (folder / "facts.json").write_text(json.dumps(facts, indent=1))
        old.cluster.dump(database, folder / "dump")
        shutil.copytree(old.filestore(database), folder / "filestore")
        shutil.copytree(old.audit_folder(database), folder / "audit")
