"""Who may decide on a proposal."""

from typing import Any

from odoo import http
from odoo.exceptions import AccessError

from ..declarations.installed import installed
from ..executor.operation import Operation
from ..executor.undo import Undo
from ..orm.types import Env, Records
from ..policy import meaning
from . import stored

GROUP = "agent_gateway.group_approver"


def env_of(proposal: Records, user: Records) -> Env:
    """A person's own rights, in the proposal's company."""
    companies = proposal._gateway_sudo().company_id.ids
    context = {"lang": user.lang, "tz": user.tz, "allowed_company_ids": companies}
    return proposal.env(user=user.id, context=context, su=False)


def change_of(proposal: Records) -> Operation | Undo:
    """What people look at and are asked to take on themselves."""
    return Undo() if proposal._gateway_sudo().op == stored.UNDO else stored.operation_of(proposal)


def is_intact(proposal: Records) -> bool:
    """False once a model, field or pack that the proposal names has left the database."""
    return change_of(proposal).is_intact(proposal.env, stored.plan_of(proposal))


def check_signed_in(proposal: Records) -> None:
    # RPC with a password or an API key has no session, and server-side code has no request.
    env = proposal.env
    request: Any = http.request
    if env.su or not request or request.session.uid != env.uid:
        raise AccessError(env._("Proposals are decided in Odoo's screens, signed in."))
    _check_eligible(proposal)


def _check_eligible(proposal: Records) -> None:
    env, own = proposal.env, proposal._gateway_sudo()
    user = own.env.user
    if user == own.operator_id and _is_put_to_operator(own):
        return
    if own.agent_id.approval_by == "operator":
        raise AccessError(env._("Only the person for whom the agent acted decides on this."))
    named = own.agent_id.with_context(active_test=False).approver_ids
    if not (user.active and user._has_group(GROUP) and own.company_id in user.company_ids):
        if user == own.operator_id and own.agent_id.approval_by == "operator_first":
            raise AccessError(env._("This is beyond what you decide alone. An approver decides."))
        raise AccessError(env._("Only an approver of this company can decide on this."))
    if (named or own.agent_id.lost_approver) and user not in named:
        raise AccessError(env._("You are not one of this agent's approvers."))


def _is_put_to_operator(own: Records) -> bool:
    """Whether the agent's setting lets its operator decide on this with no group."""
    agent, user = own.agent_id, own.operator_id
    if not (user.active and not user.share and own.company_id in user.company_ids):
        return False
    if agent.approval_by != "operator_first":
        return bool(agent.approval_by == "operator")
    return bool(agent.approval_operator_may_approve) and not _is_price_or_beyond_limits(own)


def _is_price_or_beyond_limits(own: Records) -> bool:
    if own.undone_id:
        return _is_price_or_beyond_limits(own.undone_id)
    plan = stored.proposed_plan_of(own)
    if plan.details.get("beyond_limits") or {"price", "rounding"}.intersection(plan.concerns):
        return True
    if not change_of(own).diffs_fields:
        return False
    # A plain write to a document's lines or terms is not measured against the limits.
    specs, env = installed(own.env).documents.values(), own.env
    return any(
        meaning.sounds_like_a_price(env[model]._fields[name])
        or any(model == s.lines.model or (model == s.model and name in s.pricing) for s in specs)
        for model, name in {(entry["model"], n) for entry in plan.diff for n in entry["changes"]}
        if model in env and name in env[model]._fields and name not in meaning.harmless(env[model])
    )


def first_in_line(proposal: Records) -> Records:
    """The one person who is asked, if there is one. An approver may still stand in for them."""
    own = proposal._gateway_sudo()
    if own.op == stored.UNDO:
        person = own.create_uid
    else:
        person = own.operator_id if _is_put_to_operator(own) else own.operator_id.browse()
    return person.filtered(lambda user: may_approve(own, user))


def is_eligible(proposal: Records) -> bool:
    try:
        _check_eligible(proposal)
    except AccessError:
        return False
    return True


def check_may_approve(proposal: Records, *, own_work: bool = False) -> None:
    """Raise ``AccessError`` unless the user of the proposal's environment may approve it."""
    _check_eligible(proposal)
    env, own = proposal.env, proposal._gateway_sudo()
    is_operator = own.operator_id.id == env.uid and own.op != stored.UNDO
    if is_operator and not own_work and not own.agent_id.approval_operator_may_approve:
        raise AccessError(env._("This agent acted on your behalf, so someone else must approve."))
    try:
        if is_intact(own):  # Otherwise the click can only make it fail.
            change_of(own).check_approver(env_of(own, own.env.user), stored.plan_of(own))
    except AccessError:
        raise AccessError(
            env._("You do not have the right to make this change yourself.")
        ) from None


def may_approve(proposal: Records, user: Records) -> bool:
    try:
        check_may_approve(proposal.with_env(env_of(proposal, user)))
    except AccessError:
        return False
    return True
