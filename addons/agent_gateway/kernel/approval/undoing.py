"""The reverse of a committed write, filed for approval like any other proposal."""

import json
from datetime import timedelta

from odoo import fields
from odoo.exceptions import UserError

from ..core.canonical import compact
from ..core.errors import Refusal
from ..door import touches
from ..executor import undo
from ..orm.types import Env, Records
from . import approvers, filing, stored


def is_possible(proposal: Records) -> bool:
    applied = proposal.state == "committed" and proposal.op in ("write", "changes")
    return applied and all(entry["id"] for entry in stored.plan_of(proposal).diff)


def prepare(proposal: Records) -> Records:
    approvers.check_signed_in(proposal)
    env, own = proposal.env, proposal._gateway_sudo()
    plan = stored.plan_of(own)
    if not is_possible(own):
        raise UserError(env._("Only an applied change to existing records can be undone."))
    approvers.check_may_approve(proposal, own_work=True)
    as_made = _as_made(proposal, plan.lang)
    if not (approvers.is_intact(own) and undo.holds(as_made, undo.reverse(plan), "from")):
        raise UserError(env._("The records have changed since, so this cannot be undone."))
    try:
        reverse = undo.rehearse(as_made, plan)
    except Refusal:
        message = env._("Undoing this would alter a ledger or a closed document. Do it by hand.")
        raise UserError(message) from None
    reverse.lang = plan.lang
    now = fields.Datetime.now()
    waiting = [("undone_id", "=", own.id), ("state", "=", "pending"), ("expires_at", ">", now)]
    return own.search(waiting, limit=1) or filing.file(
        proposal,
        name=env._("Undo %s", own.name),
        agent_id=own.agent_id.id,
        company_id=own.company_id.id,
        operator_id=own.operator_id.id,
        owner=stored.UNDO,
        op=stored.UNDO,
        model=own.model,
        payload=compact({"lang": plan.lang}),
        plan=compact(reverse.stored(own.model)),
        approval_required=True,
        apply_on_approval=True,
        expires_at=now + timedelta(seconds=own.agent_id.approval_ttl_seconds),
        undone_id=own.id,
    )


def apply(proposal: Records, call_id: str) -> list[Records]:
    own = proposal._gateway_sudo()
    lang = json.loads(own.payload)["lang"]
    written, trace = undo.revert(_as_made(proposal, lang), stored.plan_of(proposal))
    touches.keep(trace, call_id)
    stored.move_to(own.undone_id, "undone")
    return written


def _as_made(proposal: Records, lang: str | None) -> Env:
    """As the current user, in the company and language in which the change was made."""
    return proposal.env(context={"lang": lang, "allowed_company_ids": proposal.company_id.ids})
