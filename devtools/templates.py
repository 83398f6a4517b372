"""The databases that others are cloned from.

The base is Odoo's apps with their demo data. It takes minutes, so the machine's cache keeps a
dump of it. A test template is the base with this checkout's addons installed.
"""

import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from devtools.addons import exact_fingerprint, find_addons, outline_fingerprint
from devtools.console import step
from devtools.installation import Installation
from devtools.places import CACHE, ROOT, STATE, built, digest, locked
from devtools.postgres import programs

APPS = ",".join((ROOT / "demo/apps.txt").read_text().split())
# Odoo's --load-language would also make Spanish the default for every contact and user.
FINISHING_SCRIPT = f"""{(ROOT / "demo/offline.py").read_text()}
odoo.tools.translate.load_language(env.cr, "es_ES")
env["ir.qweb"]._pregenerate_assets_bundles()
env.cr.commit()
"""
TEMPLATES_KEPT = 6
TEMPLATE_VARIABLE = "DEV_TEMPLATE"  # Tells the harness which template this run chose.


def base_database(odoo: Installation) -> str:
    """The name of the base database in this checkout's cluster."""

    def fill(draft: str, _folder: Path) -> None:
        stock = replace(odoo, folders=())
        with step(f"Installing Odoo {odoo.source.version}'s apps and demo data (about 4 minutes)"):
            stock.load(draft, "-i", APPS)
            stock.shell(draft, FINISHING_SCRIPT)

    recipe = digest(odoo.source, APPS, FINISHING_SCRIPT, programs())
    return cached_database(odoo, f"base{odoo.source.version}_{recipe}", fill)


def cached_database(
    odoo: Installation, name: str, fill: Callable[[str, Path], None], start: str | None = None
) -> str:
    """Have the database `name` in this checkout's cluster. It is built once on a machine.

    `fill` gets a copy of `start`, and the folder `CACHE / name` for any files of its own.
    """

    def build(folder: Path) -> None:
        with odoo.scratch(start) as draft:
            fill(draft, folder)
            odoo.cluster.dump(draft, folder / "dump")
            shutil.copytree(odoo.filestore(draft), folder / "filestore")
            odoo.cluster.sql("VACUUM ANALYZE", draft)
            odoo.drop(name)  # One from before the cache was cleared would not fit the new files.
            odoo.rename(draft, name)

    with locked(STATE / f"{name}.lock"):
        saved = built(CACHE / name, build)
        if name not in odoo.cluster.databases():
            _restore(odoo, name, saved)
    return name


def _restore(odoo: Installation, name: str, saved: Path) -> None:
    with step(f"Restoring {name} from the cache"), odoo.scratch() as draft:
        odoo.cluster.restore(draft, saved / "dump")
        shutil.copytree(saved / "filestore", odoo.filestore(draft))
        odoo.rename(draft, name)


def addons_template(odoo: Installation, *, exact: bool = True, base: str = "") -> str:
    """The name of a database that has every addon installed.

    Unless `exact`, a template stays good while only the bodies of functions change.
    """
    base = base or base_database(odoo)
    addons = find_addons(odoo.folders)
    if not addons:
        return base
    family = f"template{odoo.source.version}_"
    outline = f"{family}{digest(base, outline_fingerprint(addons))}_"
    name = outline + exact_fingerprint(addons)
    with locked(STATE / f"{family}build.lock"):
        existing = [db for db in odoo.cluster.databases() if db.startswith(family)]
        if usable := [db for db in existing if db.startswith(name if exact else outline)]:
            return usable[-1]
        with step("Installing the addons into a test template"), odoo.scratch(base) as draft:
            odoo.install_cleanly(draft, [addon.name for addon in addons])
            odoo.rename(draft, name)
        for old in existing[: 1 - TEMPLATES_KEPT]:
            odoo.drop(old)
    return name
