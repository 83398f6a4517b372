"""An activity for each person who could approve. It goes when the proposal is decided."""

import itertools

from odoo import fields
from odoo.api import SUPERUSER_ID

from .. import compat
from ..core.text import inert
from ..orm.types import Records
from . import approvers, naming

TO_DO = "agent_gateway.activity_review"
MAX_ACTIVITIES = 20


def ask(proposal: Records) -> None:
    own = proposal._gateway_sudo()
    candidates = own.agent_id.approver_ids or own.env.ref(approvers.GROUP)[compat.GROUP_MEMBERS]
    if own.agent_id.approval_by == "operator" or approvers.operator_decides(own):
        candidates = own.operator_id
    present = (user for user in candidates if own.company_id in user.company_ids)
    able = (user for user in present if approvers.may_approve(own, user))
    # As the system user, since an agent's user may not schedule activities. No mail is sent.
    scheduler = own.with_user(SUPERUSER_ID).with_context(mail_activity_quick_update=True)
    for user in list(itertools.islice(able, MAX_ACTIVITIES)):
        scheduler.with_context(lang=user.lang).activity_schedule(
            TO_DO,
            date_deadline=fields.Date.today(),
            user_id=user.id,
            summary=inert(naming.subject(own.with_env(approvers.env_of(own, user)))),
        )
