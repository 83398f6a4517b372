"""The commands that write, check, import and export policies."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from odoo.exceptions import UserError

from ..admin import access_check, page
from ..kernel.core.text import quote
from ..kernel.orm.types import Env
from ..kernel.policy import files, policy_format, reach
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
    summary = "print what an agent sees and changes"
    parser = subcommands.add_parser("describe-agent", help=summary, allow_abbrev=False)
    parser.add_argument("agent")
    parser.add_argument("--json", action="store_true", help="with technical names, for programs")
    parser.set_defaults(run=_describe)
    for name, summary in (
        ("add-role", "copy a role's tools, rules and limits into an agent"),
        ("remove-role", "take off what a role alone brought"),
    ):
        parser = subcommands.add_parser(name, help=summary, allow_abbrev=False)
        parser.add_argument("agent")
        parser.add_argument("role")
        parser.set_defaults(run=_change_role, adds=name == "add-role")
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


def _describe(env: Env, options: Namespace) -> None:
    agents = env["agent.agent"].with_context(active_test=False)
    agent = find(agents, "name", options.agent, "agent").with_env(env)
    if options.json:
        print(json.dumps({"agent": agent.name, **reach.whole(env, agent._compile())}, indent=2))
    else:
        print(page.as_text(agent.name, agent.with_context(lang=agent.lang)._page()))


def _change_role(env: Env, options: Namespace) -> None:
    agent, code = find(env["agent.agent"], "name", options.agent, "agent"), options.role.lower()
    before, held = agent._policy_document(), agent.role_ids.mapped("code")
    if options.adds:
        env["agent.preset"]._sum_of([code])  # It refuses a role that no installed app offers.
        agent.role_ids |= env["agent.role"]._named([code])
    elif code in held:
        agent.role_ids -= env["agent.role"]._named([code])
    else:
        known = ", ".join(held) or "none"
        raise UserError(f"{agent.name} has no role {quote(options.role)}. Its roles: {known}.")
    changes = list(policy_format.differences(before, agent._policy_document()))
    print(files.Report(changes={agent.name: changes}))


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
