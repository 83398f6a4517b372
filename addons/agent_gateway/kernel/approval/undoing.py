"""The reverse of an applied change, filed for approval like any other proposal."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from odoo import fields
from odoo.exceptions import UserError

from ..core.canonical import Json, compact
from ..core.errors import Refusal
from ..executor import executor, snapshots, undo
from ..executor.operation import Person
from ..executor.plan import Effect, Entry, Plan
from ..orm.types import Env, Field, Records
from ..policy import meaning, trust
from . import approvers, claims, filing, selection, stored

Rows = list[tuple[int, Entry]]


def reversible(proposal: Records) -> dict[int, list[Entry]]:
    """The values that each row could put back. Nothing here deletes what was created."""
    own = proposal._gateway_sudo()
    if own.op == stored.UNDO or not approvers.is_intact(own):
        return {}
    operation, plan = stored.operation_of(own), stored.plan_of(own)
    if not operation.diffs_fields:
        entries = operation.as_fields(own.env, plan)
        return {1: entries} if entries else {}
    rows = zip(stored.taken_rows(own), plan.diff, claims.requests(own, plan), strict=True)
    return {
        row: [_as_action_left_it(own.env, plan, entry) if "action" in request else entry]
        for row, entry, request in rows
        if entry["id"]
    }


def _as_action_left_it(env: Env, plan: Plan, entry: Entry) -> Entry:
    """All that an action assigned on its record, such as the probability of a lost deal."""
    changes = {name: both for name, both in entry["changes"].items() if both["from"] != both["to"]}
    for effect in _without_own_times(env, plan):
        if (effect["model"], effect["id"]) == (entry["model"], entry["id"]):
            changes |= {name: effect["changes"][name] for name in effect["copied"]}
    return {**entry, "changes": changes or entry["changes"]}


def _without_own_times(env: Env, plan: Plan) -> list[Effect]:
    """Odoo stamps a changed record with the time, which the rehearsal could not know."""
    asked, effects = {(entry["model"], entry["id"]) for entry in plan.diff}, []
    for effect in plan.effects:
        kept = effect["changes"]
        if (effect["model"], effect["id"]) in asked:
            known = env[effect["model"]]._fields
            kept = {n: both for n, both in kept.items() if n in known and not _is_stamp(known[n])}
        copied = [name for name in effect["copied"] if name in kept]
        effects.append(Effect(model=effect["model"], id=effect["id"], changes=kept, copied=copied))
    return effects


def _is_stamp(field: Field) -> bool:
    return bool(field.type == "datetime" and field.readonly)


def is_possible(proposal: Records) -> bool:
    is_applied = proposal.state == "committed"
    return is_applied and bool(reversible(proposal).keys() - stored.undone_rows(proposal))


def prepare(proposal: Records) -> Records:
    approvers.check_signed_in(proposal)
    env, own = proposal.env, proposal._gateway_sudo()
    if not is_possible(own):
        raise UserError(env._("Only an applied change to existing records can be undone."))
    approvers.check_may_approve(proposal, own_work=True)
    reverse = _reverse(proposal)
    now = fields.Datetime.now()
    waiting = [("undone_id", "=", own.id), ("state", "=", "pending"), ("expires_at", ">", now)]
    return own.search(waiting, limit=1) or filing.file(
        proposal,
        name=env._("Undo %s", own.name),
        agent_id=own.agent_id.id,
        company_id=own.company_id.id,
        operator_id=own.operator_id.id,
        owner=stored.UNDO,
        op=stored.UNDO,
        model=own.model,
        payload=compact({"lang": reverse.lang}),
        plan=compact(reverse.stored(own.model)),
        approval_required=True,
        apply_on_approval=True,
        expires_at=now + timedelta(seconds=own.agent_id.approval_ttl_seconds),
        undone_id=own.id,
    )


def _reverse(proposal: Records) -> Plan:
    """The plan that takes back the rows whose records are still as the change left them."""
    env, own = proposal.env, proposal._gateway_sudo()
    plan, done = stored.plan_of(own), stored.undone_rows(own)
    every = dict(zip(stored.taken_rows(own), plan.diff, strict=True))
    rows = [(n, entry) for n, some in reversible(own).items() if n not in done for entry in some]
    owners, effects = _Owners(own.env, every), _further_effects(own.env, plan, rows)
    changed = _changed_since(_as_made(proposal, plan.lang), rows, effects, owners)
    if not (rows := [(row, entry) for row, entry in rows if row not in changed]):
        raise UserError(env._("The records have changed since, so this cannot be undone."))
    kept = [row for row, _ in rows]
    effects = [effect for effect in effects if owners.of(effect).issubset(kept)]
    try:
        reverse = undo.rehearse(
            _person(proposal, plan.lang), Plan([entry for _, entry in rows], effects)
        )
    except Refusal:
        message = env._("Undoing this would alter a ledger or a closed document. Do it by hand.")
        raise UserError(message) from None
    reverse.lang, copies = plan.lang, enumerate(reverse.diff[len(kept) :], len(kept) + 1)
    together = [[kept.index(row) + 1, place] for place, row in enumerate(kept, 1)]
    together += [[kept.index(n) + 1, place] for place, copy in copies for n in owners.of(copy)]
    reverse.details |= {
        "undoes": kept,
        "together": [[first, other] for first, other in together if first != other],
        "not_undone": [
            [row, "changed" if row in changed else "irreversible"]
            for row in every
            if row not in kept and row not in done
        ],
    }
    return reverse


def _further_effects(env: Env, plan: Plan, rows: Rows) -> list[Effect]:
    """The side effects, less the values that the rows put back themselves."""
    own = {(entry["model"], entry["id"], name) for _, entry in rows for name in entry["changes"]}
    effects = _without_own_times(env, plan)
    for effect in effects:
        record = effect["model"], effect["id"]
        effect["changes"] = {n: v for n, v in effect["changes"].items() if (*record, n) not in own}
        effect["copied"] = [name for name in effect["copied"] if name in effect["changes"]]
    return [effect for effect in effects if effect["changes"]]


class _Owners:
    """Which rows a side effect goes back to: those of its own record, or else of a linked one."""

    def __init__(self, env: Env, rows: dict[int, Entry]) -> None:
        self.env, self.all = env, set(rows)
        self.rows: defaultdict[tuple[str, int | None], set[int]] = defaultdict(set)
        for row, entry in rows.items():
            self.rows[entry["model"], entry["id"]].add(row)

    def of(self, effect: Entry) -> set[int]:
        if effect["model"] not in self.env:
            return self.all
        if own := self.rows.get((effect["model"], effect["id"])):
            return own
        record = self.env[effect["model"]].browse(effect["id"]).exists()
        links = (f for f in record._fields.values() if f.type == "many2one" and f.store)
        linked = (self.rows.get((f.comodel_name, record[f.name].id or 0), ()) for f in links)
        return set().union(*linked) or self.all


def _changed_since(env: Env, rows: Rows, effects: list[Effect], owners: _Owners) -> set[int]:
    """The rows whose record, or a copy of whose value, someone has changed, closed or deleted."""
    back = undo.reverse(Plan([entry for _, entry in rows], effects))
    today, numbers, found = snapshots.refreshed(env, back), [row for row, _ in rows], set()
    for place, (then, now) in enumerate(zip(back.diff, today.diff, strict=True)):
        record = env[then["model"]].browse(then["id"]).exists()
        is_harmless = set(then["changes"]).issubset(meaning.harmless(record))
        if then != now or not record or (meaning.closed_document(record) and not is_harmless):
            found |= {numbers[place]} if place < len(numbers) else owners.of(then)
    return found


def rehearse_rows(proposal: Records, rows: Sequence[int]) -> tuple[Json, Plan]:
    """As ``selection.rehearse``, for the ticked rows of an undo."""
    shown = stored.proposed_plan_of(proposal)
    ticked = [shown.diff[row - 1] for row in rows]
    plan = undo.rehearse(_person(proposal, shown.lang), undo.reverse(Plan(ticked)))
    selection.check_within(replace(shown, diff=ticked), plan)
    plan.lang, plan.details = shown.lang, shown.details
    return stored.proposed_payload_of(proposal), plan


def apply(proposal: Records, call_id: str) -> list[Records]:
    own = proposal._gateway_sudo()
    lang, plan = json.loads(own.payload)["lang"], stored.plan_of(own)
    person = _person(proposal, lang, call_id)
    written = executor.apply(person, undo.Undo(plan.diff), plan, approved=True)
    original, others = own.undone_id, stored.left_out(own)
    every = stored.taken_rows(original)
    undoes = enumerate(plan.details.get("undoes", every), 1)
    done = {*stored.undone_rows(original), *(n for row, n in undoes if row not in others)}
    original.undone_rows = stored.as_text(done)
    if done.issuperset(every):
        stored.move_to(original, "undone")
    return written


def _person(proposal: Records, lang: str | None, call_id: str = "rehearsal") -> Person:
    trusts = trust.of_agent(proposal._gateway_sudo().agent_id)
    return Person(_as_made(proposal, lang), call_id, trusts)


def _as_made(proposal: Records, lang: str | None) -> Env:
    """As the current user, in the company and language in which the change was made."""
    return proposal.env(context={"lang": lang, "allowed_company_ids": proposal.company_id.ids})
