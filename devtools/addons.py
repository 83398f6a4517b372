"""This checkout's addons, and fingerprints that tell when a database is behind them."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from devtools.console import DevError
from devtools.places import ROOT, digest

PRODUCT_FOLDERS = (ROOT / "addons",)
ALL_FOLDERS = (*PRODUCT_FOLDERS, ROOT / "examples", ROOT / "tests/addons")

INSTALLED_SUFFIXES = {".py", ".xml", ".csv", ".po", ".sql", ".yaml"}
NEVER_INSTALLED = {"tests", "static", "cli", "controllers"}
INSTALL_STEP = re.compile(r"init|_auto_init|.*_hook")


def find_addons(folders: tuple[Path, ...] = ALL_FOLDERS) -> list[Path]:
    return [path.parent for folder in folders for path in sorted(folder.glob("*/__manifest__.py"))]


def addon_names(folders: tuple[Path, ...] = ALL_FOLDERS) -> list[str]:
    return [addon.name for addon in find_addons(folders)]


def _installed_files(addons: list[Path]) -> Iterator[Path]:
    for addon in addons:
        for path in sorted(addon.rglob("*")):
            top = path.relative_to(addon).parts[0]
            if path.suffix in INSTALLED_SUFFIXES and top not in NEVER_INSTALLED:
                yield path


def exact_fingerprint(addons: list[Path]) -> str:
    """Changes with any file that an install can read."""
    return digest(*((p.relative_to(ROOT), p.read_bytes()) for p in _installed_files(addons)))


def outline_fingerprint(addons: list[Path]) -> str:
    """Changes with data files and declarations, but not with the body of an ordinary function."""
    files = list(_installed_files(addons))
    data = [path.read_text() for path in files if path.suffix != ".py"]
    called_by_data = set(re.findall(r'<function[^>]*\bname="(\w+)"', "".join(data)))
    return digest(data, [_outline(path, called_by_data) for path in files if path.suffix == ".py"])


def _outline(path: Path, called_by_data: set[str]) -> str:
    try:
        tree = ast.parse(path.read_bytes(), path)
    except SyntaxError as error:
        raise DevError(f"{path}, line {error.lineno}: {error.msg}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            runs_at_install = node.name in called_by_data or INSTALL_STEP.fullmatch(node.name)
            if not runs_at_install:
                node.body = []
    return ast.dump(tree)
