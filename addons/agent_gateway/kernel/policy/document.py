"""Between an agent's fields and its section of a policy file, which is called its document."""

from collections.abc import Collection
from typing import Any

from odoo.exceptions import ValidationError
from odoo.fields import Command

from ..core.arguments import parse_structure
from ..core.canonical import Json
from ..core.errors import Refusal
from ..declarations.installed import installed
from ..declarations.limits import FLAGS, RANGES
from ..orm.types import Env, Records
from . import groups, policy_format, roles, trust
from .checks import FIELD_LISTS, approver_candidates

_QUOTAS = ("calls_per_minute", "writes_per_day", "rows_per_day")
_APPROVAL = tuple(policy_format.DEFAULTS["approval"])


def keys(env: Env) -> Json:
    """The format of a document, with the limits of the installed packs."""
    limits: Json = {}
    for spec in installed(env).documents.values():
        own = {
            key: policy_format.FLAG
            if key in FLAGS
            else policy_format.number(*RANGES[key], "number")
            for key in spec.limits.keys
        }
        limits |= (
            {spec.limits.namespace: policy_format.keys(**own)} if spec.limits.namespace else own
        )
    added = {"limits": policy_format.keys(**limits)} if limits else {}
    return {**policy_format.AGENT_KEYS, **added}


def of_agent(agent: Records) -> Json:
    quota: Json = {name: agent[name] for name in _QUOTAS}
    if agent.operator_calls_per_minute:
        quota["operator_calls_per_minute"] = agent.operator_calls_per_minute
    if agent.calls_at_once:
        quota["calls_at_once"] = agent.calls_at_once
    if agent.stored_mb_per_day != policy_format.STORED_MB_PER_DAY:
        quota["stored_mb_per_day"] = agent.stored_mb_per_day
    known = installed(agent.env).tools
    tools = agent.tool_rule_ids.sorted("tool").filtered(lambda rule: rule.tool in known)
    if limited := tools.filtered("calls_per_minute"):
        quota["tools"] = {rule.tool: rule.calls_per_minute for rule in limited}
    model_rules = agent.model_rule_ids.sorted("model").filtered(lambda r: r.model in agent.env)
    looks_up = any(model_rules.field_rule_ids.mapped("can_lookup"))
    if looks_up or agent.lookups_per_day != policy_format.LOOKUPS_PER_DAY:
        quota["lookups_per_day"] = agent.lookups_per_day
    document = {
        "mode": agent.mode,
        "max_records": agent.max_records,
        "companies": sorted(agent.company_ids.mapped("name")),
        "lang": agent.lang,
        "timezone": agent.tz,
        "approvers": sorted(agent.with_context(active_test=False).approver_ids.mapped("login")),
        "quota": quota,
        "approval": {name: agent[f"approval_{name}"] for name in _APPROVAL},
        "deny": {
            kind: sorted(set((agent[f"denied_{kind}"] or "").lower().replace(",", " ").split()))
            for kind in ("models", "fields")
        },
        "models": {rule.model: _of_rule(rule) for rule in model_rules},
    }
    document |= trust.of_agent(agent)
    if agent.approval_by != "approvers":
        document["approval"]["by"] = agent.approval_by
    if extra := groups.extra(agent):
        document["groups"] = sorted(groups.by_name(extra))
    if agent.role_ids:
        document["roles"] = sorted(agent.role_ids.mapped("code"))
    if agent.tool_choice == "listed":
        document["tools"] = tools.filtered("granted").mapped("tool")
    if limits := _limits(agent, document.get("tools", [])):
        document["limits"] = limits
    return document


def _limits(agent: Records, tools: list[str]) -> Json:
    limits: Json = {}
    for spec in installed(agent.env).documents.values():
        stored = {key: agent[spec.limits.field(key)] for key in spec.limits.keys}
        own = {key: _as_written(value) for key, value in stored.items() if value}
        if "max_discount" in stored and (own or set(spec.pricing_tools).intersection(tools)):
            own = {"max_discount": 0, **own}  # The one limit that holds without being set.
        limits |= spec.limits.placed(own)
    return limits


def _as_written(limit: float | bool) -> float | bool:
    return int(limit) if isinstance(limit, float) and limit.is_integer() else limit


def _of_rule(rule: Records) -> Json:
    try:
        domain = parse_structure(rule.domain or [], "The domain")
    except Refusal as refusal:
        raise ValidationError(f"{rule.model}: {refusal.message}") from None
    # A field can leave the registry, with its addon, before its row leaves the database.
    present = rule.field_rule_ids.filtered(lambda own: own.name in rule.env[rule.model]._fields)
    document = {
        "mode": rule.mode if rule.mode == "read-only" else None,
        **{grant: sorted(present.filtered(f"can_{grant}").mapped("name")) for grant in FIELD_LISTS},
        "mask": {own.name: own.mask for own in present.filtered("mask").sorted("name")},
        "domain": domain,
        "own": rule.own,
        "archived": rule.archived,
        "chatter": [name for name in policy_format.CHATTER_WORDS if rule[f"chatter_{name}"]],
        "actions": sorted(set((rule.actions or "").lower().replace(",", " ").split())),
    }
    closed = {} if rule.searchable else {"search": False}
    return {**closed, **{key: value for key, value in document.items() if value}}


def agent_values(env: Env, document: Json) -> Json:
    """The field values for a document that has no problems."""
    quota, granted = document["quota"], document.get("tools")
    companies = env["res.company"].search([("name", "in", document.get("companies", []))])
    logins = document.get("approvers", [])
    approvers = approver_candidates(env, document).filtered(lambda user: user.login in logins)
    tool_rules = [
        {"tool": name, "granted": name in (granted or ()), "calls_per_minute": limit}
        for name, limit in {**dict.fromkeys(granted or (), 0), **quota.get("tools", {})}.items()
    ]
    model_rules = [_new_rule(env, *named) for named in document.get("models", {}).items()]
    extra = groups.named(env, document["groups"]).ids if "groups" in document else None
    return {
        **({} if extra is None else {"extra_group_ids": [Command.set(extra)]}),
        "mode": document["mode"],
        "max_records": document["max_records"],
        "company_ids": [Command.set((companies or env.ref("base.main_company")).ids)],
        "lang": document["lang"],
        "tz": document["timezone"],
        **trust.agent_values(document),
        "approver_ids": [Command.set(approvers.ids)],
        **{name: quota[name] for name in _QUOTAS},
        "lookups_per_day": quota.get("lookups_per_day", policy_format.LOOKUPS_PER_DAY),
        "calls_at_once": quota.get("calls_at_once", 0),
        "stored_mb_per_day": quota.get("stored_mb_per_day", policy_format.STORED_MB_PER_DAY),
        "operator_calls_per_minute": quota.get("operator_calls_per_minute", 0),
        **{f"approval_{name}": document["approval"][name] for name in _APPROVAL},
        "approval_by": document["approval"].get("by", "approvers"),
        **{f"denied_{kind}": " ".join(patterns) for kind, patterns in document["deny"].items()},
        "role_ids": [Command.set(env["agent.role"]._named(document.get("roles", [])).ids)],
        "brought_by_roles": roles.to_store(roles.as_offered(env, document.get("roles_copied", ()))),
        "tool_choice": "models" if granted is None else "listed",
        "tool_rule_ids": [Command.clear(), *map(Command.create, tool_rules)],
        "model_rule_ids": [Command.clear(), *map(Command.create, model_rules)],
        **{
            spec.limits.field(key): spec.limits.of(document).get(key, False)
            for spec in installed(env).documents.values()
            for key in spec.limits.keys
        },
    }


def _new_rule(env: Env, model: str, rule: Json) -> Json:
    return {
        "model_id": env["ir.model"]._get_id(model),
        **_rule_values(rule),
        "field_rule_ids": _field_commands(env, model, rule, {}),
    }


def _rule_values(rule: Json) -> Json:
    return {
        "mode": rule.get("mode", "read-write"),
        "searchable": rule.get("search", True),
        "domain": _python_spelling(rule["domain"]) if rule.get("domain") else False,
        "own": rule.get("own", False),
        "archived": rule.get("archived", False),
        **{
            f"chatter_{name}": name in rule.get("chatter", ())
            for name in policy_format.CHATTER_WORDS
        },
        "actions": " ".join(rule.get("actions", ())),
    }


def _field_commands(env: Env, model: str, rule: Json, rows: dict[str, Records]) -> list[Any]:
    """From the rows that a rule has, by their fields' names, to those that it should have."""
    field_ids, masks = env["ir.model.fields"]._get_ids(model), rule.get("mask", {})
    named = [*(name for grant in FIELD_LISTS for name in rule.get(grant, ())), *masks]
    commands: list[Any] = []
    for name in dict.fromkeys([*named, *rows]):
        values = {f"can_{grant}": name in rule.get(grant, ()) for grant in FIELD_LISTS}
        values["mask"] = masks.get(name, False)
        if name not in rows:
            commands.append(Command.create({"field_id": field_ids[name], **values}))
        elif any(rows[name][key] != value for key, value in values.items()):
            row = rows[name].id
            commands.append(Command.update(row, values) if name in named else Command.delete(row))
    return commands


def changed_values(agent: Records, old: Json, new: Json) -> Json:
    """The field values that take an agent from its document to another."""
    before, after = (agent._policy_values(document) for document in (old, new))
    values = {name: value for name, value in after.items() if value != before.get(name)}
    values["model_rule_ids"] = rule_commands(agent, new["models"])
    values["tool_rule_ids"] = _tool_commands(agent, new["tools"]) if "tools" in new else []
    return values


def rule_commands(agent: Records, rules: Json) -> list[Any]:
    """What turns an agent's rules into these. A row that need not change is left as it is."""
    env, stored = agent.env, agent.model_rule_ids.grouped("model")
    commands: list[Any] = [
        Command.delete(stored[m].id) for m in stored if m in env and m not in rules
    ]
    for model, rule in rules.items():
        if model not in stored:
            commands.append(Command.create(_new_rule(env, model, rule)))
        elif rule != _of_rule(stored[model]):
            rows = stored[model].field_rule_ids.grouped("name")
            fields = {"field_rule_ids": _field_commands(env, model, rule, rows)}
            commands.append(Command.update(stored[model].id, {**_rule_values(rule), **fields}))
    return commands


def _tool_commands(agent: Records, names: Collection[str]) -> list[Any]:
    """What makes these its granted tools. A row with a quota of its own stays."""
    rows, known = agent.tool_rule_ids.grouped("tool"), installed(agent.env).tools
    commands: list[Any] = [Command.create({"tool": name}) for name in names if name not in rows]
    for name, row in rows.items():
        if name in known and row.granted != (name in names):
            kept = name in names or row.calls_per_minute
            change = Command.update(row.id, {"granted": name in names})
            commands.append(change if kept else Command.delete(row.id))
    return commands


def _python_spelling(domain: list[object]) -> str:
    """Odoo's domain editor reads Python, not JSON."""
    return repr([tuple(term) if isinstance(term, list) else term for term in domain])
