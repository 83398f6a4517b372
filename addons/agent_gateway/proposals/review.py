"""The review: a proposal as the person who opens it sees it."""

import re

from babel.dates import format_timedelta
from odoo import fields
from odoo.exceptions import AccessError
from odoo.tools.misc import get_lang

from ..changes.operation import model_label
from ..changes.plan import Message
from ..changes.sections import Section, sections
from ..core.canonical import Json
from ..core.text import cut, reveal
from ..orm.types import Env, Records
from . import approvers, duplicates, stored

MAX_EFFECTS = 50


def _reader(proposal: Records) -> Env:
    """The reader's rights, in the proposal's company if that is theirs."""
    env, own = proposal.env, proposal._unsealed()
    in_company = own.company_id in own.env.user.company_ids
    return approvers.env_of(own, own.env.user) if in_company and not env.su else env


def _change(proposal: Records) -> list[Section]:
    if not approvers.is_intact(proposal):
        return sections(_reader(proposal), stored.plan_of(proposal).diff)
    return approvers.change_of(proposal).sections(_reader(proposal), stored.plan_of(proposal))


def values(proposal: Records) -> Json:
    """For the template ``agent_gateway.review``."""
    env, plan = proposal.env, stored.plan_of(proposal)
    change = _change(proposal)
    return {
        "is_orphan": not approvers.is_intact(proposal),
        "concerns": [_concerns(env)[name] for name in plan.concerns],
        "duplicates": _duplicates(proposal),
        "sections": change,
        "messages": [_message(env, message) for message in plan.messages],
        # A message is made from the record, so it is for those who may read the whole change.
        "hides_messages": any(row.hidden for section in change for row in section.rows),
        "stays": sections(_reader(proposal), plan.details.get("stays", ())),
        "effects": sections(_reader(proposal), plan.effects[:MAX_EFFECTS]),
        "more_effects": max(len(plan.effects) - MAX_EFFECTS, 0),
        "created": [(model_label(env, model), count) for model, count in plan.created.items()],
        "deleted": [(model_label(env, model), count) for model, count in plan.deleted.items()],
        "automations": [reveal(name) for name in plan.automations],
        "reason": reveal(proposal._unsealed().reason or ""),
    }


def _duplicates(proposal: Records) -> list[tuple[str, str]]:
    if proposal.state != "pending" or not approvers.is_intact(proposal):
        return []
    found = duplicates.for_person(_reader(proposal), stored.plan_of(proposal))
    return [(reveal(one.display_name), f"/odoo/{one._name}/{one.id}") for one in found]


def _concerns(env: Env) -> dict[str, str]:
    return {
        "message": env._("It sends a message to someone outside the company."),
        "service": env._("Odoo will call an outside service."),
        "bank": env._("It changes a bank account."),
        "price": env._("It sets a catalogue price, or something that decides later prices."),
        "scope": env._("It also changes something that the agent may not change itself."),
        "workflow": env._("The record has a status whose meaning the gateway does not know."),
        "hash": env._("It sets a hashed field, with which the agent could test a guess."),
        "confirmed": env._("It changes a document that may be confirmed already."),
        "expected": env._("It has a side effect that always needs a person."),
    }


def _message(env: Env, message: Message) -> Json:
    channels = {
        "mail": env._("Email to"),
        "sms": env._("SMS to"),
        "push": env._("Push notification to"),
        "letter": env._("Letter to"),
    }
    return {
        "channel": channels[message["channel"]],
        "to": reveal(", ".join(message["to"])),
        "outside": bool(message["outside"]),
        "subject": reveal(message["subject"]),
        "text": reveal(re.sub(r"\s*\n\s*", "\n", message["text"].replace("\xa0", " ")).strip()),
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
