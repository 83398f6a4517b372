"""Applying a proposal: once, as the agent, and only if it is still what was approved."""

import hmac
import logging
from collections.abc import Callable

import psycopg2
from markupsafe import Markup
from odoo.exceptions import UserError

from ..core.canonical import compact
from ..core.errors import RETRYABLE, Refusal, Settled
from ..door import callers, gates
from ..executor import executor
from ..executor.executor import NeedsPerson
from ..executor.plan import Plan, Stale
from ..orm.protected import gateway_sudo
from ..orm.savepoints import all_or_nothing
from ..orm.types import Records
from ..scope import faults
from ..scope.call import Call, record_url
from . import approvers, claims, stored, targets

_logger = logging.getLogger(__name__)

# After these the proposal stays as it was, since the same attempt can succeed later.
TRANSIENT = RETRYABLE | {"paused"}
_CLOSED = {"expired": "expired", "stale": "stale", "rejected": "approval_invalid"}


def commit(proposal: Records, call: Call) -> None:
    """``erp_commit``. Nothing that the agent sends takes part in the decision."""
    stored.lock(proposal)
    status = stored.status(proposal)
    if status == "committed":
        return
    if status == "undone":
        raise Refusal("invalid_state", "This proposal was applied, and a person has undone it.")
    if status not in stored.OPEN:
        reason = proposal.decision_reason or proposal.failure or ""
        message = f"This proposal is {status} and changed nothing. {reason}".strip()
        raise Refusal(_CLOSED.get(status, "invalid_state"), message)
    if status == "approved":
        _check_approval(proposal)
    elif proposal.approval_required or _needs_person_by_now(proposal, call):
        message = f"No person has approved this proposal. Give the user {record_url(proposal)}"
        raise Refusal("approval_invalid", message)
    if refusal := settle(proposal, lambda: apply(proposal, call.id)):
        if refusal.code in TRANSIENT:
            raise refusal
        raise Settled.of(refusal)
    call.facts["row_count"] = len(stored.written(proposal))


def _needs_person_by_now(proposal: Records, call: Call) -> bool:
    operation, plan = stored.operation_of(proposal), stored.plan_of(proposal)
    return operation.is_intact(call.env, plan) and operation.needs_person(call, plan)


def _check_approval(proposal: Records) -> None:
    expected = stored.approval_by(proposal, proposal.approver_id)
    if not hmac.compare_digest(expected.encode(), (proposal.approval or "").encode()):
        raise Refusal("approval_invalid", "The approval does not belong to this proposal.")
    if not approvers.may_approve(proposal, proposal.approver_id):
        message = "The approver no longer has the right to make this change."
        raise Refusal("approval_invalid", message)


def settle(proposal: Records, change: Callable[[], list[Records]]) -> Refusal | None:
    """Make the change. If it fails, the data is untouched and the proposal says why."""
    try:
        with all_or_nothing(proposal.env):
            check_sound(proposal)
            written = change()
            for records in written:
                _log_on(records, proposal)
    except NeedsPerson as error:
        message = "This change now needs a person's approval, so nothing was written."
        refusal = Refusal("stale", f"{message} Propose it again.").because("needs_person")
        refusal.withholding(error.withheld or "")
    except Refusal as error:
        refusal = error
    except UserError as error:
        refusal = Refusal("business_rule", str(error)).because("odoo")
    except psycopg2.OperationalError:
        raise
    except Exception:
        _logger.exception("Proposal %s could not be applied", proposal.id)
        refusal = Refusal("internal_error", "Odoo failed. Its log has the details.")
    else:
        ids = [str(record_id) for records in written for record_id in records.ids]
        stored.move_to(proposal, "committed", written=",".join(ids))
        if made := stored.made(proposal):
            proposal._gateway_sudo().targets = targets.of(
                proposal.env, stored.plan_of(proposal), made
            )
        return None
    if refusal.code not in TRANSIENT:
        close(proposal, refusal)
    return refusal


def close(proposal: Records, refusal: Refusal) -> None:
    """End a proposal that cannot be applied. Its page then shows all its rows again."""
    later = None
    if isinstance(refusal, Stale) and not stored.left_out(proposal):
        later = compact(refusal.later.stored(proposal.model))
    why = {"failure": refusal.message, "failure_reason": refusal.reason, "later_plan": later}
    stored.take_all(proposal)
    stored.move_to(proposal, "stale" if refusal.code == "stale" else "failed", **why)


def check_sound(proposal: Records) -> None:
    if not stored.has_digest(proposal, proposal.digest):
        message = "The proposal was altered after it was made."
        raise Refusal("approval_invalid", message).because("altered")
    if not approvers.is_intact(proposal):
        message = "A model, field or app that this proposal names no longer exists."
        raise Refusal("invalid_state", message).because("orphan")


def apply(proposal: Records, call_id: str) -> list[Records]:
    """Every gate again, as of now: agent, operator, policy, old values and guards."""
    own = proposal._gateway_sudo()
    call = admitted(own).call(own.env, call_id)
    call.approver_id = own.approver_id.id or None
    operation, approved = stored.operation_of(own), stored.plan_of(own)
    plan = still_as_approved(own, call, approved)
    if plan is not approved:  # An undo needs the values that were really replaced.
        stored.take(own, stored.payload_of(own), plan, stored.left_out(own))
    written = executor.apply(call, operation, plan, approved=bool(own.approver_id))
    if own.approver_id:
        operation.check_result(approvers.env_of(own, own.approver_id), written)
    return written


def still_as_approved(own: Records, call: Call, plan: Plan) -> Plan:
    """Rehearse again. Returns the plan to apply, or raises ``Stale``."""
    operation = stored.operation_of(own)

    def rebased(later: Plan) -> Plan:
        if operation.diffs_fields:
            return claims.rebased(own, plan, later)
        return operation.rebased(call.env, plan, later, _applied_to_the_same(own, plan))

    with faults.explained(call):
        return executor.still_as_planned(call, operation, plan, rebased)


def _applied_to_the_same(own: Records, plan: Plan) -> list[Plan]:
    record_id = plan.diff[0]["id"] if len(plan.diff) == 1 else None
    same = [("op", "=", own.op), ("targets", "like", targets.tag(own.model, record_id or 0))]
    found = own.search([*same, ("state", "=", "committed")], order="write_date desc", limit=50)
    plans = map(stored.plan_of, found.sorted(lambda one: (one.write_date, one.id)))
    return [other for other in plans if other.diff[0]["id"] == record_id]


def admitted(own: Records) -> gates.Admitted:
    """A proposal outlives its key, unless that was revoked and took its proposals with it."""
    gone = "This proposal's key, company or operator is no longer valid, so nothing was written."
    if own.key_id.cancels_proposals:
        raise Refusal("invalid_state", gone).because("caller")
    whose = (own.agent_id.id, own.company_id.id, own.operator_id.id, own.key_id.client)
    caller = callers.keyless(own.env, *whose)
    try:
        found = gates.admit(own.env, caller, own.tool)
    except Refusal as refusal:
        if refusal.code != "unauthenticated":
            raise
        raise Refusal("invalid_state", gone).because("caller") from None
    if found.caller.owner != own.owner:  # As after the operator's deletion.
        raise Refusal("approval_invalid", gone).because("caller")
    return found


def _log_on(records: Records, proposal: Records) -> None:
    if not hasattr(records, "_message_log_batch"):
        return
    env, own = proposal.env, proposal._gateway_sudo()
    names = {
        "agent": own.agent_id.name,
        "approver": own.approver_id.name,
        "proposal": own._get_html_link(title=f"#{own.id}"),
    }
    if own.op == stored.UNDO:
        text = env._("%(approver)s undid a change by agent %(agent)s (proposal %(proposal)s).")
    elif own.approver_id:
        text = env._(
            "Proposed by agent %(agent)s, approved by %(approver)s (proposal %(proposal)s)."
        )
    else:
        text = env._("Changed by agent %(agent)s, which needs no approval (proposal %(proposal)s).")
    body = Markup.escape(text) % names
    # An agent's user may not post. This is an internal note, which notifies nobody.
    gateway_sudo(records)._message_log_batch(dict.fromkeys(records.ids, body))
