"""Who may use which tool. An agent's call passes here, and so does a person's click on Approve."""

from dataclasses import dataclass

from odoo import fields

from ..core.errors import Refusal, not_in_policy
from ..core.text import quote, suggest
from ..declarations.installed import installed
from ..declarations.profile import LEVEL_2_STEPS
from ..declarations.tool import Level, Tool
from ..executor import executor
from ..orm.types import Env
from ..policy.compiled import Policy
from ..policy.rights import FORBIDDEN_GROUPS
from ..scope.call import Call
from ..scope.caller import Caller
from .settings import STOP_CALLS, STOP_WRITES


@dataclass(frozen=True)
class Admitted:
    caller: Caller
    policy: Policy
    tool: Tool

    def call(self, env: Env, call_id: str) -> Call:
        return Call(
            env, self.caller, self.policy, call_id=call_id, tool=self.tool, guard=executor.writing
        )


def admit(env: Env, found: Caller | None, name: str) -> Admitted:
    caller, policy = authenticate(env, found)
    tool = installed(env).tools.get(name)
    if tool is None:
        message = f"There is no tool {quote(name)}.{suggest(name, policy.tools)}"
        if LEVEL_2_STEPS.intersection(name.lower().split("_")[:2]):
            message += (
                " No agent can confirm, deliver, invoice, post, pay or delete: a person does."
            )
        raise Refusal("unknown_tool", f"{message} Use only the tools that are listed.")
    if name not in policy.tools:
        raise not_in_policy(f"This agent may not use {name}. Tell the user.")
    if tool.level is Level.DRAFT and STOP_WRITES in caller.switches:
        raise Refusal("paused", "An administrator has stopped all writes by agents.")
    return Admitted(caller, policy, tool)


def authenticate(env: Env, caller: Caller | None) -> tuple[Caller, Policy]:
    if caller is None:
        message = "This is not a key of this database's gateway. Issue one on the agent's form."
        raise Refusal("unauthenticated", message, cause="unknown_key")
    is_over = caller.revoked or not caller.operator_present
    if caller.client and (is_over or caller.expires_at <= fields.Datetime.now()):
        message = "This sign-in has ended. The user must connect to Odoo again."
        raise Refusal("unauthenticated", message, cause="revoked_key" if is_over else "expired_key")
    if caller.revoked:
        message = "This key was revoked. Ask an administrator for a new one."
        raise Refusal("unauthenticated", message, cause="revoked_key")
    if caller.expires_at <= fields.Datetime.now():
        message = f"This key expired on {caller.expires_at:%Y-%m-%d}. Ask for a new one."
        raise Refusal("unauthenticated", message, cause="expired_key")
    if caller.paused or STOP_CALLS in caller.switches:
        raise Refusal("paused", "An administrator has paused this agent. Tell the user.")
    policy: Policy = env["agent.agent"]._policy(caller.agent_id, caller.revision)
    if caller.company_id not in policy.company_ids or not caller.operator_present:
        message = "This key's company or operator is no longer allowed. Ask for a new key."
        raise Refusal("unauthenticated", message, cause="revoked_key")
    if any(map(env(user=caller.user_id).user._has_group, FORBIDDEN_GROUPS)):
        message = "This agent's Odoo user has administrative rights, which must be removed."
        raise Refusal("policy_denied", message)
    if not caller.is_internal_on_purpose and env(user=caller.user_id).user._is_internal():
        message = (
            "This agent's Odoo user has gained an employee's rights, which its policy does not"
            " give. An administrator has to use Restore Rights on the agent."
        )
        raise Refusal("policy_denied", message)
    return caller, policy
