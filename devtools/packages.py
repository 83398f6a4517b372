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
    addons_zip_18: Path
    addons_zip_19: Path
    bridge_wheel: Path


def package(arguments: list[str]) -> int:
    """Build the addons' wheel and zips and the bridge's wheel into dist/."""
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
    return Packages(addons, _zip_of(addons, "18.0"), _zip_of(addons, "19.0"), bridge)


def _zip_of(wheel: Path, series: str) -> Path:
    """The wheel's addons, to be unpacked into a folder on Odoo's addons path.

    The Apps store and OCA's tools want Odoo's series in front of each version.
    """
    name, version = wheel.name.split("-")[:2]
    path = wheel.with_name(f"{name}-{series}.{version}.zip")
    with ZipFile(wheel) as source, ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for entry in source.infolist():
            if entry.filename.startswith(IN_WHEEL):
                content = source.read(entry)
                if entry.filename.endswith("/__manifest__.py"):
                    content = content.replace(b'"version": "', f'"version": "{series}.'.encode())
                entry.filename = entry.filename.removeprefix(IN_WHEEL)
                archive.writestr(entry, content)
        for extra in (ROOT / "LICENSE", ROOT / "addons/requirements.txt"):
            archive.write(extra, f"agent_gateway/{extra.name}")
        archive.write(ROOT / "addons/requirements.txt", "requirements.txt")  # Where Odoo.sh looks.
    return path
