"""`./dev lint`: ruff on all code, mypy on the source."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from devtools.addons import PRODUCT_FOLDERS, find_addons
from devtools.console import say
from devtools.environments import client_python, odoo_python
from devtools.places import ROOT, STATE, locked
from devtools.source import Source, find_source
from devtools.system import Command

LINKED_ADDON = re.compile(r"\.dev/mypy/view\d+/odoo/addons/\w+")


def lint(arguments: list[str]) -> int:
    """Check style and types. --fix lets ruff repair and format; PATH... runs only ruff, there."""
    fix = "--fix" in arguments
    paths = [str(Path(argument).resolve()) for argument in arguments if argument != "--fix"]
    results = [
        _check("ruff check", "ruff", "check", *(["--fix"] if fix else []), *paths),
        _check("ruff format", "ruff", "format", *([] if fix else ["--check"]), *paths),
    ]
    if not paths:
        with locked(STATE / "mypy.lock"):
            results += [_type_check_odoo_side(find_source()), _type_check_client_side()]
    return 0 if all(results) else 1


def _check(title: str, *module: str, **variables: str) -> bool:
    say(title)
    command: Command = [odoo_python(), "-m", *module]
    env = os.environ | variables
    done = subprocess.run(
        command, cwd=ROOT, env=env, stdout=subprocess.PIPE, text=True, check=False
    )
    print(LINKED_ADDON.sub(_real_folder, done.stdout), end="", flush=True)
    return done.returncode == 0


def _real_folder(link: re.Match[str]) -> str:
    return os.path.relpath((ROOT / link[0]).resolve(), ROOT)


def _type_check_odoo_side(source: Source) -> bool:
    addons = find_addons((*PRODUCT_FOLDERS, ROOT / "examples"))
    view = _as_odoo_imports_them(source, addons)
    packages = [f"--package=odoo.addons.{addon.name}" for addon in addons]
    modules = ["--module=demo.offline", "--module=demo.populate", "--module=devtools.mypy_odoo"]
    cache = f"--cache-dir={STATE}/mypy/odoo{source.version}"
    options = (cache, "--python-version=3.10")
    return _check("mypy: addons", "mypy", *options, *packages, *modules, MYPYPATH=str(view))


def _as_odoo_imports_them(source: Source, addons: list[Path]) -> Path:
    """Link Odoo and the addons into one tree, where `odoo.addons.NAME` is found without Odoo."""
    view = STATE / f"mypy/view{source.version}"
    shutil.rmtree(view, ignore_errors=True)
    (view / "odoo/addons").mkdir(parents=True)
    for entry in (source.path / "odoo").iterdir():
        if entry.name != "addons":
            (view / "odoo" / entry.name).symlink_to(entry)
    if source.version >= 19:  # It sets the package's own names, such as `Command`, from init.py.
        (view / "odoo/__init__.py").symlink_to(source.path / "odoo/init.py")
    by_name = {addon.name: addon for addon in find_addons(tuple(source.addon_folders)) + addons}
    for name, addon in by_name.items():
        (view / "odoo/addons" / name).symlink_to(addon)
    return view


def _type_check_client_side() -> bool:
    options = [f"--cache-dir={STATE}/mypy/client", f"--python-executable={client_python()}"]
    sources = ["--package=odoo_agent_bridge", "--package=devtools", "--module=demo.play"]
    options.append("--exclude=mypy_odoo")  # mypy itself is in the other environment.
    search = f"{ROOT}/bridge/src:{ROOT}/tests"
    return _check("mypy: bridge, tools", "mypy", "--strict", *options, *sources, MYPYPATH=search)
