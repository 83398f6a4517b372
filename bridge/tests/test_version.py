"""The bridge and the addons are released together, under one version."""

import ast
import re

from devtools.addons import PRODUCT_FOLDERS, find_addons
from devtools.places import ROOT
from odoo_agent_bridge import __version__


def test_every_addon_has_the_bridges_version():
    manifests = (addon / "__manifest__.py" for addon in find_addons(PRODUCT_FOLDERS))
    assert {ast.literal_eval(file.read_text())["version"] for file in manifests} == {__version__}


def test_the_changelog_begins_with_that_version():
    versions = re.findall(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)
    assert versions[0] == __version__
