"""`./dev translations`: brings the addons' `i18n` folders up to date with their source."""

import json

from devtools.addons import PRODUCT_FOLDERS, find_addons
from devtools.console import DevError
from devtools.installation import open_installation
from devtools.templates import addons_template

# It runs in Odoo's shell, which has the terms and `polib`.
SCRIPT = """
import io, json, os, pathlib, polib
from odoo.tools.translate import trans_export

for addon in map(pathlib.Path, json.loads(os.environ["ADDONS"])):
    trans_export(None, [addon.name], exported := io.BytesIO(), "po", env.cr)
    template = polib.pofile(exported.getvalue().decode())
    for changing in ("POT-Creation-Date", "PO-Revision-Date"):
        del template.metadata[changing]
    (addon / "i18n").mkdir(exist_ok=True)
    template.save(str(addon / f"i18n/{addon.name}.pot"))
    for path in sorted(addon.glob("i18n/*.po")):
        catalogue = polib.pofile(str(path))
        catalogue.merge(template)
        catalogue[:] = sorted((e for e in catalogue if not e.obsolete), key=lambda e: e.msgid)
        catalogue.save()
        left = len(catalogue.untranslated_entries())
        print(f"{addon.name}/i18n/{path.name}: {left} of {len(catalogue)} untranslated")
"""


def translations(arguments: list[str]) -> int:
    """Write each addon's .pot again, and merge it into the .po files."""
    if arguments:
        raise DevError("./dev translations takes no arguments.")
    addons = json.dumps([str(addon) for addon in find_addons(PRODUCT_FOLDERS)])
    with open_installation() as odoo:
        if odoo.source.version != 18:
            raise DevError("The terms are taken from Odoo 18. Point ODOO_SRC at a checkout of it.")
        with odoo.scratch(addons_template(odoo)) as database:
            print(odoo.shell(database, SCRIPT, ADDONS=addons), end="")
    return 0
