"""What the addon needs of its server. Odoo imports this file even where it is not installed."""

from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec

from odoo import release
from odoo.exceptions import UserError
from odoo.tools import parse_version

# Each module with its package and the oldest version that will do, as in requirements.txt.
LIBRARIES = {
    "bs4": ("beautifulsoup4", "4.10"),
    "docx": ("python-docx", "1.1"),
    "jsonschema": ("jsonschema", "4.10"),
    "phonenumbers": ("phonenumbers", "8.12"),
    "pypdfium2": ("pypdfium2", "5"),
    "rapidfuzz": ("rapidfuzz", "2.13"),
    "yaml": ("PyYAML", "6"),
}


def lacking() -> str | None:
    if (major := release.version_info[0]) not in (18, 19):
        return f"Agent Gateway runs on Odoo 18 and 19, and this is Odoo {major}."
    wanted = (_wanted(module, *package) for module, package in LIBRARIES.items())
    if missing := list(filter(None, wanted)):
        return f"Agent Gateway needs {' and '.join(missing)} in Odoo's Python environment."
    return None


def _wanted(module: str, package: str, oldest: str) -> str | None:
    """Nothing is imported, since importing an old version's missing names is what would fail."""
    if not find_spec(module):
        return package
    with suppress(metadata.PackageNotFoundError):  # A system package may have another name.
        if parse_version(found := metadata.version(package)) < parse_version(oldest):
            return f"{package} {oldest} or later (not {found})"
    return None


def check(env: object = None) -> None:
    """Odoo calls this before it loads or installs the addon."""
    if sentence := lacking():
        raise UserError(sentence)
