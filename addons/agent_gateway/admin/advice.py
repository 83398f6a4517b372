"""Which group to advise for a restricted field: never one that would make an answer wrong."""

from ..kernel.orm import twins
from ..kernel.orm.types import Field, Records
from ..kernel.policy import groups
from ..kernel.policy.compiled import Grant, Policy


def for_field(agent: Records, policy: Policy, grant: Grant, field: Field) -> str:
    env = agent.env
    if not (group := _safe_group(agent, policy, grant, field)):
        return str(env._("Only a key whose operator may see this field can use it."))
    fix = env._(
        "A key whose operator may see this field can use it. For a key with no operator, add"
        " %(id)s (%(name)s) to the Extra Groups, under groups in a file.",
        id=next(iter(groups.by_name(group))),
        name=group.full_name,
    )
    if env.ref("base.group_user") in groups.with_implied(group):
        seat = env._("That makes the agent an internal user, which may be a paid seat.")
        return f"{fix} {seat}"
    return str(fix)


def _safe_group(agent: Records, policy: Policy, grant: Grant, field: Field) -> Records | None:
    """The smallest that opens the field, and hides no record that the agent or the field reads."""
    env, held = agent.env, groups.extra(agent)
    named = (env.ref(name, False) for name in field.groups.split(",") if "." in name[1:])
    opening = env["res.groups"].union(*filter(None, named))
    candidates = [
        group
        for group in env["res.groups"].search([])
        if opening & groups.with_implied(group) and not groups.is_forbidden(group)
    ]
    candidates.sort(key=lambda group: (group not in opening, len(groups.with_implied(group))))
    if not candidates:
        return None
    used = {one.model for one in policy.all_grants}
    used |= {source.model_name for source in twins.sources(env, field) if not field.store}
    used -= policy.narrowed
    return next((one for one in candidates if not groups.narrowed_by(held | one) & used), None)
