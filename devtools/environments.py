"""The two locked Python environments. Odoo and the MCP SDK cannot share one."""

import subprocess
import sys
from functools import cache
from pathlib import Path

from devtools.console import step
from devtools.places import CACHE, ROOT, STATE, built, digest
from devtools.system import run

REQUIREMENTS = ROOT / "requirements"
PYTHON = Path(sys.executable).resolve()
SITE_PACKAGES = f"lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"


def _folder(name: str) -> Path:
    return CACHE / f"{name}-env-{digest(PYTHON, (REQUIREMENTS / f'{name}.txt').read_text())}"


@cache
def uv() -> Path:
    def build(folder: Path) -> None:
        with step("Installing uv"):
            run([PYTHON, "-m", "venv", folder], fix="Try `sudo apt-get install python3-venv`.")
            run([folder / "bin/pip", "install", "--requirement", REQUIREMENTS / "uv.txt"])

    return built(_folder("uv"), build) / "bin/uv"


def locked_environment(name: str) -> Path:
    def build(folder: Path) -> None:
        installer, lock = uv(), REQUIREMENTS / f"{name}.txt"
        with step(f"Building the {name} environment"):
            run([installer, "venv", "--no-project", "--python", PYTHON, folder])
            run([installer, "pip", "sync", "--compile-bytecode", "--python", folder, lock])

    return built(_folder(name), build)


@cache
def odoo_python() -> Path:
    """The interpreter for Odoo, the addons' tests, ruff and mypy."""
    return locked_environment("odoo") / "bin/python"


@cache
def client_python() -> Path:
    """The interpreter for the bridge and everything that drives it.

    It is a thin layer over the shared environment, so that each checkout runs its own bridge
    and can import its own `devtools` and `harness`.
    """
    shared = locked_environment("client")
    project = ROOT / "bridge/pyproject.toml"

    def build(folder: Path) -> None:
        run([uv(), "venv", "--no-project", "--python", PYTHON, folder])
        paths = [shared / SITE_PACKAGES, ROOT, ROOT / "tests"]
        (folder / SITE_PACKAGES / "checkout.pth").write_text("".join(f"{p}\n" for p in paths))
        install = ["pip", "install", "--no-deps", "--no-build-isolation", "--editable"]
        run([uv(), *install, project.parent, "--python", folder])

    return built(STATE / "client", build, digest(ROOT, shared, project.read_text())) / "bin/python"


def bridge_executable() -> Path:
    return client_python().with_name("odoo-agent-bridge")


def python(arguments: list[str]) -> int:
    """Run the client environment's Python, which can import the bridge and the harness."""
    return subprocess.call([client_python(), *arguments])


def lock(arguments: list[str]) -> int:
    """Pin requirements/*.in again. Arguments go to `uv pip compile`, e.g. --upgrade."""
    options = ["--universal", "--python-version=3.11", "--no-header", "--no-annotate", *arguments]
    for wanted in sorted(REQUIREMENTS.glob("*.in")):
        with step(f"Locking {wanted.name}"):
            run([uv(), "pip", "compile", *options, wanted, "-o", wanted.with_suffix(".txt")])
    return 0
