"""What the addon needs of its server. Odoo imports this file even where it is not installed."""

from importlib.util import find_spec

from odoo import release
from odoo.exceptions import UserError

_LIBRARIES = {
    "bs4": "beautifulsoup4",
    "docx": "python-docx",
    "jsonschema": "jsonschema",
    "phonenumbers": "phonenumbers",
    "pypdfium2": "pypdfium2",
    "yaml": "PyYAML",
}


def lacking() -> str | None:
    if (major := release.version_info[0]) not in (18, 19):
        return f"Agent Gateway runs on Odoo 18 and 19, and this is Odoo {major}."
    if missing := [package for module, package in _LIBRARIES.items() if not find_spec(module)]:
        return f"Agent Gateway needs {' and '.join(missing)} in Odoo's Python environment."
    return None


def check(env: object = None) -> None:
    """Odoo calls this before it loads or installs the addon."""
    if sentence := lacking():
        raise UserError(sentence)
