"""`./dev compat`: the roles' everyday jobs and the sweep, on a database as customers have them."""

import os
import re
from dataclasses import replace
from pathlib import Path

from devtools.addons import ALL_FOLDERS
from devtools.console import DevError, step
from devtools.environments import REQUIREMENTS, odoo_python, uv
from devtools.installation import Installation, open_installation
from devtools.leftovers import clear_leftovers
from devtools.places import CACHE, ROOT, built, digest
from devtools.source import find_source
from devtools.sweep import SHOWN, TESTS
from devtools.system import run
from devtools.templates import addons_template, base_database, cached_database
from devtools.testing import addon_tests

FURTHER_APPS = (
    *("stock_delivery", "sale_loyalty", "sale_margin", "mrp", "website_sale", "l10n_de"),
    *("hr_expense", "hr_timesheet"),
)
OCA_LOCK = REQUIREMENTS / "oca.txt"
FOLDER = ROOT / "tests/compat"
JOBS = FOLDER / "compat_agent_gateway/tests"
SWEEP = f"{TESTS}::TestSweep::test_nothing_unattended_reaches_level_2_or_an_outsider"
# The further apps bring scheduled jobs of their own, and Peppol looks contacts up outside.
FINISHING_SCRIPT = """
(env["ir.cron"].search([]) - env.ref("base.autovacuum_job")).write({"active": False})
env["res.company"].search([]).write({"iap_enrich_auto_done": True})
env["ir.config_parameter"].set_param("account_peppol.edi.mode", "demo")
env.cr.commit()
"""


def compat(arguments: list[str]) -> int:
    """Run every role's jobs and the sweep on Odoo 18 with further apps and OCA addons."""
    if find_source().version != 18:
        raise DevError("The OCA addons are those for Odoo 18. Point ODOO_SRC at a checkout of it.")
    rebuild = "--rebuild" in arguments
    options = [argument for argument in arguments if argument != "--rebuild"]
    named = any(".py" in argument for argument in options)
    os.environ.setdefault("SWEEP_ALL", "1")
    with open_installation((*ALL_FOLDERS, FOLDER)) as own:
        clear_leftovers(own)
        odoo = replace(own, others=(_oca_addons(),))
        template = addons_template(odoo, base=_database(odoo), exact=rebuild or not named)
        paths = [] if named else [str(JOBS), SWEEP]
        tally = addon_tests(odoo, template, [*paths, *SHOWN, *options], "")
    print(tally)
    return 0 if tally.is_success else 1


def _oca_addons() -> Path:
    def install(folder: Path) -> None:
        options = ["--no-deps", "--python", str(odoo_python()), "--target", str(folder)]
        with step("Downloading the OCA addons"):
            run([uv(), "pip", "install", *options, "--requirement", OCA_LOCK])

    return built(CACHE / f"oca-{digest(OCA_LOCK.read_text())}", install) / "odoo/addons"


def _database(odoo: Installation) -> str:
    """The base with the further apps and the OCA addons, and none of this checkout's."""
    addons = [*FURTHER_APPS, *re.findall(r"^odoo-addon-(\w+)", OCA_LOCK.read_text(), re.MULTILINE)]

    def fill(draft: str, _folder: Path) -> None:
        stock = replace(odoo, folders=())
        with step("Installing the further apps and the OCA addons (about 6 minutes)"):
            stock.load(draft, "-i", ",".join(addons))
            stock.shell(draft, FINISHING_SCRIPT)

    base = base_database(odoo)
    name = f"compat18_{digest(base, addons, OCA_LOCK.read_text(), FINISHING_SCRIPT)}"
    return cached_database(odoo, name, fill, base)
