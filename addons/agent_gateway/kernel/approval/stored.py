"""A proposal's row: the digest that seals it, its state, and its part of an audit entry."""

import hmac
import json
from collections.abc import Iterable

from odoo import fields

from ..audit import outbox
from ..core.canonical import Json, compact, keyed
from ..declarations.installed import installed
from ..executor.actions import NamedAction
from ..executor.operation import Operation, Orphan
from ..executor.plan import Plan
from ..executor.steps import Steps
from ..orm.types import Env, Records

OPEN = ("pending", "approved")
UNDO = "undo"
_SIGNED = (
    *("nonce", "owner", "tool", "op", "model", "payload", "plan", "reason"),
    *("approval_required", "apply_on_approval"),
)


def operation_for(env: Env, op: str, model: str, payload: Json) -> Operation:
    if op in ("write", "create", "changes"):
        return Steps(op, model, payload)
    if op == "action":
        return NamedAction(model, payload)
    if pack := installed(env).operations.get(op):
        operation: Operation = env[pack]._operations()[op](model, payload)
        return operation
    return Orphan()


def operation_of(proposal: Records) -> Operation:
    own = proposal._gateway_sudo()
    return operation_for(own.env, own.op, own.model, payload_of(own))


def proposed_payload_of(proposal: Records) -> Json:
    return dict(json.loads(proposal._gateway_sudo().payload))


def proposed_plan_of(proposal: Records) -> Plan:
    own = proposal._gateway_sudo()
    return Plan.read(own.model, json.loads(own.plan))


def payload_of(proposal: Records) -> Json:
    """The request that is or was applied: all that was proposed, or the rows that were ticked."""
    return _taken(proposal).get("payload") or proposed_payload_of(proposal)


def plan_of(proposal: Records) -> Plan:
    """The plan of that request."""
    taken = _taken(proposal)
    return Plan.read(proposal.model, taken["plan"]) if taken else proposed_plan_of(proposal)


def left_out(proposal: Records) -> dict[int, str]:
    """The rows that the approver did not take, each with a reason that the agent may be told."""
    return {int(row): why for row, why in _taken(proposal).get("left_out", {}).items()}


def taken_rows(proposal: Records) -> list[int]:
    """The number on the approver's page of each entry of ``plan_of``."""
    others = left_out(proposal)
    rows = range(1, len(plan_of(proposal).diff) + len(others) + 1)
    return [row for row in rows if row not in others]


def undone_rows(proposal: Records) -> list[int]:
    return numbers_in(proposal.undone_rows)


def numbers_in(text: str | None) -> list[int]:
    return [int(number) for number in (text or "").split(",") if number]


def as_text(numbers: Iterable[int]) -> str | bool:
    return ",".join(map(str, sorted(numbers))) or False


def _taken(proposal: Records) -> Json:
    return dict(json.loads(proposal._gateway_sudo().taken or "{}"))


def take(proposal: Records, payload: Json, plan: Plan, others: dict[int, str]) -> None:
    """Keep what is to be applied beside what was proposed, whose text is never written again."""
    own = proposal._gateway_sudo()
    reasons = {str(row): why for row, why in others.items()}
    own.taken = compact({"payload": payload, "plan": plan.stored(own.model), "left_out": reasons})
    own.taken_digest = _taken_digest(own)


def take_all(proposal: Records) -> None:
    proposal._gateway_sudo().write({"taken": False, "taken_digest": False})


def _taken_digest(own: Records) -> str:
    return keyed(own.env["agent.secret"]._get(), "taken", [own.digest, own.taken])


def later_plan_of(proposal: Records) -> Plan | None:
    """What a stale proposal would have done at the time that it was refused."""
    own = proposal._gateway_sudo()
    return Plan.read(own.model, json.loads(own.later_plan)) if own.later_plan else None


def made(proposal: Records) -> list[Records]:
    """The records that an applied proposal has created."""
    own, ids = proposal._gateway_sudo(), written(proposal)
    diff = plan_of(own).diff if ids else []
    if len(ids) != len(diff):  # An addon's own kind of change.
        return []
    new = ((entry["model"], i) for entry, i in zip(diff, ids, strict=True) if not entry["id"])
    return [own.env[model].browse(i) for model, i in new if model in own.env]


def written(proposal: Records) -> list[int]:
    return numbers_in(proposal.written)


def true_digest(proposal: Records) -> str:
    """The digest of what the row holds now. It is keyed, or it would confirm guesses."""
    own = proposal._gateway_sudo()
    content = {name: own[name] for name in _SIGNED}
    content.update(expires_at=str(own.expires_at), agent=own.agent_id.id, company=own.company_id.id)
    return keyed(own.env["agent.secret"]._get(), "proposal", content)


def has_digest(proposal: Records, digest: object) -> bool:
    own = proposal._gateway_sudo()
    if (own.taken or own.taken_digest) and own.taken_digest != _taken_digest(own):
        return False
    return (
        isinstance(digest, str)
        and digest.isascii()
        and (hmac.compare_digest(true_digest(proposal), digest))
    )


def approval_by(proposal: Records, user: Records) -> str:
    content = [true_digest(proposal), user.id, str(proposal.expires_at)]
    if taken := proposal._gateway_sudo().taken_digest:
        content.append(taken)
    return keyed(proposal.env["agent.secret"]._get(), "approval", content)


def status(proposal: Records) -> str:
    """The state, without waiting for the scheduled job to notice an expiry."""
    overdue = proposal.state in OPEN and proposal.expires_at <= fields.Datetime.now()
    return "expired" if overdue else str(proposal.state)


def lock(proposal: Records) -> None:
    """Be the only one to decide on or apply this proposal. A loser starts again."""
    proposal.flush_recordset()
    # Raw query: the ORM of Odoo 18 has no row lock.
    proposal.env.cr.execute(
        "SELECT FROM agent_proposal WHERE id = %s FOR UPDATE", [proposal.id], log_exceptions=False
    )
    proposal.invalidate_recordset()


def move_to(proposal: Records, state: str, **values: object) -> None:
    """An approval is good for one commit, so it goes when the proposal leaves that state."""
    own = proposal._gateway_sudo()
    own.write({"state": state, "approval": False, **values})
    own.activity_ids.unlink()


def facts(proposal: Records) -> Json:
    own = proposal._gateway_sudo()
    diff = plan_of(own).diff
    ids = [entry["id"] for entry in diff]
    if done := written(own):
        ids = [*done]
    if len(ids) == len(diff):  # An entry names one model, and a plan may have several.
        ids = [i for i, entry in zip(ids, diff, strict=True) if entry["model"] == own.model]
    return {
        "proposal": own.id,
        "digest": own.digest,
        "approver": own.approver_id.login or None,
        "model": own.model,
        "record_ids": ",".join(str(i) for i in ids if i) or None,
    }


def parties(proposal: Records) -> Json:
    own = proposal._gateway_sudo()
    return {
        "agent": own.agent_id.name,
        "agent_ref": own.agent_id.id,
        "key": own.key_id.prefix or None,
        "operator": own.operator_id.login or None,
        "client": own.key_id.client or None,
        "company": own.company_id.name,
        "company_ref": own.company_id.id,
    }


def record_decision(proposal: Records, decision: str, **more: object) -> None:
    entry = {"event": "decision", "status": decision, **parties(proposal), **facts(proposal)}
    outbox.post(proposal.env, {**entry, **more})


def expire(proposal: Records) -> None:
    move_to(proposal, "expired")
    record_decision(proposal, "expired", actor=None)


def cancel_with_key(proposal: Records) -> None:
    lock(proposal)
    if proposal.state in OPEN:
        why = "The key that made this proposal was revoked."
        move_to(proposal, "withdrawn", failure=why, failure_reason="revoked")
        record_decision(proposal, "withdrawn", summary=why)
