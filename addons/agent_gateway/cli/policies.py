"""``check-policy``, ``import-policy`` and ``export-policy``."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..orm.types import Env
from ..policy import files
from ..policy.reader import MAX_BYTES


def declare(subcommands: Any) -> None:
    for name, keep, summary in (
        ("check-policy", False, "check a policy file and show what it would change"),
        ("import-policy", True, "create or update the agents that a policy file names"),
    ):
        parser = subcommands.add_parser(name, help=summary, allow_abbrev=False)
        parser.add_argument("file", type=Path)
        parser.set_defaults(run=_import, keep=keep)
    parser = subcommands.add_parser("export-policy", help="print every agent's policy as YAML")
    parser.set_defaults(run=_export)


def _import(env: Env, options: Namespace) -> None:
    with options.file.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    print(files.load(env["agent.agent"], data, keep=options.keep))
    print("Imported." if options.keep else "The file is valid. Nothing was imported.")


def _export(env: Env, options: Namespace) -> None:
    print(files.dump(env["agent.agent"].search([])), end="")
