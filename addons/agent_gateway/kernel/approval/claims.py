"""What each row of a proposal lays claim to, and so which proposals get in each other's way."""

import enum
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from odoo import fields

from ..core.canonical import Json
from ..declarations.document import AMOUNTS, Document
from ..declarations.installed import installed
from ..executor.plan import Entry, Plan
from ..orm.types import Env, Records
from ..policy import meaning
from . import approvers, stored


class Kind(enum.Enum):
    SETS = enum.auto()
    ADDS = enum.auto()
    """It appends text or adds and removes links, whatever the field holds."""
    CREATES = enum.auto()


class Claim(NamedTuple):
    row: int
    kind: Kind
    what: Hashable
    """A model, id and field; or what would make another new record the same."""


def of(proposal: Records) -> list[Claim]:
    own = proposal._gateway_sudo()
    if not approvers.is_intact(own):
        return []
    plan = stored.plan_of(own)
    if approvers.change_of(own).diffs_fields:
        return list(_of_steps(own.env, plan, requests(own, plan)))
    specs = (spec for spec in installed(own.env).documents.values() if spec.noun == own.op)
    return [claim for spec in specs for claim in _of_document(own.env, spec, plan.diff[0])]


def requests(own: Records, plan: Plan) -> list[Json]:
    """For each row, what was asked."""
    payload = stored.payload_of(own)
    return payload["steps"] if own.op == "changes" else [payload] * len(plan.diff)


def _of_steps(env: Env, plan: Plan, asked: list[Json]) -> Iterator[Claim]:
    for row, (entry, request) in enumerate(zip(plan.diff, asked, strict=True), 1):
        model, changes = entry["model"], entry["changes"]
        if not entry["id"]:
            for name in meaning.profile(env[model]).identity:
                if value := changes.get(name, {}).get("to"):
                    yield Claim(row, Kind.CREATES, (model, name, str(value).casefold()))
            continue
        for name in _set_by_action(plan, entry) if "action" in request else changes:
            sent = request.get("values", {}).get(name)
            adds = isinstance(sent, dict) and "ref" not in sent
            yield Claim(row, Kind.ADDS if adds else Kind.SETS, (model, entry["id"], name))


def _set_by_action(plan: Plan, entry: Entry) -> list[str]:
    """A field that an action may set, and leaves as it is, does not hold it up."""
    moved = [name for name, both in entry["changes"].items() if both["from"] != both["to"]]
    own = (e for e in plan.effects if (e["model"], e["id"]) == (entry["model"], entry["id"]))
    return [*(moved or entry["changes"]), *(name for effect in own for name in effect["copied"])]


def _of_document(env: Env, spec: Document, entry: Entry) -> Iterator[Claim]:
    changes, lines = entry["changes"], spec.lines
    if not entry["id"]:
        party = (spec.model, changes[spec.party.field]["to"])
        goods = [(n["product_id"], n[lines.quantity]) for n in changes[lines.field]["to"]]
        yield Claim(1, Kind.CREATES, (*party, *sorted(one for one in goods if one[0])))
        if reference := changes[spec.reference]["to"]:
            yield Claim(1, Kind.CREATES, (*party, reference.casefold()))
        return
    for name, both in changes.items():
        if name in (*AMOUNTS, lines.field) or both["from"] == both["to"]:
            continue
        if name in env[spec.model]._fields:
            yield Claim(1, Kind.SETS, (spec.model, entry["id"], name))
        elif isinstance(both["from"], list):  # These are the lines that a revision touches.
            yield from (Claim(1, Kind.SETS, (lines.model, n["id"], "")) for n in both["from"])


def changed_rows(proposal: Records, plan: Plan, now: Plan) -> set[int]:
    """The rows that would overwrite a value which their plan does not know."""
    moved = {
        (then["model"], then["id"], name)
        for then, today in zip(plan.diff, now.diff, strict=True)
        for name, both in then["changes"].items()
        if today["changes"][name]["from"] != both["from"]
    }
    found = of(proposal) if moved else ()
    return {claim.row for claim in found if claim.kind is Kind.SETS and claim.what in moved}


def rebased(proposal: Records, plan: Plan, later: Plan) -> Plan:
    """A plan with today's values where it only adds to a field, or leaves one as it is."""
    kinds = {claim.what: claim.kind for claim in of(proposal)}

    def today(entry: Entry, now: Entry) -> Entry:
        changes = dict(entry["changes"])
        # A deal that was won since has a closing date, which its loss would now overwrite.
        is_overtaken = not _filled(plan, entry) <= _filled(later, entry)
        for name in changes.keys() & now["changes"].keys() if entry["id"] else ():
            kind, both = kinds.get((entry["model"], entry["id"], name)), now["changes"][name]
            is_left_alone = kind is None and both["from"] == both["to"] and not is_overtaken
            if kind is Kind.ADDS or is_left_alone:
                changes[name] = both
        return {**entry, "changes": changes}

    return replace(plan, diff=list(map(today, plan.diff, later.diff)))


def _filled(plan: Plan, entry: Entry) -> set[str]:
    """The empty fields of an entry's own record to which Odoo's code gives a value."""
    own = (e for e in plan.effects if (e["model"], e["id"]) == (entry["model"], entry["id"]))
    return {name for e in own for name in e["copied"] if e["changes"][name]["from"] is None}


def conflicts(held: Mapping[int, Iterable[Claim]]) -> dict[int, dict[int, set[int]]]:
    """For each proposal's id, the others that it conflicts with, and in which of its rows."""
    claimants: defaultdict[Hashable, list[tuple[int, Claim]]] = defaultdict(list)
    for proposal_id, claims in held.items():
        for claim in claims:
            claimants[claim.what].append((proposal_id, claim))
    found: dict[int, dict[int, set[int]]] = {}
    for rivals in claimants.values():
        for own_id, own in rivals:
            for other_id, other in rivals:
                if own_id != other_id and not (own.kind is other.kind is Kind.ADDS):
                    found.setdefault(own_id, {}).setdefault(other_id, set()).add(own.row)
    return found


def open_conflicts(proposals: Records) -> dict[int, dict[int, set[int]]]:
    """``conflicts`` of these proposals with all that are open, whoever made them."""
    own = proposals._gateway_sudo().filtered(lambda one: stored.status(one) in stored.OPEN)
    others = _near(own, [("state", "in", stored.OPEN)])
    return conflicts({one.id: of(one) for one in own | others}) if len(own | others) > 1 else {}


def _near(own: Records, domain: list[object]) -> Records:
    """The other proposals that are about the same records, or could create the same."""
    if not own:
        return own
    tags = {tag for one in own for tag in (one.targets or "").split()}
    creating = any(not entry["id"] for one in own for entry in stored.plan_of(one).diff)
    waiting = [*domain, ("expires_at", ">", fields.Datetime.now()), ("id", "not in", own.ids)]
    return own.search_fetch(waiting, ["targets", "op"]).filtered(
        lambda one: (
            not tags.isdisjoint((one.targets or "").split())
            or (creating and one.op in ("create", "changes"))
        )
    )


def withdraw_replaced(proposal: Records) -> None:
    """A key's correction takes the place of its earlier proposal for the same field."""
    own = proposal._gateway_sudo()
    earlier = _near(own, [("key_id", "=", own.key_id.id), ("state", "=", "pending")])
    sets = {claim.what for claim in of(own) if claim.kind is Kind.SETS} if earlier else set()
    for older in earlier.sorted("id"):
        if any(claim.what in sets for claim in of(older)):
            stored.lock(older)
            why = f"Proposal {own.id} sets the same field, and has taken its place."
            told = {"failure": why, "failure_reason": "replaced", "replaced_by_id": own.id}
            stored.move_to(older, "withdrawn", **told)
            stored.record_decision(older, "withdrawn", summary=why, actor=None)
            own.replaces = stored.as_text([*stored.numbers_in(own.replaces), older.id])
