"""Which Odoo to run: the checkout in ODOO_SRC, or else Debian's package."""

import os
import runpy
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from devtools.console import DevError, say
from devtools.debian import debian_odoo

SUPPORTED = (18, 19)


@dataclass(frozen=True)
class Source:
    path: Path
    version: int

    @property
    def addon_folders(self) -> list[Path]:
        folders = [self.path / "odoo/addons", self.path / "addons"]
        return [folder for folder in folders if any(folder.glob("*/__manifest__.py"))]


def _read(path: Path) -> Source:
    release = path / "odoo/release.py"
    if not release.is_file():
        raise DevError(
            f"{path} is not an Odoo checkout: it has no odoo/release.py. "
            "Point ODOO_SRC at the folder that holds odoo-bin, or unset it to use Debian's Odoo."
        )
    version = runpy.run_path(str(release))["version_info"][0]
    if version not in SUPPORTED:
        raise DevError(f"{path} is Odoo {version}. Point ODOO_SRC at Odoo 18 or 19.")
    return Source(path, version)


@cache
def find_source() -> Source:
    if checkout := os.environ.get("ODOO_SRC"):
        source = _read(Path(checkout).expanduser().resolve())
        os.environ["ODOO_SRC"] = str(source.path)  # Child processes start in another folder.
        say(f"Using Odoo {source.version} from ODOO_SRC ({source.path})")
    else:
        source = _read(debian_odoo())
        say(f"Using Odoo {source.version} from Debian's package (set ODOO_SRC for another)")
    return source
