"""The review: a proposal as the person who opens it sees it."""

import re
from collections import defaultdict
from dataclasses import replace

from babel.dates import format_timedelta
from odoo import fields
from odoo.exceptions import AccessError
from odoo.tools.misc import get_lang

from ..kernel.approval import (
    approvers,
    claims,
    duplicates,
    failures,
    forecast,
    naming,
    selection,
    sources,
    stored,
    undoing,
)
from ..kernel.core.canonical import Json
from ..kernel.core.text import reveal
from ..kernel.executor.operation import model_label
from ..kernel.executor.plan import Effect, Message, Plan
from ..kernel.executor.sections import Caution, Section, compared, name_of, sections, url_of
from ..kernel.orm.types import Env, Field, Records
from ..kernel.policy import meaning
from . import bundles, origins, table

MAX_EFFECTS = 200
# A mail's layout fills the line that an inbox previews with one blank, over and over. Such a run
# can hide nothing, unlike one of several kinds.
_PADDING = re.compile(
    r"((?:[\u034f\u200b\u200c\ufeff\xad]\s{0,2}){1,4}?)\1{19,}(?:[\u034f\u200b]\s?){0,3}"
)

Conflicts = dict[int, dict[int, set[int]]]


def batch(proposals: Records) -> Json:
    """For the template ``agent_gateway.review_batch``."""
    conflicts, render = claims.open_conflicts(proposals), proposals.env["ir.qweb"]._render
    pages = [(proposal, values(proposal, conflicts)) for proposal in proposals]
    return {
        "pages": [
            (proposal, shown["has_ticks"], render("agent_gateway.review", shown))
            for proposal, shown in pages
        ]
    }


def values(proposal: Records, conflicts: Conflicts | None = None) -> Json:
    """For the template ``agent_gateway.review``."""
    env, reader, found = proposal.env, naming.reader(proposal), forecast.of(proposal)
    plan, refusal, read = found.plan, found.refusal, sources.of(proposal)
    whole = stored.proposed_plan_of(proposal) if stored.left_out(proposal) else plan
    further, defaults = _apart(env, plan)
    change, effects = naming.change(proposal, whole), sections(reader, further[:MAX_EFFECTS])
    if (later := found.later) and whole is plan:
        change = compared(env, change, naming.change(proposal, later))
        effects = compared(env, effects, sections(reader, _apart(env, later)[0][:MAX_EFFECTS]))
    change = origins.marked(env, change, read)
    is_hidden = any(row.hidden for section in change for row in section.rows)
    rivals = (claims.open_conflicts(proposal) if conflicts is None else conflicts).get(
        proposal.id, {}
    )
    alike, is_expired = _duplicates(proposal), stored.status(proposal) == "expired"
    is_table = 1 < selection.count(proposal) == len(change)
    known = _by_row(env, rivals, alike)
    is_lost = found.is_lost or is_expired
    return {
        "id": proposal.id,
        "bundled": lambda listed: bundles.of(env, listed),
        "is_orphan": not (refusal or approvers.is_intact(proposal)),
        "refusal": refusal and failures.sentence(env, refusal.reason, refusal.message),
        "is_lost": is_lost,
        "is_expired": is_expired,
        "made": naming.made(proposal),
        "concerns": [_concerns(env)[name] for name in plan.concerns],
        "conflicts": _conflicts(proposal, rivals),
        "origins": origins.listed(reader, read, with_values=not is_hidden),
        "more_origins": max(len(read) - origins.MAX_LISTED, 0),
        "duplicates": [] if is_table else [one for same in alike.values() for one in same],
        # Warnings and messages are made from the records, so they are for those who may read them.
        "cautions": [] if is_hidden else _cautions(proposal, found.warnings),
        "hides_messages": is_hidden,
        "sections": change,
        "lines": table.lines(proposal, found, whole, change, known) if is_table else [],
        "has_ticks": is_table
        and proposal.state == "pending"
        and not (is_lost or proposal.obstacle),
        "has_one_field": len({row.label for section in change for row in section.rows}) == 1,
        "messages": [_message(env, message) for message in plan.messages if "asked" not in message],
        "stays": sections(reader, plan.details.get("stays", ())),
        "not_undone": _not_undone(proposal, plan),
        "no_undo": _no_undo(proposal, plan),
        "effects": effects,
        "more_effects": max(len(further) - MAX_EFFECTS, 0),
        "defaults": _named_like(change, sections(reader, defaults)),
        "created": [(model_label(env, model), count) for model, count in plan.created.items()],
        "deleted": [(model_label(env, model), count) for model, count in plan.deleted.items()],
        "automations": [reveal(name) for name in plan.automations],
        "reason": reveal(proposal._gateway_sudo().reason or ""),
    }


def _conflicts(proposal: Records, rivals: dict[int, set[int]]) -> list[Caution]:
    readable = proposal.search([("id", "in", list(rivals))]) if rivals else proposal.browse()
    return [
        Caution(f"#{other.id}: {other.gist or other.title}", url_of(other))
        if other in readable
        else Caution(proposal.env._("#%s, which someone else decides on", other.id))
        for other in proposal.browse(sorted(rivals))
    ]


def _by_row(
    env: Env, rivals: dict[int, set[int]], alike: dict[int, list[Caution]]
) -> dict[int, list[Caution]]:
    found: defaultdict[int, list[Caution]] = defaultdict(list)
    for other, rows in rivals.items():
        for row in rows:
            found[row].append(Caution(env._("In conflict with #%s.", other)))
    for row, same in alike.items():
        found[row] += [Caution(env._("Likely duplicate of %s.", one.text), one.url) for one in same]
    return found


def _no_undo(proposal: Records, plan: Plan) -> str | None:
    """What Undo will not take back, which a person should know before they approve."""
    env = proposal.env
    if proposal.op == stored.UNDO or proposal.state not in (*stored.OPEN, "committed"):
        return None
    rows = undoing.reversible(proposal)
    if not rows and any(not entry["id"] for entry in plan.diff):
        return str(env._("This cannot be undone here, since Undo deletes no record."))
    if not rows:
        return str(env._("This cannot be undone here, since Undo only puts old values back."))
    limits = []
    if others := set(stored.taken_rows(proposal)) - rows.keys():
        limits.append(env._("These rows cannot be undone: %s.", selection.listed(others)))
    if plan.messages or plan.deleted or plan.created or plan.automations:
        limits.append(env._("Undo puts the values back, but not what is sent, created or deleted."))
    return " ".join(limits)


def _not_undone(proposal: Records, plan: Plan) -> list[Caution]:
    """On an undo: the rows of the original that it has to leave."""
    env, original = proposal.env, proposal._gateway_sudo().undone_id
    if not (rows := original and plan.details.get("not_undone")):
        return []
    diff, found = stored.proposed_plan_of(original).diff, []
    why = {"changed": env._("It has changed since."), "irreversible": env._("It cannot be undone.")}
    named = sections(naming.reader(proposal), [diff[row - 1] for row, _ in rows])
    for (row, reason), section in zip(rows, named, strict=False):
        names = {"row": row, "record": section.title, "why": why[reason]}
        found.append(Caution(env._("Row %(row)s, %(record)s: %(why)s", **names), section.url))
    return found


def _is_derived_text(field: Field | None) -> bool:
    """Such as a phone number without its spaces, which says nothing new."""
    return bool(field and field.compute and field.readonly and field.type in ("char", "text"))


def _apart(env: Env, plan: Plan) -> tuple[list[Effect], list[Effect]]:
    """The side effects worth a look, and the mere defaults of new records."""
    terms, further, defaults = {name.rpartition(".")[2] for name in plan.terms}, [], []
    for effect in (effect for effect in plan.effects if effect["model"] in env):
        model = env[effect["model"]]
        changes = {
            name: both
            for name, both in effect["changes"].items()
            if name in effect["copied"] or not _is_derived_text(model._fields.get(name))
        }
        weighty = () if effect["id"] else {*terms, *meaning.state_fields(model)}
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


def _duplicates(proposal: Records) -> dict[int, list[Caution]]:
    if proposal.state != "pending" or not approvers.is_intact(proposal):
        return {}
    found = duplicates.for_person(naming.reader(proposal), stored.plan_of(proposal))
    return {
        row: [Caution(name_of(one), url_of(one)) for one in same] for row, same in found.items()
    }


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
        "webhook": env._("It calls a webhook."),
        "job": env._("It starts a job that runs later, where the gateway cannot check it."),
        "figure": env._("It sets a stage, an amount, a quantity or a discount."),
        "entered": env._("It changes something that a person entered or approved."),
        "activity": env._("It deletes an activity that someone has planned."),
        "rounding": env._(
            "A price is rounded in this unit, so a line is not worth what it should be."
        ),
        "sent": env._("It changes a document that has already been sent."),
        "expected": env._("It has a side effect that always needs a person."),
    }


def _message(env: Env, message: Message) -> Json:
    channels = {
        "mail": env._("Email to"),
        "sms": env._("SMS to"),
        "push": env._("Push notification to"),
        "letter": env._("Letter to"),
        "webhook": env._("Webhook to"),
        "job": env._("Later job:"),
    }
    text = _PADDING.sub("\n", message["text"]).replace("\xa0", " ")
    return {
        "channel": channels[message["channel"]],
        "to": reveal(", ".join(message["to"])),
        "outside": bool(message["outside"]),
        "subject": reveal(message["subject"]),
        "text": reveal(re.sub(r"\s*\n\s*", "\n", text).strip()),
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
