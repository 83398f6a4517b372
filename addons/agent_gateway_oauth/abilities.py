"""What an agent can do, in words for the person who is about to let it."""

from collections.abc import Iterable, Iterator

from odoo.addons.agent_gateway.api import Env, Level, Policy, Records, installed


def describe(agent: Records) -> list[tuple[str, list[str]]]:
    """Headings, each with its lines. They come from the compiled policy, as a call's rights do."""
    env, policy = agent.env, agent._policy(agent.id, agent.revision)
    reviewed = env._("It can propose changes, which wait for a person's approval")
    if not policy.document["approval"]["required"]:
        reviewed = env._("It can make these changes itself, mostly without approval")
    sections = {
        env._("It can read"): _reading(env, policy),
        env._("It can draft, without approval"): _drafting(env, policy),
        reviewed: _proposing(env, policy),
    }
    return [(heading, list(lines) or [env._("Nothing")]) for heading, lines in sections.items()]


def _models(env: Env, names: Iterable[str]) -> str:
    return ", ".join(sorted({env["ir.model"]._get(name).name for name in names}))


def _fields(env: Env, model: str, names: Iterable[str]) -> str:
    labels = env["ir.model.fields"].get_field_string(model)
    return ", ".join(sorted({labels.get(name, name) for name in names}))


def _with_chatter(env: Env, policy: Policy, word: str, tool: str) -> str:
    having = [model for model, grant in policy.grants.items() if word in grant.chatter]
    return _models(env, having) if tool in policy.tools else ""


def _reading(env: Env, policy: Policy) -> Iterator[str]:
    grants = [grant for grant in policy.all_grants if set(grant.read) - {grant.label}]
    if read := {*policy.grants, *(grant.model for grant in grants)}:
        yield _models(env, read)
    if models := _with_chatter(env, policy, "read", "odoo_read_messages"):
        yield env._("Messages on: %s", models)
    if models := _with_chatter(env, policy, "attachments", "odoo_read_attachment"):
        yield env._("Attached files of: %s", models)
    for model in sorted(read):
        own = [grant for grant in grants if grant.model == model]
        plain = {name for grant in own for name in grant.read if name not in grant.masks}
        if masked := {name for grant in own for name in grant.masks} - plain:
            named = {"model": _models(env, [model]), "fields": _fields(env, model, masked)}
            yield env._("Masked on %(model)s: %(fields)s", **named)


def _drafting(env: Env, policy: Policy) -> Iterator[str]:
    tools = (installed(env).tools[name] for name in policy.tools)
    drafts = [tool for tool in tools if tool.level is Level.DRAFT and tool.needs is None]
    subjects = {tool.name: next(iter(tool.creates or tool.reads), None) for tool in drafts}
    if models := _models(env, filter(None, subjects.values())):
        yield models
    yield from (tool.published()["title"] for tool in drafts if not subjects[tool.name])
    if models := _with_chatter(env, policy, "note", "odoo_log_note"):
        yield env._("Internal notes on: %s", models)
    if models := _with_chatter(env, policy, "activity", "odoo_schedule_activity"):
        yield env._("Reminders on: %s", models)


def _proposing(env: Env, policy: Policy) -> Iterator[str]:
    def has(*names: str) -> bool:
        return not {f"erp_propose_{name}" for name in names}.isdisjoint(policy.tools)

    for model, grant in sorted(policy.grants.items()):
        name, changed = _models(env, [model]), (*grant.write, *grant.after_confirmation)
        if changed and has("write", "changes"):
            yield f"{name}: {_fields(env, model, changed)}"
        if grant.create and has("create", "changes"):
            yield env._("New records of: %s", name)
        if grant.actions and has("action"):
            yield f"{name}: {', '.join(grant.actions)}"
