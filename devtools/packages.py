"""`./dev package`: the files of a release."""

import json
import shutil
import tomllib
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from devtools.console import DevError
from devtools.environments import REQUIREMENTS, client_python
from devtools.places import ROOT
from devtools.system import run

IN_WHEEL = "odoo/addons/"


class Packages(NamedTuple):
    addons_wheel: Path
    addons_zip_18: Path
    addons_zip_19: Path
    bridge_wheel: Path
    bridge_bundle: Path


def package(arguments: list[str]) -> int:
    """Build the addons' wheel and zips and the bridge's wheel and bundle into dist/."""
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
    zips = (_zip_of(addons, "18.0"), _zip_of(addons, "19.0"))
    return Packages(addons, *zips, bridge, _bundle_of(bridge))


def _bundle_of(wheel: Path) -> Path:
    """The bridge as an MCP bundle. The app that installs it fetches the tested libraries."""
    name, version = wheel.name.split("-")[:2]
    own = ROOT / "bridge/bundle"
    manifest = {**json.loads((own / "manifest.json").read_text()), "version": version}
    declared = tomllib.loads((ROOT / "bridge/pyproject.toml").read_text())["project"]
    pins = (REQUIREMENTS / "client.txt").read_text().splitlines()
    project = f"""[project]
name = "odoo-agent-bridge-bundle"
version = "{version}"
requires-python = "{declared["requires-python"]}"
dependencies = {json.dumps(declared["dependencies"])}

[tool.uv]
constraint-dependencies = {json.dumps(pins, indent=4)}
"""
    path = wheel.with_name(f"{name}-{version}.mcpb")
    with ZipFile(wheel) as source, ZipFile(path, "w", ZIP_DEFLATED) as bundle:
        bundle.writestr("manifest.json", json.dumps(manifest, indent=2))
        bundle.writestr("pyproject.toml", project)
        icon = ROOT / "addons/agent_gateway/static/description/icon.png"
        for file in (own / "main.py", icon, ROOT / "LICENSE"):
            bundle.write(file, file.name)
        for entry in source.infolist():
            if entry.filename.startswith(f"{name}/"):
                bundle.writestr(entry, source.read(entry))
    return path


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
