"""Check access: what a policy grants and does not work, then what is only worth knowing."""

from collections.abc import Iterator
from typing import NamedTuple

from odoo.exceptions import AccessError

from ..kernel import compat
from ..kernel.core.errors import Refusal
from ..kernel.orm.types import Env, Field, Records
from ..kernel.policy import checks, groups, rights
from ..kernel.policy.compiled import Grant, Policy
from . import advice, trial
from .operators import lacking

_OPERATIONS = ("read", "write", "create", "unlink")
_CONNECTED = 3
NEED_ACTION = ("missing", "narrowed", "copy")


class Finding(NamedTuple):
    kind: str
    subject: str
    advice: str


def findings(agent: Records, operators: Records | None = None) -> Iterator[Finding]:
    """Those that need action come first. The operators are by default those of working keys."""
    env = agent.env
    yield from needing_action(agent, operators)
    policy: Policy = agent._compile()
    for warning in checks.copies_of_masked(env, policy):
        yield Finding("copy", warning.split()[0], env._("%s Mask it too, or remove it.", warning))
    yield from _excess(env, agent, policy, rights.needed_rights(env, policy))
    for name in dict.fromkeys(grant.model for grant in policy.all_grants):
        if not env["ir.rule"].with_user(agent.user_id)._get_rules(name, "read"):
            text = env._("The agent sees every record. Add a domain to limit that.")
            if policy.document["models"].get(name, {}).get("domain"):
                text = env._("Only the policy's domain limits which records the agent sees.")
            yield Finding("unruled", name, text)


def needing_action(agent: Records, operators: Records | None = None) -> Iterator[Finding]:
    env, keys = agent.env, agent.key_ids._working()
    policy: Policy = agent._compile()
    as_agent = env(user=agent.user_id.id, su=False)
    for model, operations in sorted(rights.needed_rights(env, policy).items()):
        for operation in (one for one in sorted(operations) if not as_agent[model].has_access(one)):
            fix = env._("The right to %s is gone. Use Restore Rights.", operation)
            yield Finding("missing", model, fix)
    if operators is None:
        # Of the people who have signed in, the latest stand for the rest.
        connected = keys.filtered("client").sorted("id", reverse=True).operator_id[:_CONNECTED]
        operators = keys.filtered(lambda key: not key.client).operator_id | connected
        acts_alone = not operators or not all(key.operator_id for key in keys)
    else:
        acts_alone = False
    if acts_alone:
        for grant in policy.grants.values():
            for field in _closed_fields(as_agent, grant):
                yield Finding("missing", str(field), advice.for_field(agent, policy, grant, field))
        yield from (_of_failure(env, failure, None) for failure in trial.run(agent))
    for operator in operators:
        yield from dict.fromkeys(_of_operator(env(user=operator.id, su=False), policy))
        yield from (_of_failure(env, failure, operator) for failure in trial.run(agent, operator))
    for model in sorted(policy.narrowed.intersection(grant.model for grant in policy.all_grants)):
        fix = env._("An Extra Group's record rules hide records. Remove it, or choose a wider one.")
        yield Finding("narrowed", model, fix)


def _of_failure(env: Env, failure: trial.Failure, operator: Records | None) -> Finding:
    subject, operation, error = failure
    if operator:
        tried = env._(
            "A trial %(kind)s for %(login)s failed.", kind=operation, login=operator.login
        )
    elif isinstance(error, AccessError):
        tried = env._(
            "A trial %s failed with no operator, whose rights Odoo's own code would borrow."
            " Give the key an operator, and check again.",
            operation,
        )
    else:
        tried = env._("A trial %s failed.", operation)
    said = [error.message, error.withheld] if isinstance(error, Refusal) else [str(error)]
    return Finding("missing", subject, "\n".join(filter(None, [tried, *said])))


def _closed_fields(env: Env, grant: Grant) -> list[Field]:
    model = env[grant.model]
    # A tool does without those of its own fields that Odoo keeps for some group.
    names = dict.fromkeys((*grant.extra, *grant.write, *grant.create))
    return [f for f in map(model._fields.get, names) if not compat.may_access_field(model, f)]


def _of_operator(env: Env, policy: Policy) -> Iterator[Finding]:
    for grant in policy.grants.values():
        for field in _closed_fields(env, grant):
            fix = env._("The operator %s may not read this field.", env.user.login)
            yield Finding("missing", str(field), fix)
    for subject, model, operation in lacking(env.user, policy):
        fix = env._(
            "The operator %(login)s lacks the right to %(operation)s %(model)s."
            " Give them that right, or remove the grant.",
            login=env.user.login,
            operation=operation,
            model=model,
        )
        yield Finding("missing", subject, fix)


def _excess(
    env: Env, agent: Records, policy: Policy, needed: dict[str, set[str]]
) -> Iterator[Finding]:
    """Rights that the user's groups add up to, beyond the policy's and its tools' own."""
    expected = agent.group_id | groups.of_tools(env, policy.tools)
    held = agent.user_id[compat.ALL_USER_GROUPS]
    lines = env["ir.model.access"].search(
        ["|", ("group_id", "in", held.ids), ("group_id", "=", False)]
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
            yield Finding(
                "excess",
                model,
                env._(
                    "%(rights)s, through %(groups)s. The gateway does not use this.",
                    rights=", ".join(extra),
                    groups=", ".join(sources.group_id.mapped("full_name")) or env._("everyone"),
                ),
            )
