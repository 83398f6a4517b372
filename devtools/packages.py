"""`./dev package`: the files of a release."""

import shutil
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from devtools.console import DevError
from devtools.environments import client_python
from devtools.places import ROOT
from devtools.system import run

IN_WHEEL = "odoo/addons/"


class Packages(NamedTuple):
    addons_wheel: Path
    addons_zip: Path
    bridge_wheel: Path


def package(arguments: list[str]) -> int:
    """Build the addons' wheel and zip and the bridge's wheel into dist/."""
    if arguments:
        raise DevError("./dev package takes no arguments.")
    shutil.rmtree(ROOT / "dist", ignore_errors=True)
    print(*build(ROOT / "dist"), sep="\n")
    return 0


def build(folder: Path) -> Packages:
    """``folder`` holds no wheel yet."""
    command = ["-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    for project in (ROOT, ROOT / "bridge"):
        run([client_python(), *command], cwd=project)
    [addons], [bridge] = (folder.glob(f"odoo_agent_{n}-*.whl") for n in ("gateway", "bridge"))
    return Packages(addons, _zip_of(addons), bridge)


def _zip_of(wheel: Path) -> Path:
    """The wheel's addons, to be unpacked into a folder on Odoo's addons path."""
    path = wheel.with_name("-".join(wheel.name.split("-")[:2]) + ".zip")
    with ZipFile(wheel) as source, ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name in source.namelist():
            if name.startswith(IN_WHEEL):
                entry, content = source.getinfo(name), source.read(name)
                entry.filename = name.removeprefix(IN_WHEEL)
                archive.writestr(entry, content)
        for extra in (ROOT / "LICENSE", ROOT / "addons/requirements.txt"):
            archive.write(extra, f"agent_gateway/{extra.name}")
    return path
