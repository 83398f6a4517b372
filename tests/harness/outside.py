"""Other people's MCP programs, pinned and installed into the cache on first use."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

from devtools.console import step
from devtools.environments import locked_environment
from devtools.places import CACHE, ROOT, built, digest
from devtools.system import on_path, require, run

FILES = ROOT / "tests/outside"


def old_client() -> list[str | Path]:
    """The command of a client on the SDK's 1.x series."""
    return [locked_environment("mcp1") / "bin/python", FILES / "old_client.py"]


@cache
def _node_programs() -> Path:
    def build(folder: Path) -> None:
        npm = require(lambda: on_path("npm"), "npm")
        with step("Installing the MCP project's checkers and their Node"):
            for name in ("package.json", "package-lock.json"):
                shutil.copy(FILES / name, folder)
            run([npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=folder)

    lock = (FILES / "package-lock.json").read_text()
    return built(CACHE / f"mcp-checkers-{digest(lock)}", build) / "node_modules/.bin"


def _options(name: str, arguments: tuple[str, ...], home: Path) -> dict[str, Any]:
    programs = _node_programs()
    env = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "HOME": str(home)}
    return {"args": [str(programs / name), *arguments], "env": env, "cwd": home, "text": True}


def checker(name: str, *arguments: str, home: Path) -> subprocess.CompletedProcess[str]:
    """Run `mcp-inspector`, `conformance` or `mcpb`. Whatever it writes goes to `home`."""
    options = _options(name, arguments, home)
    return subprocess.run(**options, input="", capture_output=True, timeout=120)


def started_checker(name: str, *arguments: str, home: Path) -> subprocess.Popen[str]:
    """The same, for a run that waits for a person."""
    pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(**_options(name, arguments, home), **pipes)
