"""Policy files: checking, previewing, importing and exporting."""

import json
from dataclasses import dataclass, field
from typing import NamedTuple

import yaml
from odoo.exceptions import AccessError, UserError

from ..core.canonical import Json
from ..core.sentences import say
from ..orm.savepoints import all_or_nothing
from ..orm.types import Records
from . import checks, grants, idle, needs, policy_format, roles, version_1
from .reader import PolicyError, PolicyFile, Problem

MAX_PROBLEMS = 50
AS_GIVEN = "agent_gateway_as_given"
"""In the context of a whole policy, to which nothing is added as it is to an edit on the form."""


@dataclass
class Report:
    changes: dict[str, list[str]] = field(default_factory=dict)
    """For each agent in the file, what the import changes."""
    created: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    to_fix: list[str] = field(default_factory=list)
    """What is granted and did not work when it was tried."""

    def __str__(self) -> str:
        lines = []
        for name, changes in self.changes.items():
            state = "new" if name in self.created else "changed" if changes else "unchanged"
            lines += [f"{name}: {state}", *(f"    {change}" for change in changes)]
        lines += [f"To fix: {finding}" for finding in self.to_fix]
        return "\n".join([*lines, *(f"Notice: {notice}" for notice in self.notices)])


def load(agents: Records, data: bytes, *, keep: bool = True) -> Report:
    """Create or update the file's agents, all or none. ``keep=False`` only reports."""
    if not agents.env.is_system():
        raise AccessError(agents.env._("Only a settings administrator can import a policy."))
    agents = agents.sudo()  # sudo: a settings administrator's file may name any company.
    try:
        documents, notices = _parse(agents, data)
    except PolicyError as error:
        shown = list(dict.fromkeys(say(agents.env, one.sentence) for one in error.problems))
        if len(shown) > MAX_PROBLEMS:
            shown[MAX_PROBLEMS:] = [f"and {len(shown) - MAX_PROBLEMS} more"]
        raise UserError("\n".join([agents.env._("Nothing was imported."), *shown])) from None
    report = Report(notices=notices)
    with all_or_nothing(agents.env, keep=keep):
        for name, parsed in documents.items():
            _store(agents.with_context(**{AS_GIVEN: True}), name, parsed, report)
    return report


class Parsed(NamedTuple):
    document: Json
    """In today's format, with its roles copied in."""
    brought: roles.Brought


def _parse(agents: Records, data: bytes) -> tuple[dict[str, Parsed], list[str]]:
    file = PolicyFile(data, policy_format.file_format(agents._policy_keys()))
    env, is_old = agents.env, file.content.get("version", 1) == 1
    parsed, notices, problems = {}, policy_format.ignored_keys(file.content), []
    for name, written in policy_format.agent_documents(
        file.content, agents._default_lang()
    ).items():
        agent, stated = agents._named(name), policy_format.stated(file.content, name)
        found = list(agent._policy_problems(written))
        found = found or list(version_1.problems(written) if is_old else ())
        if not found:
            document, brought = roles.settled(env, written, _copied(agent, written), stated)
            if is_old:
                before, document = document, version_1.upgraded(env, document)
                notices += [f"{name}: {say(env, n)}" for n in version_1.notices(before, document)]
            parsed[name] = Parsed(document, brought)
            found = list(needs.missing_rules(env, document))
        problems += [file.locate(Problem(("agents", name, *p.path), p.message)) for p in found]
    if problems:
        raise PolicyError(problems)
    return parsed, notices


def _copied(agent: Records, document: Json) -> roles.Brought:
    """What the roles brought that an exported policy holds already. The agent knows that best."""
    names = document.get("roles_copied", ())
    known = {**roles.as_offered(agent.env, names), **roles.remembered(agent.brought_by_roles)}
    return {name: known.get(name, set()) for name in names}


def _store(agents: Records, name: str, parsed: Parsed, report: Report) -> None:
    agent = agents._named(name)
    before = agent._policy_document() if agent else {}
    values = agents._policy_values(parsed.document)
    values["brought_by_roles"] = roles.to_store(parsed.brought)
    if agent:
        agent.write(values)
    else:
        agent = agents.create({"name": name, **values})
        report.created.append(name)
    report.changes[agent.name] = list(policy_format.differences(before, agent._policy_document()))
    report.to_fix += [f"{agent.name}: {finding}" for finding in agent._try_policy()]
    report.notices += [f"{agent.name}: {say(agents.env, notice)}" for notice in _notices(agent)]


def _notices(agent: Records) -> list[str]:
    policy = agent._compile()
    outsiders = agent.approver_ids.filtered(
        lambda user: not user._has_group("agent_gateway.group_approver")
    )
    return [
        *([] if agent.active else ["this agent is archived."]),
        *idle.warnings(agent.env, policy),
        *needs.closed_parts(agent.env, policy.document),
        *(f"{user.login} cannot approve until given the Approver group." for user in outsiders),
        *(
            f"{name}: lookup lets the agent test whole values of {', '.join(rule['lookup'])},"
            f" up to {policy.document['quota']['lookups_per_day']} a day, despite any mask."
            for name, rule in policy.document["models"].items()
            if "lookup" in rule
        ),
        *(
            f"{name}: its messages and attachments are free text. Masked email addresses and phone"
            " numbers are hidden there by their shape; any other masked value in them is not."
            for name, rule in policy.document["models"].items()
            if {"read", "attachments", "activity"}.intersection(rule.get("chatter", ()))
        ),
        *grants.withdrawn(agent.env, policy.document),
        *checks.copies_of_masked(agent.env, policy),
    ]


def _exported(agent: Records) -> Json:
    env, document = agent.env, agent._policy_document()
    for tool in needs.granted_tools(env, document):
        if set(needs.essential(env, tool)) - set(document["models"]):
            document["tools"].remove(tool.name)  # Its rule was deleted, and a file is refused so.
    if "roles" in document:  # Copying them again would undo the administrator's edits.
        document = {"roles": document["roles"], "roles_copied": document["roles"], **document}
    # A deleted approver stays named, since a file without any would let everybody approve.
    return {**document, "approvers": [agent.lost_approver]} if agent.lost_approver else document


def dump(agents: Records) -> str:
    return as_yaml({agent.name: _exported(agent) for agent in agents})


def as_yaml(documents: dict[str, Json]) -> str:
    content = {"version": policy_format.VERSION, "agents": documents}
    # Through JSON, so that equal lists are not written as YAML aliases.
    plain = json.loads(json.dumps(content))
    return yaml.safe_dump(plain, sort_keys=False, allow_unicode=True, default_flow_style=None)
