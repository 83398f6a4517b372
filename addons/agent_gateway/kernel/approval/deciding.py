"""What a person's buttons do. ``proposal`` has that person's environment."""

from collections.abc import Mapping, Sequence
from typing import Any

from odoo import fields, http
from odoo.exceptions import UserError

from ..core.canonical import Json
from ..core.errors import Refusal, Settled
from ..core.text import cut, is_blank
from ..door import clicks
from ..door.attempt import Attempt
from ..door.writes import Done
from ..orm.types import Records
from . import applying, approvers, claims, failures, forecast, selection, stored, undoing

MAX_REASON = 1000
_UNTICKED = "The approver left it out."
_CHANGED = "Its record changed after the proposal was made. Read it again."


def reject(proposal: Records, reason: str | None) -> None:
    approvers.check_signed_in(proposal)
    stored.lock(proposal)
    _check_state(proposal, stored.OPEN)
    if reason and is_blank(str(reason)):
        raise UserError(proposal.env._("Give a reason in words. The agent is told it."))
    text = cut(str(reason).strip(), MAX_REASON) if reason else False
    stored.take_all(proposal)
    stored.move_to(proposal, "rejected", **_decided_now(proposal), decision_reason=text)
    stored.record_decision(proposal, "rejected", summary=text or None)


def dismiss(proposal: Records) -> None:
    """Close a proposal that can no longer be applied, and tell the agent why."""
    approvers.check_signed_in(proposal)
    found = forecast.of(proposal)
    stored.lock(proposal)
    _check_state(proposal, ("pending",))
    if stored.status(proposal) == "expired":
        stored.expire(proposal)
    elif found.refusal and found.is_lost:
        _close(proposal, found.refusal)
    else:
        raise UserError(proposal.env._("This proposal can still be applied. Reload the page."))


def _close(proposal: Records, refusal: Refusal) -> None:
    applying.close(proposal, refusal)
    summary = f"Closed as {proposal.state}: {refusal.reason}"
    stored.record_decision(proposal, "withdrawn", summary=summary)


def check_approvable(proposal: Records, digest: object) -> None:
    approvers.check_signed_in(proposal)
    approvers.check_may_approve(proposal)
    _check_state(proposal, ("pending",))
    if not stored.has_digest(proposal, digest):
        env = proposal.env
        raise UserError(env._("This is not the proposal that was on your screen. Reload the page."))


def _check_state(proposal: Records, states: tuple[str, ...]) -> None:
    if proposal._gateway_sudo().state not in states:
        raise UserError(proposal.env._("This proposal is no longer waiting. Reload the page."))


def approve(
    proposals: Records, digests: Sequence[object], ticked: Mapping[str, Any]
) -> dict[Records, str]:
    """Check and apply each proposal by itself. Returns why, for those that were not approved.

    ``ticked`` has rows by a proposal's id. A proposal that it does not name is taken whole.
    """
    for proposal in proposals.sorted("id"):
        stored.lock(proposal)
    problems, chosen = {}, {}
    for proposal, digest in zip(proposals, digests, strict=True):
        try:
            check_approvable(proposal, digest)
            is_named = str(proposal.id) in ticked
            rows = selection.checked(proposal, ticked[str(proposal.id)]) if is_named else None
            chosen[proposal] = rows
        except UserError as error:
            problems[proposal] = str(error)
    problems |= _in_conflict(chosen)
    for proposal in sorted(chosen.keys() - problems.keys(), key=lambda one: one.id):
        try:
            problem = _approve_one(proposal, chosen[proposal])
        except UserError as error:
            problem = str(error)
        if problem:
            problems[proposal] = problem
    return problems


def _in_conflict(chosen: Mapping[Records, list[int] | None]) -> dict[Records, str]:
    """Neither of two that conflict is applied, since only a person knows which is right."""
    held = {
        proposal.id: [claim for claim in claims.of(proposal) if rows is None or claim.row in rows]
        for proposal, rows in (chosen.items() if len(chosen) > 1 else ())
    }
    found = claims.conflicts(held)
    return {
        proposal: proposal.env._(
            "It conflicts with %s, so it still waits. Approve the right one by itself.",
            ", ".join(f"#{other}" for other in sorted(found[proposal.id])),
        )
        for proposal in chosen
        if proposal.id in found
    }


def _approve_one(proposal: Records, rows: list[int] | None) -> str | None:
    """Returns why the proposal was not approved or applied, if it was not."""
    env, own = proposal.env, proposal._gateway_sudo()
    if stored.status(own) == "expired":
        stored.expire(own)
        return str(env._("This proposal has expired."))
    if rows and selection.count(own) > 1 and (problem := _take(proposal, rows)):
        return problem
    refusal = _apply_now(proposal) if own.apply_on_approval else _leave_to_agent(own)
    if not refusal:
        return None
    stored.take_all(own)
    return failures.sentence(env, refusal.reason, refusal.message)


def _take(proposal: Records, rows: list[int]) -> str | None:
    """Rehearse the ticked rows alone. If they cannot be applied, the list goes on waiting."""
    env, own = proposal.env, proposal._gateway_sudo()
    found = forecast.Forecast(stored.plan_of(own))
    try:
        if own.op == stored.UNDO:
            applying.check_sound(own)
            forecast.compare(own, found, None)
        elif stored.operation_of(own).diffs_fields:
            with forecast.as_agent(own) as call:
                forecast.compare(own, found, call)
        if stale := found.stale_rows.keys() & rows:
            message = env._("These rows have changed since the proposal was made: %s.")
            return f"{message % selection.listed(stale)} {env._('The list still waits.')}"
        if own.op == stored.UNDO:
            payload, plan = undoing.rehearse_rows(proposal, rows)
        else:
            with forecast.as_agent(own) as call:
                payload, plan = selection.rehearse(own, call, rows)
    except Refusal as refusal:
        problem = failures.sentence(env, refusal.reason, refusal.message)
        if step := refusal.details.get("step"):
            return str(env._("Row %(row)s: %(problem)s", row=rows[step - 1], problem=problem))
        return problem
    unticked = set(range(1, selection.count(own) + 1)).difference(rows)
    changed = selection.with_their_groups(own, found.stale_rows)
    stored.take(own, payload, plan, {n: _CHANGED if n in changed else _UNTICKED for n in unticked})
    return None


def _leave_to_agent(own: Records) -> Refusal | None:
    """Under ``apply: on_commit``. What could not be applied now is not called approved."""
    try:
        with forecast.as_agent(own) as call:
            applying.still_as_approved(own, call, stored.plan_of(own))
    except Refusal as refusal:
        if refusal.code not in applying.TRANSIENT:
            _close(own, refusal)
            return refusal
    approval = stored.approval_by(own, own.env.user)
    stored.move_to(own, "approved", **_decided_now(own), approval=approval)
    stored.record_decision(own, "approved", **_rows_left_out(own))
    return None


def _rows_left_out(own: Records) -> Json:
    others = stored.left_out(own)
    return {"summary": f"Steps left out: {selection.listed(others)}"} if others else {}


def _apply_now(proposal: Records) -> Refusal | None:
    env, own = proposal.env, proposal._gateway_sudo()
    attempt = Attempt(tool="approve", actor=env.user.login)
    attempt.facts = {**stored.parties(own), **stored.facts(own), "approver": env.user.login}
    try:
        return clicks.serve(env, attempt, lambda: _settle(proposal, attempt))
    except UserError:
        stored.take_all(own)
        raise


def _settle(proposal: Records, attempt: Attempt) -> Done:
    own = proposal._gateway_sudo()
    own.write(_decided_now(own))
    refusal = applying.settle(own, lambda: _apply(proposal, attempt.id))
    if refusal and refusal.code in applying.TRANSIENT:
        own.write({"approver_id": False, "decided_at": False})
    else:
        stored.record_decision(own, "approved", call_id=attempt.id, **_rows_left_out(own))
    ids = stored.facts(own)["record_ids"]
    attempt.facts.update(record_ids=ids, row_count=len(stored.written(own)))
    if refusal:
        raise Settled.of(refusal)
    return Done()


def _apply(proposal: Records, call_id: str) -> list[Records]:
    if proposal.op == stored.UNDO:
        return undoing.apply(proposal, call_id)
    # Business code that looks at the request would find the approver's session in it.
    with http.borrow_request():
        return applying.apply(proposal, call_id)


def _decided_now(proposal: Records) -> Json:
    return {"approver_id": proposal.env.uid, "decided_at": fields.Datetime.now()}
