"""An activity for each person who is to decide. It goes when the proposal is decided."""

import itertools

from odoo import fields
from odoo.api import SUPERUSER_ID

from .. import compat
from ..core.text import inert
from ..orm.types import Records
from . import approvers, naming, stored

TO_DO = "agent_gateway.activity_review"
MAX_ACTIVITIES = 20


def ask(proposal: Records) -> None:
    """Bring the activities in line with who decides now. Nobody is asked twice."""
    own = proposal._gateway_sudo()
    people = approvers.first_in_line(own) or _able_approvers(own)
    own.activity_ids.filtered(lambda activity: activity.user_id not in people).unlink()
    asked = people.browse(stored.numbers_in(own.asked)) | own.activity_ids.user_id
    # As the system user, since an agent's user may not schedule activities. No mail is sent.
    scheduler = own.with_user(SUPERUSER_ID).with_context(mail_activity_quick_update=True)
    for user in people - asked:
        scheduler.with_context(lang=user.lang).activity_schedule(
            TO_DO,
            date_deadline=fields.Date.today(),
            user_id=user.id,
            summary=inert(naming.subject(own.with_env(approvers.env_of(own, user)))),
        )
    if own.asked != stored.as_text(people.ids):
        own.asked = stored.as_text(people.ids)


def _able_approvers(own: Records) -> Records:
    candidates = own.agent_id.approver_ids or own.env.ref(approvers.GROUP)[compat.GROUP_MEMBERS]
    present = (user for user in candidates if own.company_id in user.company_ids)
    able = (user for user in present if approvers.may_approve(own, user))
    return candidates.browse().union(*itertools.islice(able, MAX_ACTIVITIES))


def ask_again(proposals: Records, domain: list[object]) -> None:
    """After a change of who decides, for the waiting proposals that it may concern."""
    waiting = [("state", "=", "pending"), ("approval_required", "=", True)]
    in_time = ("expires_at", ">", fields.Datetime.now())
    for proposal in proposals._gateway_sudo().search([*waiting, in_time, *domain]):
        ask(proposal)


def concerning(users: Records) -> list[object]:
    """A domain for the proposals on which a change of these users' rights can bear."""
    if any(user._has_group(approvers.GROUP) for user in users):
        return []
    return ["|", ("operator_id", "in", users.ids), ("activity_ids.user_id", "in", users.ids)]
