"""An agent's recent refusals in words, and the least change to its policy that would allow each."""

import copy
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from odoo import fields
from odoo.exceptions import UserError

from ..kernel.core.canonical import Json
from ..kernel.core.errors import Wanted
from ..kernel.declarations.installed import installed
from ..kernel.declarations.tool import Reads, all_reads
from ..kernel.orm.types import Env, Records
from ..kernel.policy import document, files, meaning, needs
from ..kernel.policy.compiling import implied_tools
from ..kernel.policy.policy_format import CHATTER
from . import labels

DAYS = 7
MAX_ENTRIES = 1000
MAX_SHOWN = 40
_TOOL_REFUSED = "Refused: This agent may not use "


class Refused(NamedTuple):
    """All the calls that were refused for one cause."""

    last: datetime
    times: int
    words: str
    wanted: Wanted | None
    """Set where a policy can allow it, and this one does not yet."""


def recent(agent: Records) -> Iterator[Refused]:
    """Newest first, from the audit entries that the reader may see."""
    env, since = agent.env, fields.Datetime.now() - timedelta(days=DAYS)
    domain = [("agent_ref", "=", agent.id), ("time", ">=", since), ("status", "=", "refused")]
    entries = env["agent.audit"].search(domain, order="time desc, id desc", limit=MAX_ENTRIES)
    # sudo: only the grant that each call lacked is read, which is made of names in the schema.
    kept = env["agent.explanation"].sudo().search([("call_id", "in", entries.mapped("call_id"))])
    wanted = {one.call_id: Wanted(*one.wanted.split(" ")) for one in kept if one.wanted}
    causes = entries.grouped(lambda entry: wanted.get(entry.call_id) or _cause(env, entry))
    for cause, own in list(causes.items())[:MAX_SHOWN]:
        words, is_open = str(cause), False
        if isinstance(cause, Wanted) and _exists(env, cause):
            words, is_open = _asked(env, cause), _is_possible(agent, cause)
        yield Refused(own[0].time, len(own), words, cause if is_open else None)


def _cause(env: Env, entry: Records) -> Wanted | str:
    if _TOOL_REFUSED in (entry.summary or "") and entry.tool in installed(env).tools:
        return Wanted("tool", name=entry.tool)
    told = (entry.summary or "").rpartition("Refused: ")[2]
    kinds = {
        "policy_denied": env._("It was not allowed."),
        "unauthenticated": env._("Its key no longer works."),
        "paused": env._("It was paused or stopped."),
        "quota_exceeded": env._("A quota was spent."),
        "not_found": env._("It named a record that does not exist, or that it may not see."),
        "ambiguous": env._("It gave a name that fits several records."),
        "invalid_arguments": env._("Its request was malformed."),
        "unknown_tool": env._("It asked for a tool that does not exist."),
        "business_rule": env._("A rule in Odoo refused its values."),
        "invalid_state": env._("The record was no longer open to that change."),
    }
    kind = kinds.get(entry.error, env._("It did not go through."))
    return " ".join([kind, env._("%(tool)s was told: %(told)s", tool=entry.tool, told=told)])


def _exists(env: Env, wanted: Wanted) -> bool:
    """An addon may have been removed since."""
    if wanted.kind == "tool" or wanted.model not in env:
        return wanted.kind == "tool"
    return (
        wanted.kind not in ("read", "write", "create") or wanted.name in env[wanted.model]._fields
    )


def _asked(env: Env, wanted: Wanted) -> str:
    kind, model, name = wanted
    if kind == "tool":
        return str(
            env._(
                "It asked for the tool %(name)s: %(use)s", name=name, use=labels.of_tool(env, name)
            )
        )
    named = {"model": labels.of_model(env, model)}
    if kind in ("read", "write", "create"):
        named["field"] = labels.of_field(env, model, name)
        sentences = {
            "read": env._("It asked to read “%(field)s” of %(model)s.", **named),
            "write": env._("It asked to change “%(field)s” of %(model)s.", **named),
            "create": env._("It asked to set “%(field)s” on a new %(model)s.", **named),
        }
        return str(sentences[kind])
    if kind == "actions" and (action := meaning.actions(env[model]).get(name)):
        return str(
            env._("It asked for the step “%(step)s” on %(model)s.", step=action.label(env), **named)
        )
    sentences = {
        "model": env._(
            "It asked for %(model)s, which had no rule. Allowing it opens the names.", **named
        ),
        "search": env._("It asked to list, filter and total %(model)s freely.", **named),
        "archived": env._("It asked for archived records of %(model)s.", **named),
        "mode": env._("It asked to write %(model)s, whose rule was read-only.", **named),
        "chatter read": env._("It asked to read the messages on %(model)s.", **named),
        "chatter attachments": env._("It asked to read the files of %(model)s.", **named),
        "chatter note": env._("It asked to log a note on %(model)s.", **named),
        "chatter activity": env._("It asked to schedule an activity on %(model)s.", **named),
    }
    other = env._("It asked for “%(name)s” on %(model)s.", name=name, **named)
    return str(sentences.get(f"{kind} {name}".strip(), other))


def _is_possible(agent: Records, wanted: Wanted) -> bool:
    # sudo: to check a policy as an import does. Only the verdict is used.
    agent = agent.sudo()
    current = agent._policy_document()
    wider = _allowing(agent.env, current, wanted)
    return wider != current and not any(agent._policy_problems(copy.deepcopy(wider)))


def allow(agent: Records, wanted: Wanted) -> None:
    """With the rights of whoever asks, so it takes a settings administrator."""
    if not (_exists(agent.env, wanted) and _is_possible(agent, wanted)):
        raise UserError(agent.env._("This is allowed already, or no policy can allow it."))
    current = agent._policy_document()
    wider = _allowing(agent.env, current, wanted)
    # sudo: to work out the values, which name companies and users that need not be ticked.
    values = document.changed_values(agent.sudo(), current, wider)
    agent.with_context(**{files.AS_GIVEN: wanted.kind != "tool"}).write(values)


def _allowing(env: Env, current: Json, wanted: Wanted) -> Json:
    """The same policy where that would have no effect, as in read-only mode."""
    (kind, model, name), wider = wanted, copy.deepcopy(current)
    if kind == "tool":
        return _with_tool(env, wider, name)
    if kind == "model":
        label = env[model]._rec_name
        wider["models"].setdefault(model, {"read": [label or "id"]})
        return wider
    rule = wider["models"].get(model)
    writes = kind in ("write", "create", "actions", "mode") or name in ("note", "activity")
    if rule is None or (kind != "read" and writes and current["mode"] == "read-only"):
        return current
    if kind in ("search", "mode"):
        rule.pop(kind, None)
    elif kind == "archived":
        rule[kind] = True
    elif name not in rule.get(kind, ()) and (kind != "chatter" or name in CHATTER):
        rule[kind] = [*rule.get(kind, ()), name]
        declared = all_reads(*(tool.reads for tool in installed(env).tools.values()))
        if kind == "read" and (mask := declared.get(model, Reads(())).masks.get(name)):
            rule.setdefault("mask", {}).setdefault(name, mask)
    return wider


def _with_tool(env: Env, policy: Json, name: str) -> Json:
    """A tool that was granted all along lacks its main rule."""
    tool, held = installed(env).tools[name], policy.get("tools")
    held = implied_tools(env, policy) if held is None else held
    wider = {**policy, "tools": sorted({*held, name})}
    if name in held:
        lacking = set(needs.essential(env, tool)) - policy["models"].keys()
        rules = needs.with_rules(env, wider, [tool])["models"]
        return {
            **policy,
            "models": {**policy["models"], **{m: rules[m] for m in lacking & {*rules}}},
        }
    return wider if tool in needs.granted_tools(env, wider) else policy
