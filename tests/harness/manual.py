"""Runs the manual's commands as they are printed, in a shell that has only what a reader has."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from devtools.installation import LAUNCHER, Installation
from devtools.places import ROOT

# In this order each command finds what an earlier one made.
PAGES = ("roles", "policy", "approving", "audit", "operations", "install")
_COMMAND = re.compile(
    r"^    ((?:ODOO_RC=\S+ )?odoo-bin .*|odoo-agent-bridge verify-audit .*)$", re.M
)
_PRINTED = {"PUBLIC_KEY": r"Public key: +(\w+)", "HEAD": r"Head: +(\w+)", "PREFIX": r"(oag_\S{8})"}


def commands(page: Path) -> list[str]:
    return _COMMAND.findall(page.read_text())


def in_order() -> Iterator[str]:
    return (command for page in PAGES for command in commands(ROOT / f"docs/{page}.md"))


class Reader:
    """A folder with `odoo.conf`, and `odoo-bin` and the bridge on the PATH."""

    def __init__(self, odoo: Installation, database: str, folder: Path) -> None:
        folder.mkdir()
        self.folder = folder
        self.env = odoo.env | {"PATH": f"{folder}{os.pathsep}{os.defpath}"}
        (folder / "odoo.conf").write_text(odoo.config({"http_enable": False}).read_text())
        self.provide("odoo-bin", [odoo.command()[0], "-P", LAUNCHER])
        self.words = {
            "DATABASE": database,
            "LOGIN": "admin",
            "DAY": str(date.today() + timedelta(days=2)),
            "SHIPPED_COPY": str(odoo.audit_folder(database) / "checkpoints.jsonl"),
        }

    def provide(self, name: str, command: list[str | Path]) -> None:
        (self.folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
        (self.folder / name).chmod(0o755)

    def run(self, printed: str) -> None:
        """The words in capitals are the reader's to fill in, some from an earlier output."""
        command = re.sub(r"\b[A-Z_]+\b", lambda word: self.words.get(word[0], word[0]), printed)
        done = subprocess.run(
            command,
            shell=True,
            cwd=self.folder,
            env=self.env,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, f"{printed}\n{done.stdout}{done.stderr[-3000:]}"
        for word, pattern in _PRINTED.items():
            if found := re.search(pattern, done.stdout):
                self.words[word] = found[1]
