"""From an agent's section of a policy file to the form that its calls consult."""

from collections.abc import Iterable

from ..core.canonical import Json
from ..declarations.installed import installed
from ..declarations.tool import Reads, Tool, all_reads
from ..orm.types import Env
from . import grants, meaning, needs
from .compiled import Grant, Policy

_NOTHING = Reads(())


def compile_policy(env: Env, document: Json, revision: str, company_ids: Iterable[int]) -> Policy:
    named = [t for t in needs.granted_tools(env, document) if not needs.lacking(env, t, document)]
    declared = all_reads(*(tool.reads for tool in named))
    ruled = {
        model: grants.rule_grant(env, document, model, declared.get(model, _NOTHING))
        for model in needs.open_models(env, document, document["models"])
    }
    ruled = grants.with_copies_masked(env, ruled)
    tools = [t for t in installed(env).tools.values() if _can_use(t, document, named, ruled)]
    unruled = _unruled(env, document, named, ruled)
    return Policy(
        document=document,
        revision=revision,
        company_ids=frozenset(company_ids),
        tools=tuple(tool.name for tool in tools),
        grants=ruled,
        unruled=unruled,
        compares_translations=any(
            _is_translated(env, grant.model, term[0])
            for grant in ruled.values()
            for term in grant.domain
            if not isinstance(term, str)
        ),
    )


def implied_tools(env: Env, document: Json) -> list[str]:
    """Those that a policy's rules call for, which it has while it names none."""
    unlisted = {key: value for key, value in document.items() if key != "tools"}
    return list(compile_policy(env, unlisted, "", ()).tools)


def _unruled(
    env: Env, document: Json, tools: list[Tool], ruled: dict[str, Grant]
) -> dict[str, Grant]:
    shown: dict[str, Reads] = all_reads(
        *({m: t.reads[m] for m in t.reads if m not in needs.ruled_by(env, t)} for t in tools)
    )
    for model in _lookup_tables(env, list(ruled.values())):
        if label := meaning.profile(env[model]).lookup:
            shown[model] = Reads((label,), label=label)
    return {
        model: grants.unruled_grant(env, document, model, shown[model])
        for model in needs.open_models(env, document, shown)
        if model not in ruled
    }


def _is_translated(env: Env, model: str, path: str) -> bool:
    name, _, rest = path.partition(".")
    field = env[model]._fields[name]
    return _is_translated(env, field.comodel_name, rest) if rest else bool(field.translate)


def _lookup_tables(env: Env, reached: list[Grant]) -> list[str]:
    """The models that a readable field leads to, and those that tell variants apart."""
    found = set()
    for grant in reached:
        model = env[grant.model]
        names = (*grant.read, *filter(None, [meaning.profile(model).variant]))
        actions = meaning.actions(model)
        names += tuple(name for action in grant.actions for name in actions[action].fields)
        found |= {model._fields[name].comodel_name for name in names if name not in grant.masks}
    return sorted(filter(None, found))


def _can_use(tool: Tool, document: Json, named: list[Tool], ruled: dict[str, Grant]) -> bool:
    called_for = tool.needs is not None and (
        not tool.needs or any(g.meets(need) for g in ruled.values() for need in tool.needs)
    )
    if "tools" not in document:
        return called_for and not tool.by_name and needs.fits_mode(tool, document)
    # A tool that names a model is of no use without a rule; one that follows up a proposal is.
    takes_model = "model" in tool.arguments.schema.get("required", ())
    return tool in named and (called_for or not (tool.needs and takes_model))
