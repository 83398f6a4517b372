"""The review: a proposal as the person who opens it sees it."""

import re
from dataclasses import replace

from babel.dates import format_timedelta
from odoo import fields
from odoo.exceptions import AccessError
from odoo.tools.misc import get_lang

from ..kernel.approval import applying, approvers, duplicates, failures, forecast, naming, stored
from ..kernel.core.canonical import Json
from ..kernel.core.text import reveal
from ..kernel.executor.operation import model_label
from ..kernel.executor.plan import Effect, Message, Plan
from ..kernel.executor.sections import Caution, Section, compared, name_of, sections, url_of
from ..kernel.orm.types import Env, Records
from ..kernel.policy import meaning
from . import bundles

MAX_EFFECTS = 200


def values(proposal: Records) -> Json:
    """For the template ``agent_gateway.review``."""
    env, reader, found = proposal.env, naming.reader(proposal), forecast.of(proposal)
    plan, refusal = found.plan, found.refusal
    further, defaults = _apart(env, plan)
    change, effects = naming.change(proposal, plan), sections(reader, further[:MAX_EFFECTS])
    if later := found.later:
        change = compared(env, change, naming.change(proposal, later))
        effects = compared(env, effects, sections(reader, _apart(env, later)[0][:MAX_EFFECTS]))
    is_hidden = any(row.hidden for section in change for row in section.rows)
    return {
        "bundled": lambda listed: bundles.of(env, listed),
        "is_orphan": not (refusal or approvers.is_intact(proposal)),
        "refusal": refusal and failures.sentence(env, refusal.reason, refusal.message),
        "is_passing": refusal and refusal.code in applying.TRANSIENT,
        "made": naming.made(proposal),
        "concerns": [_concerns(env)[name] for name in plan.concerns],
        "duplicates": _duplicates(proposal),
        # Warnings and messages are made from the records, so they are for those who may read them.
        "cautions": [] if is_hidden else _cautions(proposal, found.warnings),
        "hides_messages": is_hidden,
        "sections": change,
        "messages": [_message(env, message) for message in plan.messages],
        "stays": sections(reader, plan.details.get("stays", ())),
        "effects": effects,
        "more_effects": max(len(further) - MAX_EFFECTS, 0),
        "defaults": _named_like(change, sections(reader, defaults)),
        "created": [(model_label(env, model), count) for model, count in plan.created.items()],
        "deleted": [(model_label(env, model), count) for model, count in plan.deleted.items()],
        "automations": [reveal(name) for name in plan.automations],
        "reason": reveal(proposal._gateway_sudo().reason or ""),
    }


def _apart(env: Env, plan: Plan) -> tuple[list[Effect], list[Effect]]:
    """The side effects worth a look, and the mere defaults of new records."""
    terms, further, defaults = {name.rpartition(".")[2] for name in plan.terms}, [], []
    for effect in (effect for effect in plan.effects if effect["model"] in env):
        changes = effect["changes"]
        weighty = {*terms, *meaning.state_fields(env[effect["model"]])}
        kept = {name: both for name, both in changes.items() if effect["id"] or name in weighty}
        rest = {name: both for name, both in changes.items() if name not in kept}
        further += [Effect(**{**effect, "changes": kept})] if kept else []
        defaults += [Effect(**{**effect, "changes": rest})] if rest else []
    return further, defaults


def _named_like(change: list[Section], defaults: list[Section]) -> list[Section]:
    new = [section for section in change if section.is_new]
    if len(new) != len(defaults):
        return defaults
    return [replace(own, rows=one.rows) for own, one in zip(new, defaults, strict=True)]


def _cautions(proposal: Records, warnings: list[Json]) -> list[Caution]:
    operation = warnings and stored.operation_of(proposal)
    found = (operation.caution(naming.reader(proposal), one) for one in warnings if operation)
    return list(dict.fromkeys(filter(None, found)))


def _duplicates(proposal: Records) -> list[tuple[str, str]]:
    if proposal.state != "pending" or not approvers.is_intact(proposal):
        return []
    found = duplicates.for_person(naming.reader(proposal), stored.plan_of(proposal))
    return [(name_of(one), url_of(one)) for one in found]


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


def problem(proposal: Records) -> str | None:
    """Why a closed proposal was not applied."""
    env, own = proposal.env, proposal._gateway_sudo()
    if not own.failure:
        return None
    if reason := own.failure_reason or {"stale": "stale", "withdrawn": "revoked"}.get(own.state):
        return " ".join(
            [failures.sentence(env, reason, own.failure), env._("Nothing was changed.")]
        )
    return str(env._("It could not be applied. The agent was told: %s", own.failure))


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
