"""The agent's side of a proposal: making one, seeing it, and taking it back."""

import json
import secrets
from datetime import timedelta
from typing import Any, NamedTuple

from odoo import fields

from ..core.canonical import Json, compact, keyed
from ..core.errors import Refusal
from ..core.text import cut
from ..executor import executor
from ..executor.plan import Plan
from ..executor.steps import Steps
from ..orm.types import Records
from ..scope.call import Call, record_url
from ..scope.rendering import moment
from . import approvers, asking, claims, duplicates, naming, sources, stored, targets

MAX_WAITING = 200
_NEXT = {
    "pending": "Give the user the url. A person must approve it in Odoo; you cannot.",
    "unattended": "Call erp_commit to apply it.",
    "approved": "A person approved it. Call erp_commit to apply it.",
    "committed": "It has been applied. Nothing is left to do.",
    "undone": "It was applied, and a person has undone it. Do not propose it again unasked.",
    "rejected": "A person rejected it. Tell the user why, and do not propose the same again.",
    "withdrawn": "It was withdrawn and changed nothing.",
    "expired": "It expired and changed nothing. Propose it again if it is still wanted.",
    "stale": "The data changed in the meantime, so it was not applied. Read it again first.",
    "failed": "It could not be applied and changed nothing. Tell the user why.",
}


class Page(NamedTuple):
    """Which steps of a list a reply shows."""

    first: int = 1
    size: int = 30_000
    """In bytes. A step that is larger by itself is shown all the same."""


BRIEF = Page(size=2000)
"""So that the reply to a long list, which repeats what the agent has just sent, is under 4 kB."""
SHOWN_WHOLE = 50


def submit(proposals: Records, call: Call, op: str, model: str, payload: Json) -> Json:
    """Make a change at once, or file it if it needs a person. Returns what the tool keeps."""
    operation = stored.operation_for(call.env, op, model, payload)
    if operation.may_be_direct(call) and (written := executor.attempt(call, operation)):
        return operation.kept(written)
    return {"proposal_id": propose(proposals, call, op, model, payload, None).id}


def propose(
    proposals: Records, call: Call, op: str, model: str, payload: Json, reason: str | None
) -> Records:
    """Rehearse a change and file it, or return the same one if it is still open."""
    if call.policy.document["approval"].get("by") == "operator" and not call.caller.operator_id:
        message = "This agent's operator decides on its proposals, and this key has no operator."
        raise Refusal("policy_denied", f"{message} Ask an administrator for a key that has one.")
    operation = stored.operation_for(call.env, op, model, payload)
    operation.check_size(call)
    plan = executor.rehearse(call, operation)
    if operation.diffs_fields:
        call.rows_cleared += sum(bool(entry["id"]) for entry in plan.diff)
    operation.check_request(call, plan)
    duplicates.note(call, plan)
    plan.lang = call.env.lang
    text = plan.stored(model)
    same = [op, model, text["diff"], call.policy.revision]
    # Or it would equal a guess at the whole text, or at what an action leads to.
    if '"append":' in compact(payload) or op == "action":
        same.append(payload)
    fingerprint = keyed(call.secret, "repeat", same)
    now, approval = fields.Datetime.now(), call.policy.document["approval"]
    waiting = proposals._gateway_sudo().search_fetch(
        [("owner", "=", call.caller.owner), ("state", "in", stored.OPEN), ("expires_at", ">", now)],
        ["fingerprint", "expires_at", "key_id"],
    )
    for proposal in waiting:
        if proposal.fingerprint == fingerprint and not proposal.key_id.cancels_proposals:
            return proposal
    if len(waiting) >= MAX_WAITING:
        wait = (min(waiting.mapped("expires_at")) - now).total_seconds()
        message = f"{MAX_WAITING} proposals are waiting already. Withdraw some, or wait."
        raise Refusal("quota_exceeded", message, retry_after=int(wait) + 1)
    request, planned = compact(payload), compact(text)
    call.stored += len(request.encode()) + len(planned.encode())
    return file(
        proposals,
        name=cut(operation.title(call.env, plan), naming.MAX_TITLE),
        agent_id=call.caller.agent_id,
        key_id=call.caller.key_id,
        company_id=call.caller.company_id,
        operator_id=call.caller.operator_id,
        owner=call.caller.owner,
        tool=call.tool,
        op=op,
        model=model,
        payload=request,
        plan=planned,
        fingerprint=fingerprint,
        reason=reason or False,
        approval_required=bool(plan.concerns) or operation.needs_person(call, plan),
        # Without erp_commit nothing else could apply it.
        apply_on_approval=approval["apply"] == "on_approval"
        or "erp_commit" not in call.policy.tools,
        expires_at=now + timedelta(seconds=approval["ttl_seconds"]),
    )


def file(proposals: Records, **values: Any) -> Records:
    own = proposals._gateway_sudo().with_context(tracking_disable=True)
    key_id = values.get("key_id")
    if key_id and (read := sources.find(own.env, key_id, json.loads(values["payload"]))):
        # The text may have told the agent what to propose.
        values.update(sources=compact(read), approval_required=True)
    proposal = own.create({**values, "nonce": secrets.token_hex(16)})
    about = targets.of(own.env, stored.plan_of(proposal), [])
    proposal.write({"digest": stored.true_digest(proposal), "targets": about})
    if key_id:
        claims.withdraw_replaced(proposal)
    if proposal.approval_required:
        asking.ask(proposal)
    return proposal


def owned(proposals: Records, call: Call, proposal_id: int) -> Records:
    mine = [("id", "=", proposal_id), ("owner", "=", call.caller.owner)]
    if found := proposals._gateway_sudo().search(mine):
        return found
    raise Refusal("not_found", f"You have no proposal {proposal_id}.")


def waiting_changes(proposals: Records, call: Call, model: str, record_id: int) -> list[int]:
    """The caller's own open proposals that would change a record."""
    mine = [
        ("owner", "=", call.caller.owner),
        ("state", "in", stored.OPEN),
        ("op", "!=", "message"),
    ]
    about = [("targets", "like", targets.tag(model, record_id))]
    found = proposals._gateway_sudo().search([*mine, *about])
    return [one.id for one in found if stored.status(one) in stored.OPEN]


def recent(proposals: Records, call: Call, limit: int) -> Records:
    return proposals._gateway_sudo().search([("owner", "=", call.caller.owner)], limit=limit)


def show(proposals: Records, call: Call, proposal_id: int, page: Page = BRIEF) -> Json:
    """One proposal for a reply, and for the call's audit entry."""
    proposal = owned(proposals, call, proposal_id)
    call.facts.update(stored.facts(proposal))
    return for_agent(proposal, call, page)


def for_agent(proposal: Records, call: Call, page: Page = BRIEF) -> Json:
    """The proposal under today's policy. What that no longer allows is left out of the diff."""
    status = stored.status(proposal)
    unattended = status == "pending" and not proposal.approval_required
    described = {
        "proposal_id": proposal.id,
        "op": proposal.op,
        "model": proposal.model,
        **_change(proposal, call, page),
        "digest": proposal.digest,
        "status": status,
        "approval_required": proposal.approval_required,
        "expires_at": moment(call, proposal.expires_at),
        "url": record_url(proposal),
        "next": _NEXT["unattended" if unattended else status],
    }
    if approver := proposal.approver_id.id:
        described["decision"] = {
            "approved": status != "rejected",
            "by": {"id": approver, "name": proposal.approver_id.name},
            "at": moment(call, proposal.decided_at),
            "reason": proposal.decision_reason or None,
        }
    if proposal.failure:
        described["failure"] = proposal.failure
    if status in ("committed", "undone"):
        described.update(written(proposal))
        for entry in described["diff"] if proposal.op == "changes" else ():
            entry["id"] = described["written"][entry["step"] - 1]
    if others := left_out(proposal):
        rows = stored.taken_rows(proposal)  # Steps keep the numbers that they were proposed with.
        for entry in described["diff"] if proposal.op == "changes" else ():
            entry["step"] = rows[entry["step"] - 1]
        described.update(others)
        described["next"] += " The steps in left_out were not approved: tell the user."
    if status == "committed" and (undone := stored.undone_rows(proposal)):
        described["undone_steps"] = undone
        described["next"] += " A person has undone the steps in undone_steps."
    if replaced := stored.numbers_in(proposal.replaces):
        described["warnings"] = [*described.get("warnings", ()), _replacing(replaced)]
    if "next_step" in described:
        described["next"] += " erp_proposal_status with from_step has the other steps and warnings."
    return described


def written(proposal: Records) -> Json:
    """Those keys of a reply that say what an applied proposal made or changed."""
    ids = stored.written(proposal)
    if len(ids) != 1 or proposal.model not in proposal.env:
        return {"written": ids}
    return {"written": ids, "written_url": record_url(proposal.env[proposal.model].browse(ids))}


def left_out(proposal: Records) -> Json:
    """That key of a reply, if the approver took only some steps."""
    diff = stored.proposed_plan_of(proposal).diff
    steps = [
        {"step": row, "model": diff[row - 1]["model"], "id": diff[row - 1]["id"], "why": why}
        for row, why in sorted(stored.left_out(proposal).items())
    ]
    return {"left_out": steps} if steps else {}


def _replacing(older: list[int]) -> Json:
    message = (
        "This withdrew your earlier proposals in proposal_ids, which set the same field. All of"
        " each is withdrawn: propose again whatever else of it is still wanted."
    )
    return {"code": "replaces", "message": message, "proposal_ids": older}


def _change(proposal: Records, call: Call, page: Page) -> Json:
    if not approvers.is_intact(proposal):
        return {"diff": []}
    operation, plan = stored.operation_of(proposal), stored.plan_of(proposal)
    try:
        if isinstance(operation, Steps) and operation.is_list:
            return _steps(operation, plan, call, page, stored.taken_rows(proposal))
        shown = operation.show(call, plan)
        if "warnings" in shown and proposal.state not in stored.OPEN:
            # The draft that it made, or one made since, would count as its duplicate.
            shown["warnings"] = [one for one in shown["warnings"] if one["code"] != duplicates.CODE]
        if warnings := [one for some in duplicates.for_agent(call, plan).values() for one in some]:
            shown["warnings"] = [*shown.get("warnings", ()), *warnings]
        return shown
    except Refusal:
        return {"diff": []}


def _steps(operation: Steps, plan: Plan, call: Call, page: Page, numbers: list[int]) -> Json:
    """``numbers`` has the number that each step was proposed with."""
    parts: list[Json] = []
    room, alike = page.size, duplicates.for_agent(call, plan)
    for place, number in enumerate(numbers):
        if number < page.first:
            continue
        part = operation.show_step(call, plan, place)
        part["warnings"] += alike.get(place, ())
        room -= sum(len(compact(items).encode()) for items in part.values() if items)
        if room < 0 and len(numbers) > SHOWN_WHOLE and (parts or page is BRIEF):
            return {**operation.joined(plan, parts), "steps": len(numbers), "next_step": number}
        parts.append(part)
    return operation.joined(plan, parts)


def withdraw(proposal: Records) -> None:
    stored.lock(proposal)
    status = stored.status(proposal)
    if status in stored.OPEN:
        stored.move_to(proposal, "withdrawn")
    elif status != "withdrawn":
        raise Refusal("invalid_state", f"This proposal is {status} and cannot be withdrawn.")
