"""The review: a proposal as the person who opens it sees it."""

from babel.dates import format_timedelta
from odoo import fields
from odoo.exceptions import AccessError
from odoo.tools.misc import get_lang

from ..changes.operation import model_label
from ..changes.sections import Section, sections
from ..core.canonical import Json
from ..core.text import cut, reveal
from ..orm.types import Env, Records
from . import approvers, stored

MAX_EFFECTS = 50


def _reader(proposal: Records) -> Env:
    """The reader's rights, in the proposal's company if that is theirs."""
    env, own = proposal.env, proposal._unsealed()
    in_company = own.company_id in own.env.user.company_ids
    return approvers.env_of(own, own.env.user) if in_company and not env.su else env


def _change(proposal: Records) -> list[Section]:
    if proposal.model not in proposal.env:
        return []
    return approvers.change_of(proposal).sections(_reader(proposal), stored.plan_of(proposal))


def values(proposal: Records) -> Json:
    """For the template ``agent_gateway.review``."""
    env, plan = proposal.env, stored.plan_of(proposal)
    return {
        "sections": _change(proposal),
        "effects": sections(_reader(proposal), plan.effects[:MAX_EFFECTS]),
        "more_effects": max(len(plan.effects) - MAX_EFFECTS, 0),
        "created": [(model_label(env, model), count) for model, count in plan.created.items()],
        "deleted": [(model_label(env, model), count) for model, count in plan.deleted.items()],
        "automations": [reveal(name) for name in plan.automations],
        "reason": reveal(proposal._unsealed().reason or ""),
    }


def subject(proposal: Records) -> str:
    return cut(", ".join(section.title for section in _change(proposal)[:4]), 120)


def time_left(proposal: Records) -> str | None:
    env, left = proposal.env, proposal.expires_at - fields.Datetime.now()
    if proposal.state not in stored.OPEN:
        return None
    if left.total_seconds() <= 0:
        return str(env._("Expired"))
    return str(format_timedelta(left, threshold=1.5, locale=get_lang(env).code.split("@")[0]))


def obstacle(proposal: Records) -> str | None:
    """Why the reader cannot approve a proposal that waits."""
    try:
        if proposal.state == "pending":
            approvers.check_may_approve(proposal)
    except AccessError as error:
        return str(error)
    return None
