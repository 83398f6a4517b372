"""The released commits, a database that each has worked in, and those after an upgrade."""

import json
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from devtools.addons import PRODUCT_FOLDERS, addon_names
from devtools.console import DevError, step
from devtools.installation import Installation, complaints, open_installation, scratch_name
from devtools.places import CACHE, ROOT, built, digest
from devtools.server import Server
from devtools.system import run
from devtools.templates import base_database, cached_database
from harness import released_roles, released_work
from harness.clients import Json, McpClient
from harness.site import Site

THIRD_PARTY = ROOT / "tests/released"
# Odoo warns of each button that it refuses, and Odoo 19 of each use of XML-RPC.
ROUTINE = re.compile(r"(\S+ ){3}WARNING \S+ odoo\.(http|addons\.rpc\.\S+):")
# The keys and proposals in a released database age, so it is built again after this long.
KEPT_SECONDS = 5 * 86400


@dataclass(frozen=True)
class Release:
    version: str
    commit: str
    work: type[released_work.Work]
    has_api: bool
    """Whether addons that were written for it keep working unchanged."""

    @property
    def source(self) -> Path:
        """Its addons, example and bridge, out of git's history."""

        def build(folder: Path) -> None:
            archive = folder / "source.tar"
            fix = (
                f"The upgrade test needs commit {self.commit}, a release, in git's history."
                " In a shallow clone, run `git fetch --unshallow`."
            )
            paths = ["addons", "examples", "bridge/src"]
            run(["git", "archive", "--output", archive, self.commit, *paths], cwd=ROOT, fix=fix)
            run(["tar", "-xf", archive, "-C", folder])
            archive.unlink()

        return built(CACHE / f"release-{self.commit}", build)

    @property
    def other_addons(self) -> tuple[Path, ...]:
        return (self.source / "examples", *([THIRD_PARTY] if self.has_api else []))

    @property
    def bridge_command(self) -> list[str]:
        """Starts its bridge in place of this checkout's."""
        path = f"import sys; sys.path.insert(0, {str(self.source / 'bridge/src')!r})"
        start = "from odoo_agent_bridge.cli import main; exit(main())"
        return [sys.executable, "-c", f"{path}; {start}"]

    def bridge(self, site: Site, key: str) -> McpClient:
        python, *arguments = self.bridge_command
        return McpClient(python, site.url, site.db, key, args=arguments)


FIRST = Release("1.0", "026323b", released_work.Work, has_api=False)
LATEST = Release("1.1", "e9c5f86", released_roles.RoleWork, has_api=True)
RELEASES = (FIRST, LATEST)


@dataclass(frozen=True)
class Upgraded:
    site: Site
    before: Json
    """What the release's `Work` noted."""
    export: Path
    """The audit as the release exported it."""
    log: str
    """Of the upgrade itself."""


def failures(log: str) -> list[str]:
    """The warnings and errors in a server's log that ordinary use does not cause."""
    return [record for record in complaints(log) if not ROUTINE.match(record)]


@contextmanager
def upgraded(release: Release) -> Iterator[Upgraded]:
    """Upgrade as docs/install.md says, and serve. Addons that keep to `api` stay as they were."""
    others = release.other_addons if release.has_api else (ROOT / "examples",)
    with open_installation((*PRODUCT_FOLDERS, *others)) as odoo:
        worked_in = _database(odoo, release)
        saved = CACHE / worked_in
        with odoo.scratch(worked_in) as database:
            shutil.copytree(saved / "audit", odoo.audit_folder(database))
            before = json.loads((saved / "facts.json").read_text())
            log = odoo.load(database, "-u", "agent_gateway")
            with _serving(odoo, database) as site:
                yield Upgraded(site, before, saved / "export.jsonl", log)


@contextmanager
def _serving(odoo: Installation, database: str) -> Iterator[Site]:
    server = Server(odoo, scratch_name(), [database], options={"max_cron_threads": 0})
    server.start()
    try:
        yield Site(server, database)
    finally:
        server.kill()


def _database(odoo: Installation, release: Release) -> str:
    """A database as the release left it. The cache has its notes, its audit's files and a dump."""
    old = replace(odoo, folders=(release.source / "addons", *release.other_addons))

    def fill(database: str, folder: Path) -> None:
        folder.chmod(0o700)  # It gets keys and passwords, if only those of a test database.
        with step(f"Working under release {release.version}"):
            old.install_cleanly(database, addon_names(old.folders))
            with _serving(old, database) as site:
                facts = release.work(site).fill(folder / "export.jsonl")
        if found := failures(site.log.read_text()):
            raise DevError("The released addons logged:\n" + "\n".join(found))
        (folder / "facts.json").write_text(json.dumps(facts, indent=1))
        shutil.copytree(old.audit_folder(database), folder / "audit")

    base = base_database(odoo)
    files = [*Path(__file__).parent.glob("released_*.py"), *THIRD_PARTY.glob("*/*.*")]
    recipe = digest(base, time.time() // KEPT_SECONDS, *(f.read_bytes() for f in sorted(files)))
    family = f"released{odoo.source.version}_{release.commit}_"
    name = cached_database(odoo, family + recipe, fill, base)
    for outdated in odoo.cluster.databases():
        if outdated.startswith(family) and outdated != name:
            odoo.drop(outdated)
    return name
