"""The reverse of a committed write.

It is a person's own change, made with their own rights, so it still works once the agent's key
has been revoked. The agent never sees it: its new values are old ones that may be masked.
"""

from collections import defaultdict
from collections.abc import Iterator

from odoo.fields import Command

from .. import compat
from ..core.errors import Refusal
from ..orm import rows
from ..orm.types import Env, Records
from ..policy import denials, meaning
from . import confirmed, guards, snapshots, watch
from .operation import moved_to_level_2, names_what_exists
from .plan import Entry, Plan, Stale
from .sections import Section, sections
from .steps import check_may_write, overwritten_alike
from .trace import Trace


class Undo:
    """The part of an operation that concerns people."""

    diffs_fields = True

    def sections(self, env: Env, plan: Plan) -> list[Section]:
        return sections(env, plan.diff)

    def check_approver(self, env: Env, plan: Plan) -> None:
        check_may_write(env, plan.diff)

    def is_intact(self, env: Env, plan: Plan) -> bool:
        return names_what_exists(env, plan.diff)


def reverse(plan: Plan) -> Plan:
    """The plan that takes a committed change back, with the values that it copied elsewhere."""
    return Plan([_swapped(entry) for entry in (*plan.diff, *overwritten_alike(plan))])


def rehearse(env: Env, committed: Plan) -> Plan:
    """The reverse, with the side effects that it would not take back by itself.

    Those that this person could set by hand join the diff. The others are listed as ``stays``.
    """
    plan, stays = reverse(committed), []
    with watch.rehearsal(env) as trace:
        _restore(env, plan, trace)
        lingering = list(_lingering(env, committed))
    for entry in lingering:
        record = env[entry["model"]].browse(entry["id"])
        editable = {n: both for n, both in entry["changes"].items() if _is_editable(record, n)}
        if editable:
            plan.diff.append(_swapped({**entry, "changes": editable}))
        if fixed := {n: both for n, both in entry["changes"].items() if n not in editable}:
            stays.append({**entry, "changes": fixed})
    with watch.rehearsal(env) as trace:
        _restore(env, plan, trace)
        watch.judge(trace, None)
    plan.details["stays"] = stays
    return trace.complete(plan)


def _lingering(env: Env, committed: Plan) -> Iterator[Entry]:
    """The side effects of a change whose values the records still have."""
    for effect in committed.effects:
        if effect["id"] and names_what_exists(env, [effect]):
            record = env[effect["model"]].browse(effect["id"])
            now = rows.held(record, effect["changes"], env).get(record.id)
            if left := {n: v for n, v in effect["changes"].items() if now and now[n] == v["to"]}:
                yield Entry(model=effect["model"], id=effect["id"], changes=left)


def _is_editable(record: Records, name: str) -> bool:
    field = record._fields[name]
    return (
        record.has_access("write")
        and compat.may_access_field(record, field, "write")
        and not denials.write_denial(record.env, field, denials.NO_DENIALS, creating=False)
        and not meaning.closed_document(record)
    )


def _swapped(entry: Entry) -> Entry:
    changes = {name: {"from": v["to"], "to": v["from"]} for name, v in entry["changes"].items()}
    return Entry(model=entry["model"], id=entry["id"], changes=changes)


def _records(env: Env, plan: Plan) -> list[Records]:
    ids: defaultdict[str, dict[int | None, None]] = defaultdict(dict)
    for entry in plan.diff:
        ids[entry["model"]][entry["id"]] = None
    return [env[model].browse(own) for model, own in ids.items()]


def holds(env: Env, plan: Plan, side: str) -> bool:
    """Whether the records have the plan's ``from`` or ``to`` values."""
    for records in _records(env, plan):
        own = [entry for entry in plan.diff if entry["model"] == records._name]
        stored = snapshots.take(records.exists(), {name for e in own for name in e["changes"]})
        for entry in own:
            found = stored.get(entry["id"] or 0)
            if found is None or any(found[n] != v[side] for n, v in entry["changes"].items()):
                return False
    return True


def revert(env: Env, plan: Plan) -> tuple[list[Records], Trace]:
    groups = _records(env, plan)
    for records in groups:
        snapshots.lock(records)
    if not holds(env, plan, "from"):
        raise Stale(plan, snapshots.refreshed(env, plan))
    for entry in plan.diff:
        if not _is_harmless(env, entry):
            guards.check_open(env[entry["model"]].browse(entry["id"]))
    markers = list(map(guards.markers, groups))
    with watch.real_run(env, None, plan) as trace:
        _restore(env, plan, trace)
    if list(map(guards.markers, groups)) != markers:
        raise moved_to_level_2()
    if not holds(env, plan, "to"):
        message = "Odoo would not store the old values, so nothing was undone."
        raise Refusal("business_rule", message).because("automation")
    return groups, trace


def _is_harmless(env: Env, entry: Entry) -> bool:
    return set(entry["changes"]).issubset(meaning.harmless(env[entry["model"]]))


def _restore(env: Env, plan: Plan, trace: Trace) -> None:
    for entry in plan.diff:
        record = env[entry["model"]].browse(entry["id"])
        values = {name: both["to"] for name, both in entry["changes"].items()}
        if _is_harmless(env, entry) and meaning.closed_document(record):
            confirmed.store(record, values)
            trace.about(confirmed.OPERATION, record, values)
            continue
        record.write({n: [Command.set(v)] if isinstance(v, list) else v for n, v in values.items()})
        trace.about("write", record, values)
    env.flush_all()
