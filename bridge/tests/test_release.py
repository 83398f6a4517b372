"""What a release says of itself: one version for the bridge and the addons, and what it needs."""

import ast
import re
import sys
import tomllib

from devtools.addons import PRODUCT_FOLDERS, find_addons
from devtools.places import ROOT
from odoo_agent_bridge import __version__


def test_every_addon_has_the_bridges_version():
    manifests = (addon / "__manifest__.py" for addon in find_addons(PRODUCT_FOLDERS))
    assert {ast.literal_eval(file.read_text())["version"] for file in manifests} == {__version__}


def test_the_changelog_begins_with_that_version():
    versions = re.findall(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)
    assert versions[0] == __version__


def test_the_bridge_declares_every_library_that_it_imports():
    source = "".join(file.read_text() for file in (ROOT / "bridge/src").rglob("*.py"))
    imported = set(
        re.findall(r"^ *(?:import|from) (\w+)[\w.]*(?: import |$)", source, re.MULTILINE)
    )
    declared = tomllib.loads((ROOT / "bridge/pyproject.toml").read_text())["project"][
        "dependencies"
    ]
    assert imported - sys.stdlib_module_names == {re.split("[<>]", line)[0] for line in declared}
