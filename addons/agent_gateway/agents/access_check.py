"""Check access: the policy, tried as the agent's user."""

from collections.abc import Iterator

from odoo.exceptions import AccessError, UserError
from psycopg2 import IntegrityError

from .. import compat
from ..changes import guards
from ..changes.watch import rehearsal
from ..core.errors import Refusal
from ..orm.savepoints import all_or_nothing
from ..orm.types import Env, Records
from ..policy import checks, meaning, rights
from ..policy.compiled import Grant, Policy
from . import identity

_OPERATIONS = ("read", "write", "create", "unlink")
_SAMPLE = 20

Finding = tuple[str, str, str]


def findings(agent: Records) -> Iterator[Finding]:
    env = agent.env
    policy: Policy = agent._compile()
    context = {"allowed_company_ids": agent.company_ids.ids, "lang": agent.lang}
    as_agent = env(user=agent.user_id.id, context=context, su=False)
    grants = policy.all_grants
    needed = rights.needed_rights(env, policy)
    yield from _missing_rights(env, as_agent, needed)
    yield from dict.fromkeys(f for grant in grants for f in _missing_fields(env, as_agent, grant))
    yield from _failing_changes(env, agent, policy)
    for warning in checks.copies_of_masked(env, policy):
        yield "copy", warning.split()[0], env._("%s Mask it too, or remove it.", warning)
    yield from _excess(env, agent, policy, needed)
    for name in dict.fromkeys(grant.model for grant in grants):
        if not as_agent["ir.rule"]._get_rules(name, "read"):
            bounded = policy.document["models"].get(name, {}).get("domain")
            yield (
                "unruled",
                name,
                (
                    env._("Only the policy's domain limits which records the agent sees.")
                    if bounded
                    else env._("The agent sees every record. Add a domain to limit that.")
                ),
            )


def _missing_rights(env: Env, as_agent: Env, needed: dict[str, set[str]]) -> Iterator[Finding]:
    for model, operations in sorted(needed.items()):
        for operation in sorted(operations):
            if not as_agent[model].has_access(operation):
                fix = env._("The right to %s is gone. Use Restore Rights.", operation)
                yield "missing", model, fix


def _missing_fields(env: Env, as_agent: Env, grant: Grant) -> Iterator[Finding]:
    model = as_agent[grant.model]
    if not model.has_access("read"):
        return
    for name in dict.fromkeys((*grant.read, *grant.write, *grant.create)):
        field = model._fields[name]
        if not compat.may_access_field(model, field):
            groups = (
                env.ref(g, raise_if_not_found=False)
                for g in field.groups.split(",")
                if "." in g[1:]
            )
            names = ", ".join(group.full_name for group in groups if group) or field.groups
            fix = env._("Add one of these to Extra Groups, or remove the field: %s.", names)
            yield "missing", str(field), fix
            continue
        try:
            with all_or_nothing(as_agent, keep=False):
                as_agent.invalidate_all()  # A value in the cache would hide a missing right.
                model.search(grant.domain, limit=_SAMPLE, order="id").read([name], load=None)
        except AccessError as error:
            fix = env._("Add a group named here to Extra Groups, or remove the field.")
            yield "missing", str(field), f"{fix}\n{error}"


def _failing_changes(env: Env, agent: Records, policy: Policy) -> Iterator[Finding]:
    """Rehearse each granted write and create with the values of an existing record."""
    context = {"allowed_company_ids": agent.company_ids[:1].ids, "lang": agent.lang}
    as_agent = env(user=agent.user_id.id, context=context, su=False)
    for grant in policy.grants.values():
        model = as_agent[grant.model]
        for operation, names in (("write", grant.write), ("create", grant.create)):
            names = tuple(n for n in names if compat.may_access_field(model, model._fields[n]))
            if not (names and model.has_access("read")):
                continue
            try:
                with rehearsal(as_agent):
                    as_agent.invalidate_all()
                    _repeat(model, grant, operation, names)
            except AccessError as error:
                fix = env._("A trial %s failed. Add a group named here to Extra Groups.", operation)
                yield "missing", grant.model, f"{fix}\n{error}"
            except (UserError, Refusal, IntegrityError):
                continue  # The sample's values were refused, which says nothing about rights.


def _repeat(model: Records, grant: Grant, operation: str, names: tuple[str, ...]) -> None:
    flow = meaning.workflow(model)
    drafts = [(flow.state, "in", flow.open_states)] if flow and flow.open_states else []
    for sample in model.search([*grant.domain, *drafts], limit=1, order="id desc"):
        values = sample._convert_to_write({name: sample[name] for name in names})
        if operation == "create":
            model.create(values)
        else:
            guards.check_itself(sample, names)
            sample.write(values)


def _excess(
    env: Env, agent: Records, policy: Policy, needed: dict[str, set[str]]
) -> Iterator[Finding]:
    """Rights that the user's groups add up to, beyond the policy's and its tools' own."""
    expected = agent.group_id | identity.tool_groups(env, policy.tools)
    groups = agent.user_id[compat.ALL_USER_GROUPS]
    lines = env["ir.model.access"].search(
        ["|", ("group_id", "in", groups.ids), ("group_id", "=", False)]
    )
    for model, granted in sorted(lines.grouped(lambda line: line.model_id.model).items()):
        own = granted.filtered(lambda line: line.group_id in expected - agent.group_id)
        extra = [
            operation
            for operation in _OPERATIONS
            if any(granted.mapped(f"perm_{operation}"))
            and operation not in needed.get(model, ())
            and not any(own.mapped(f"perm_{operation}"))
        ]
        if extra:
            sources = granted.filtered(
                lambda line, extra=extra: any(line[f"perm_{o}"] for o in extra)
            )
            yield (
                "excess",
                model,
                env._(
                    "%(rights)s, through %(groups)s. The gateway does not use this.",
                    rights=", ".join(extra),
                    groups=", ".join(sources.group_id.mapped("full_name")) or env._("everyone"),
                ),
            )
