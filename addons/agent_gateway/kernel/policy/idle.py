"""The parts of a policy that are valid and have no effect, which is rarely what was meant."""

from collections.abc import Iterator

from ..core.sentences import Joined, _lt
from ..core.text import quote, suggest
from ..declarations.installed import installed
from ..orm.types import Env
from . import needs, patterns, trust
from .compiled import Policy

_WRITING = ("write", "create", "after_confirmation", "actions")


def warnings(env: Env, policy: Policy) -> list[str]:
    tools, document = installed(env).tools, policy.document
    return [
        *(
            (needs.fits_mode(tools[name], document) and needs.lacking(env, tools[name], document))
            or _lt("%(tool)s is granted, but the mode or the rules leave it no use.", tool=name)
            for name in sorted(set(document.get("tools", ())) - set(policy.tools))
        ),
        *_of_rules(env, policy),
        *_of_denials(env, policy),
        *trust.unknown_automations(env, policy.document),
    ]


def _of_rules(env: Env, policy: Policy) -> Iterator[str]:
    tools = installed(env).tools
    wanted = {need for name in policy.tools for need in tools[name].needs or ()}
    narrowed = {m for name in policy.tools for m in (*tools[name].reads, *tools[name].creates)}
    named = {
        env[grant.model]._fields[name].comodel_name
        for grant in policy.all_grants
        for name in (*grant.read, *grant.write, *grant.create)
    }
    for model, grant in policy.grants.items():
        rule = policy.document["models"][model]
        writes = any(map(rule.get, _WRITING)) or {"note", "activity"} & {*rule.get("chatter", ())}
        if writes and "read-only" in (policy.document["mode"], rule.get("mode")):
            yield _lt(
                "%(model)s: its grants to write have no effect in read-only mode.", model=model
            )
        if model not in narrowed | named and not any(map(grant.meets, wanted)):
            yield _lt("%(model)s: no granted tool can use this rule.", model=model)
            continue
        given = (*_WRITING, *(f"chatter.{word}" for word in rule.get("chatter", ())))
        for kind in (kind for kind in given if grant.meets(kind) and kind not in wanted):
            yield _lt(
                "%(model)s: no granted tool can use its %(kind)s grant.", model=model, kind=kind
            )


def _of_denials(env: Env, policy: Policy) -> Iterator[str]:
    deny = policy.document["deny"]
    fields = [field for name in env for field in env[name]._fields.values() if deny["fields"]]
    known = {"models": set(env), "fields": {*map(str, fields), *(f.name for f in fields)}}
    for kind, names in known.items():
        for pattern in deny[kind]:
            if not any(patterns.matches(name, [pattern]) for name in names):
                starts = {f"{name.partition('.')[0]}.*" for name in names if "." in name}
                message = _lt(
                    "The denial %(pattern)s matches nothing here.", pattern=quote(pattern)
                )
                yield Joined(message, suggest(pattern, {*starts, *names}))
