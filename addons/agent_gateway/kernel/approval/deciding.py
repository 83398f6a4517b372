"""What a person's buttons do. ``proposal`` has that person's environment."""

from collections.abc import Sequence

from odoo import fields, http
from odoo.exceptions import UserError

from ..core.canonical import Json
from ..core.errors import Settled
from ..core.text import cut, is_blank
from ..door import clicks
from ..door.attempt import Attempt
from ..door.writes import Done
from ..orm.types import Records
from . import applying, approvers, failures, naming, stored, undoing

MAX_REASON = 1000
MAX_LINKS = 10


def reject(proposal: Records, reason: str | None) -> None:
    approvers.check_signed_in(proposal)
    stored.lock(proposal)
    _check_state(proposal, stored.OPEN)
    if reason and is_blank(str(reason)):
        raise UserError(proposal.env._("Give a reason in words. The agent is told it."))
    text = cut(str(reason).strip(), MAX_REASON) if reason else False
    stored.move_to(proposal, "rejected", **_decided_now(proposal), decision_reason=text)
    stored.record_decision(proposal, "rejected", summary=text or None)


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


def approve(proposals: Records, digests: Sequence[object]) -> Json:
    """Each proposal is checked and applied by itself; one that fails leaves the others be."""
    for proposal in proposals.sorted("id"):
        stored.lock(proposal)
    problems = []
    for proposal, digest in zip(proposals, digests, strict=True):
        try:
            check_approvable(proposal, digest)
            problem = _approve_one(proposal)
        except UserError as error:
            problem = str(error)
        if problem:
            problems.append(about(proposal, problem) if len(proposals) > 1 else problem)
    env, made = proposals.env, [link for one in proposals for link in naming.made(one)]
    if len(proposals) > 1:
        return notice([env._("Approved: %s.", len(proposals) - len(problems))], problems, made)
    applied = proposals._gateway_sudo().state == "committed"
    done = env._("Approved and applied.") if applied else env._("Approved.")
    return notice([] if problems else [done], problems, made)


def about(proposal: Records, problem: object) -> str:
    return f"#{proposal.id}: {naming.subject(proposal)}. {problem}"


def _approve_one(proposal: Records) -> str | None:
    """Returns why the proposal was not approved or applied, if it was not."""
    env, own = proposal.env, proposal._gateway_sudo()
    if stored.status(own) == "expired":
        stored.expire(own)
        return str(env._("This proposal has expired."))
    if not own.apply_on_approval:
        approval = stored.approval_by(own, env.user)
        stored.move_to(own, "approved", **_decided_now(own), approval=approval)
        stored.record_decision(own, "approved")
        return None
    attempt = Attempt(tool="approve", actor=env.user.login)
    attempt.facts = {**stored.parties(own), **stored.facts(own), "approver": env.user.login}
    refusal = clicks.serve(env, attempt, lambda: _settle(proposal, attempt))
    return failures.sentence(env, refusal.reason, refusal.message) if refusal else None


def _settle(proposal: Records, attempt: Attempt) -> Done:
    own = proposal._gateway_sudo()
    own.write(_decided_now(own))
    refusal = applying.settle(own, lambda: _apply(proposal, attempt.id))
    if refusal and refusal.code in applying.TRANSIENT:
        own.write({"approver_id": False, "decided_at": False})
    else:
        stored.record_decision(own, "approved", call_id=attempt.id)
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


def notice(lines: list[str], problems: list[str], made: Sequence[tuple[str, str]] = ()) -> Json:
    links = [{"label": name, "url": url} for name, url in made[:MAX_LINKS]]
    # The browser puts a link in place of each %s, so they come before any record's name.
    lines = [*lines, ", ".join(["%s"] * len(links))] if links else lines
    return {
        "type": "ir.actions.client",
        "tag": "display_notification",
        "params": {
            "type": "warning" if problems else "success",
            "message": " ".join([*lines, *problems]),
            "links": links,
            "sticky": bool(problems),
            "next": {"type": "ir.actions.act_window_close"},
        },
    }
