"""The commands that write, check, import and export policies."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..admin import access_check
from ..kernel.orm.types import Env
from ..kernel.policy import files
from ..kernel.policy.reader import MAX_BYTES
from ..models.agent_agent import MAX_NAME
from .keys import find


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
    summary = "print a policy file for one or more roles"
    parser = subcommands.add_parser("preset", help=summary, allow_abbrev=False)
    parser.add_argument("presets", nargs="+", metavar="PRESET")
    parser.add_argument("--name", metavar="AGENT")
    parser.set_defaults(run=_preset)
    summary = "try an agent's policy; exits with 1 if something granted does not work"
    parser = subcommands.add_parser("check-access", help=summary, allow_abbrev=False)
    parser.add_argument("agent")
    parser.add_argument("--operator", metavar="LOGIN", help="default: those of its working keys")
    parser.add_argument("--all", action="store_true", help="also list what needs no action")
    parser.set_defaults(run=_check_access)


def _import(env: Env, options: Namespace) -> None:
    with options.file.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    print(files.load(env["agent.agent"], data, keep=options.keep))
    print("Imported." if options.keep else "The file is valid. Nothing was imported.")


def _export(env: Env, options: Namespace) -> None:
    print(files.dump(env["agent.agent"].search([])), end="")


def _preset(env: Env, options: Namespace) -> None:
    document = env["agent.preset"]._sum_of(options.presets).document
    name = options.name or "-".join(options.presets).lower()[:MAX_NAME]
    print(files.as_yaml({name: document}), end="")


def _check_access(env: Env, options: Namespace) -> int:
    operator = find(env["res.users"], "login", options.operator, "user") or None
    agent = find(env["agent.agent"], "name", options.agent, "agent")
    found = list(access_check.findings(agent, operator))
    shown = [one for one in found if options.all or one.kind in access_check.NEED_ACTION]
    for kind, subject, advice in shown:
        print(f"{kind}: {subject}: {advice}")
    if not (broken := any(one.kind == "missing" for one in found)):
        print("All that the policy grants worked when it was tried.")
    if len(found) > len(shown):
        print(f"{len(found) - len(shown)} more findings need no action. --all lists them.")
    return int(broken)
