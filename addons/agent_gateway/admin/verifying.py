"""Keeps each verification of the audit on record, and tells the administrators of a failure."""

from collections.abc import Sequence
from pathlib import Path

from odoo.api import SUPERUSER_ID

from ..kernel import compat
from ..kernel.audit import outbox
from ..kernel.audit.notary import CheckpointSigner
from ..kernel.audit.verification import Fault
from ..kernel.orm.types import Env

FAILED = "agent_gateway.activity_audit_failed"


def verify(notary: CheckpointSigner, copies: Sequence[Path] = ()) -> list[str]:
    """The report's lines. A failure is recorded, and then raised."""
    try:
        lines = notary.report(notary.verify(copies))
    except (Fault, OSError) as error:
        record_failure(notary.env, str(error))
        raise
    _record(notary.env, "ok", " ".join(lines))
    return lines


def record_failure(env: Env, problem: str) -> None:
    _record(env, "error", problem)
    # As the system user, since the activities are other people's. No mail is sent.
    env = env(user=SUPERUSER_ID, context={"mail_activity_quick_update": True})
    told = env["mail.activity"].search([("activity_type_id", "=", env.ref(FAILED).id)]).user_id
    members = env.ref("agent_gateway.group_admin")[compat.GROUP_MEMBERS]
    for user in members.filtered("active") - told:
        # An activity needs a record that its user can open.
        agent = env["agent.agent"].search([("company_ids", "in", user.company_ids.ids)], limit=1)
        summary = env(context={"lang": user.lang})._("The agents' audit failed its verification")
        (agent or user.partner_id).activity_schedule(FAILED, summary=summary, user_id=user.id)


def _record(env: Env, status: str, summary: str) -> None:
    outbox.post(env, {"event": "verification", "status": status, "summary": summary})
