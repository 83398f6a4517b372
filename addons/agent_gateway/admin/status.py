"""Whether an agent and its keys work now, and if not, why."""

from collections.abc import Iterator

from ..kernel.door import identity
from ..kernel.door.settings import setting
from ..kernel.executor import hooks
from ..kernel.orm.types import Records
from ..kernel.policy.rights import FORBIDDEN_GROUPS
from . import operators, overview


def of_agent(agent: Records, *, needs_key: bool) -> tuple[str, str | None]:
    # sudo: the agent's user and keys, in any company. Only the verdict is shown.
    saved = agent._origin.sudo()
    return next(_troubles(saved, needs_key), ("ready", None)) if saved else ("keyless", None)


def _troubles(agent: Records, needs_key: bool) -> Iterator[tuple[str, str]]:
    """The gravest first."""
    env = agent.env
    if not agent.active:
        yield "archived", env._("This agent is archived, so its calls are refused.")
    if agent.paused:
        yield "paused", env._("This agent is paused, so its calls are refused.")
    if setting(env, "stop_calls"):
        yield "stopped", env._("Stop All Calls is on in the settings.")
    if agent.user_id and not agent.user_id.active:
        yield "faulty", env._("Its Odoo user is archived. Restore Rights brings it back.")
    if agent.user_id and any(map(agent.user_id._has_group, FORBIDDEN_GROUPS)):
        yield "faulty", env._("Its Odoo user administers, approves or audits. Remove that group.")
    if identity.is_internal_by_accident(agent):
        yield "faulty", env._("Its Odoo user has gained an employee's rights. Use Restore Rights.")
    if agent.user_id and not agent._tool_names():
        yield "faulty", env._("Its policy leaves it no tool.")
    if needs_key and not agent.key_ids._working():
        why = agent.key_ids.filtered("problem")[:1].problem
        yield "keyless", " ".join(filter(None, [env._("It has no key that works."), why]))
    left, writes = overview.quota_left(agent), agent.mode == "read-write"
    if not agent.calls_per_minute:
        yield "spent", env._("Its quota of calls a minute is 0.")
    if not left["rows_left"]:
        yield "spent", env._("It has read as many rows as it may today.")
    if writes and (lacking := hooks.missing(env)):
        why = env._("Writes are stopped, since this Odoo has no %s. Upgrade Agent Gateway.")
        yield "reading", why % ", ".join(lacking)
    if writes and setting(env, "stop_writes"):
        yield "reading", env._("Stop All Writes is on in the settings. It can still read.")
    if writes and not (left["writes_left"] and left["storage_left"]):
        yield (
            "reading",
            env._("It has written or stored as much as it may today. It can still read."),
        )
    # Who signs in brings whatever rights they have, which is no fault of the agent.
    for operator in agent.key_ids.filtered(lambda key: not key.client)._working().operator_id:
        if warning := operators.warning(operator, agent._policy(agent.id, agent.revision)):
            yield "partial", warning


def problem_of(key: Records) -> str | None:
    """Why a key that is neither revoked nor expired is refused."""
    # sudo: the key's own company and operator, which the reader sees by name already.
    env, own = key.env, key.sudo()
    company, operator = own.company_id, own.operator_id
    if not company.active or company not in own.agent_id.company_ids:
        return str(env._("The agent no longer works in %s.", company.name))
    if operator and (operator.share or not operator.active or company not in operator.company_ids):
        return str(
            env._(
                "%(person)s is no longer an active user of %(company)s.",
                person=operator.name,
                company=company.name,
            )
        )
    return None
