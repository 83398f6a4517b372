"""From an agent's section of a policy file to the form that its calls consult."""

from collections.abc import Iterable

from ..core.canonical import Json
from ..declarations.installed import installed
from ..declarations.tool import Level, Reads, Tool, all_reads
from ..orm.types import Env
from . import denials, grants, meaning
from .compiled import NAMES, Grant, Policy


def compile_policy(env: Env, document: Json, revision: str, company_ids: Iterable[int]) -> Policy:
    ruled = {
        m: grants.rule_grant(env, document, m) for m in _open(env, document, document["models"])
    }
    tools = [t for t in installed(env).tools.values() if _can_use(env, t, document, ruled)]
    pack_grants = {}
    for pack in dict.fromkeys(tool.pack for tool in tools):
        reads = all_reads(*(tool.reads for tool in tools if tool.pack == pack))
        pack_grants[pack] = {
            model: grants.pack_grant(env, document, model, reads[model])
            for model in _open(env, document, reads)
        }
    reached = [
        *ruled.values(),
        *(grant for pack in pack_grants.values() for grant in pack.values()),
    ]
    pack_grants[NAMES] = {
        model: grants.pack_grant(env, document, model, Reads((label,), label=label))
        for model in _open(env, document, _lookup_tables(env, reached))
        if model not in ruled and (label := meaning.profile(env[model]).lookup)
    }
    return Policy(
        document=document,
        revision=revision,
        company_ids=frozenset(company_ids),
        tools=tuple(tool.name for tool in tools),
        grants=ruled,
        pack_grants=pack_grants,
        compares_translations=any(
            _is_translated(env, grant.model, term[0])
            for grant in reached
            for term in grant.domain
            if not isinstance(term, str)
        ),
    )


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


def _open(env: Env, document: Json, models: Iterable[str]) -> list[str]:
    return [m for m in models if m in env and not denials.model_denial(env[m], document["deny"])]


def _can_use(env: Env, tool: Tool, document: Json, ruled: dict[str, Grant]) -> bool:
    if tool.level is Level.DRAFT and document["mode"] == "read-only":
        return False
    if tool.reads and not _open(env, document, list(tool.reads)[:1]):
        return False
    called_for = tool.needs is not None and (
        not tool.needs or any(g.meets(need) for g in ruled.values() for need in tool.needs)
    )
    if "tools" not in document:
        return called_for and not tool.by_name
    # A tool that names a model is of no use without a rule; one that follows up a proposal is.
    takes_model = "model" in tool.arguments.schema.get("required", ())
    return tool.name in document["tools"] and (called_for or not (tool.needs and takes_model))
