"""Which group to advise for a restricted field: never one that would make an answer wrong."""

import contextlib
from functools import partial

from odoo.fields import Command

from ..kernel import compat
from ..kernel.orm.savepoints import all_or_nothing
from ..kernel.orm.types import Field, Records
from ..kernel.policy import groups
from ..kernel.policy.compiled import Grant, Policy
from . import trial


def for_field(agent: Records, policy: Policy, grant: Grant, field: Field) -> str:
    env = agent.env
    if not (group := _safe_group(agent, policy, grant, field)):
        return str(env._("Remove this field. No group may read it without losing records."))
    fix = env._(
        "Remove this field, or add %(id)s (%(name)s) to the Extra Groups, under groups in a file.",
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
    used |= _read_for(agent, policy, grant, field, candidates[0])
    used -= policy.narrowed
    return next((one for one in candidates if not groups.narrowed_by(held | one) & used), None)


def _read_for(
    agent: Records, policy: Policy, grant: Grant, field: Field, group: Records
) -> set[str]:
    if field.store or field.compute_sudo:
        return set()
    lesson = trial.begin(agent, policy)
    with contextlib.suppress(Exception), all_or_nothing(agent.env, keep=False):
        agent.user_id[compat.USER_GROUPS] = [Command.link(group.id)]
        lesson.attempt(partial(trial.read, lesson.env[grant.model], grant, [field.name]))
    return lesson.asked
