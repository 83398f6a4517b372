"""Which Odoo to run: the checkout in ODOO_SRC, Debian's package, or else a clone."""

import os
import runpy
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from devtools.console import DevError, say, step
from devtools.debian import debian_odoo, mirror
from devtools.places import CACHE, built, digest
from devtools.system import run

SUPPORTED = (18, 19)
PUBLIC_REPOSITORY = "https://github.com/odoo/odoo.git"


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


def _clone(url: str) -> Path:
    def fetch(folder: Path) -> None:
        fix = "Set ODOO_GIT to a repository with the branch 18.0, or ODOO_SRC to a checkout."
        with step("Cloning Odoo 18"):
            run(["git", "clone", "--depth=1", "--branch=18.0", "--", url, folder / "odoo"], fix=fix)

    return built(CACHE / f"clone-{digest(url)}", fetch) / "odoo"


@cache
def find_source() -> Source:
    if checkout := os.environ.get("ODOO_SRC"):
        source = _read(Path(checkout).expanduser().resolve())
        os.environ["ODOO_SRC"] = str(source.path)  # Child processes start in another folder.
        say(f"Using Odoo {source.version} from ODOO_SRC ({source.path})")
    elif not mirror():
        source = _read(_clone(os.environ.get("ODOO_GIT") or PUBLIC_REPOSITORY))
        say(f"Using Odoo {source.version} from a clone (set ODOO_SRC for another)")
    else:
        source = _read(debian_odoo())
        say(f"Using Odoo {source.version} from Debian's package (set ODOO_SRC for another)")
    return source
