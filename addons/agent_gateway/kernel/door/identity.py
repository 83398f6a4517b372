"""An agent's dedicated user, whose rights follow from the policy and shrink with it."""

import secrets

from odoo.exceptions import ValidationError
from odoo.fields import Command

from .. import compat
from ..audit import events
from ..orm.types import Records
from ..policy import groups, rights
from ..policy.compiled import Policy

OPERATIONS = ("read", "write", "create")
# With OCA's base_user_role, a user's groups follow from these, and a new user gets the template's.
_ROLES = ("role_line_ids",)


def set_extra_groups(agent: Records, wanted: Records) -> None:
    if not wanted and not agent.user_id:
        return
    _ensure_user(agent)
    is_internal = agent.env.ref("base.group_user") in groups.with_implied(wanted)
    agent._editing().write({"is_internal_on_purpose": is_internal})
    if wanted == groups.extra(agent):
        return
    kept = agent.user_id[compat.USER_GROUPS] & groups.managed(agent)
    agent.user_id[compat.USER_GROUPS] = kept | wanted
    events.of_agent(agent, f"extra groups: {', '.join(wanted.mapped('full_name')) or 'none'}")


def _ensure_user(agent: Records) -> None:
    if agent.user_id:
        return
    env, tag = agent.env, secrets.token_hex(4)
    company = agent.company_ids[:1] or env.company
    group = env["res.groups"].create({"name": f"Agent policy {tag}"})
    users = env["res.users"].with_context(no_reset_password=True)
    user = users.create(
        {
            "name": f"{agent.name} (agent)",
            "login": f"agent-{tag}",
            # Odoo refuses to log a message whose author has no address.
            "email": f"agent-{tag}@agent.invalid",
            "company_id": company.id,
            "company_ids": [Command.set(company.ids)],
            # Without explicit groups a new user gets those of the database's template user.
            compat.USER_GROUPS: [Command.set(group.ids)],
            **{name: [] for name in _ROLES if name in users._fields},
        }
    )
    agent._editing().write({"user_id": user.id, "group_id": group.id})


def sync(agent: Records, policy: Policy) -> None:
    _ensure_user(agent)
    user, companies = agent.user_id, agent.company_ids
    user.write(
        {
            "active": agent.active,
            "name": f"{agent.name} (agent)",
            "lang": agent.lang,
            "tz": agent.tz,
            "company_ids": [Command.set(companies.ids)],
            "company_id": (user.company_id if user.company_id in companies else companies[0]).id,
        }
    )
    sync_rights(agent, policy)


def sync_rights(agent: Records, policy: Policy) -> None:
    """It writes only what differs, since each write empties the caches of every worker."""
    env, held = agent.env, agent.user_id[compat.USER_GROUPS]
    wanted = agent.group_id | groups.of_tools(env, policy.tools)
    surplus, lacking = (held & groups.managed(agent)) - wanted, wanted - held
    if surplus or lacking:
        links = [*map(Command.unlink, surplus.ids), *map(Command.link, lacking.ids)]
        agent.user_id[compat.USER_GROUPS] = links
    needed = rights.needed_rights(env, policy)
    lines = agent.group_id.with_context(active_test=False).model_access
    if len(lines) == len(needed) and all(_gives(n) == needed.get(n.model_id.model) for n in lines):
        return
    lines.unlink()
    env["ir.model.access"].create(
        [
            {
                "name": f"Agent {agent.name}: {model}",
                "group_id": agent.group_id.id,
                "model_id": env["ir.model"]._get_id(model),
                **{f"perm_{name}": name in granted for name in OPERATIONS},
            }
            for model, granted in needed.items()
        ]
    )


def _gives(line: Records) -> set[str]:
    return {name for name in (*OPERATIONS, "unlink") if line.active and line[f"perm_{name}"]}


def check_user(agent: Records) -> None:
    if any(map(agent.user_id._has_group, rights.FORBIDDEN_GROUPS)):
        raise ValidationError(
            agent.env._(
                "An agent's user may not administer settings or access rights,"
                " approve proposals or read the audit. Remove that group."
            )
        )


def is_internal_by_accident(agent: Records) -> bool:
    return bool(agent.user_id and agent.user_id._is_internal() and not agent.is_internal_on_purpose)


def drop_gained_rights(agent: Records) -> None:
    """Take away what has made the user an internal one, unless an administrator chose it."""
    if is_internal_by_accident(agent):
        user, employees = agent.user_id, agent.env.ref("base.group_user")
        gained = groups.extra(agent).filtered(lambda one: employees in groups.with_implied(one))
        for name in (name for name in _ROLES if name in user._fields):
            user[name].unlink()
        user[compat.USER_GROUPS] -= groups.with_implied(gained)
        events.of_agent(agent, f"groups taken away: {', '.join(gained.mapped('full_name'))}")


def retire(agents: Records) -> None:
    """The user stays, archived and without rights, as the author of what it wrote."""
    agents.user_id.write({"active": False, compat.USER_GROUPS: [Command.clear()]})
    agents.group_id.model_access.unlink()
    agents.group_id.unlink()
