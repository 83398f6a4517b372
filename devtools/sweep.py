"""`./dev sweep`: every write that a policy can grant, on a database with many apps."""

import os
from dataclasses import replace

from devtools.console import step
from devtools.installation import Installation, open_installation
from devtools.places import ROOT
from devtools.templates import addons_template, base_database
from devtools.testing import addon_tests

FURTHER_APPS = ("hr_expense", "mrp")
TESTS = ROOT / "tests/addons/test_agent_gateway/tests/test_sweep.py"
SHOWN = ("--capture=no", "--show-capture=no", "--tb=short")


def sweep(arguments: list[str]) -> int:
    """Try every grantable write unattended, and judge it from the tables."""
    os.environ["SWEEP_ALL"] = "1"
    with open_installation() as odoo:
        template = addons_template(odoo, base=_wide_database(odoo))
        tally = addon_tests(odoo, template, [str(TESTS), *SHOWN, *arguments], "")
    print(tally)
    return 0 if tally.is_success else 1


def _wide_database(odoo: Installation) -> str:
    base = base_database(odoo)
    name = f"{base}_{'_'.join(FURTHER_APPS)}"
    if name not in odoo.cluster.databases():
        with step("Installing Expenses and Manufacturing"), odoo.scratch(base) as draft:
            replace(odoo, folders=()).load(draft, "-i", ",".join(FURTHER_APPS))
            odoo.rename(draft, name)
    return name
