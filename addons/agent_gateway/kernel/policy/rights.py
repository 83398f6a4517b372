"""The Odoo access rights that a policy needs. All else is borrowed: see ``scope/borrowing.py``."""

from collections import defaultdict
from collections.abc import Iterator

from ..declarations.installed import installed
from ..orm import twins
from ..orm.types import LIST_TYPES, Env, Field
from . import grants, meaning, patterns
from .compiled import Grant, Policy

FORBIDDEN_GROUPS = (
    "base.group_erp_manager",
    "agent_gateway.group_approver",
    "agent_gateway.group_auditor",
)
_READ_BY_REPORTS = ("res.company", "res.currency")  # To build the query of an analysis.
_HARMLESS_CONFIGURATION = ("ir.actions.report", "ir.sequence", "ir.model", "mail.activity.type")


def needed_rights(env: Env, policy: Policy) -> dict[str, set[str]]:
    """Operations by model. What is read only in support never reaches the agent."""
    rights: defaultdict[str, set[str]] = defaultdict(set)
    for grant in policy.all_grants:
        for model in (grant.model, *_supporting_models(env, grant)):
            if model in env and not env[model]._abstract:
                rights[model].add("read")
        for operation, names in (("write", grant.write + grant.actions), ("create", grant.create)):
            if names:
                for model in (grant.model, *env[grant.model]._inherits):
                    rights[model].add(operation)
                profile = meaning.profile(env[grant.model])
                copied = [model for name, model in profile.copies if name in names]
                if operation == "create":  # Nothing belongs to a new record yet.
                    copied = [model for model in copied if model == grant.model]
                for model in filter(env.__contains__, (*profile.writes, *copied)):
                    rights[model].update(("read", "write"))
    for tool in map(installed(env).tools.__getitem__, policy.tools):
        for model in filter(env.__contains__, tool.supports):
            rights[model].add("read")
        for model in tool.creates:
            rights[model].add("create")
    return dict(rights)


def _supporting_models(env: Env, grant: Grant) -> Iterator[str]:
    model = env[grant.model]
    yield from model._inherits
    yield from meaning.profile(model).supports if meaning.profile(model).lookup else ()
    yield from () if model._auto else _READ_BY_REPORTS
    for term in grant.domain:
        if not isinstance(term, str):
            steps = grants.domain_path(model, term[0])
            yield from (step.comodel_name for step in steps[:-1])
            yield from _read_to_compute(env, steps[-1])
    for name in grant.read:
        field = model._fields[name]
        yield from _read_to_compute(env, field)
        if field.type == "monetary":
            yield from _read_to_compute(env, model._fields[field.get_currency_field(model)])


def _read_to_compute(env: Env, field: Field) -> Iterator[str]:
    if field.type in LIST_TYPES:
        yield field.comodel_name
    if not field.store and not field.compute_sudo:
        reached = {source.comodel_name for source in twins.sources(env, field) if source.relational}
        yield from filter(may_support, reached)


def may_support(model: str) -> bool:
    harmless = model in patterns.REFERENCE_MODELS or model in _HARMLESS_CONFIGURATION
    return harmless or not patterns.matches(model, patterns.MODELS)
