"""The reverse of a committed write.

It is a person's own change, made with their own rights, so it still works once the agent's key
has been revoked. The agent never sees it: its new values are old ones that may be masked.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from odoo.fields import Command

from .. import compat
from ..orm import rows
from ..orm.types import Env, Records
from ..policy import denials, meaning
from . import confirmed, executor, form, guards, snapshots
from .operation import Operation, Person, names_what_exists
from .plan import Effect, Entry, Plan, Stale
from .steps import overwritten_alike
from .trace import Trace


class Undo(Operation[Person]):
    diffs_fields = True

    def __init__(self, entries: Sequence[Entry] = (), effects: Sequence[Effect] = ()) -> None:
        """``effects`` are those of the change, of which its plan notes the ones that linger."""
        self.plan, self.effects = Plan(list(entries)), effects

    def lock(self, call: Person) -> None:
        for records in _records(call.env, self.plan):
            snapshots.lock(records)

    def check(self, call: Person) -> None:
        env = call.env
        if not holds(env, self.plan, "from"):
            raise Stale(self.plan, snapshots.refreshed(env, self.plan))
        self.check_approver(env, self.plan)
        for entry in self.plan.diff:
            if not _is_harmless(env, entry):
                guards.check_open(env[entry["model"]].browse(entry["id"]))

    def run(self, call: Person, trace: Trace) -> list[Records]:
        """Each record gets its own old values, so nothing is copied as the form would."""
        for entry in self.plan.diff:
            record = call.env[entry["model"]].browse(entry["id"])
            values = {name: both["to"] for name, both in entry["changes"].items()}
            is_late = _is_harmless(call.env, entry) and meaning.closed_document(record)
            links = {n: [Command.set(ids)] for n, ids in values.items() if isinstance(ids, list)}
            form.store(record, {**values, **links})
            trace.about(confirmed.OPERATION if is_late else "write", record, values)
            # What a profile expects of an action, such as archiving a lost deal, holds in reverse.
            for action in meaning.actions(record).values():
                if not values.keys().isdisjoint(action.fields):
                    trace.about(action.name, record, values)
        return _records(call.env, self.plan)

    def describe(self, call: Person, written: list[Records]) -> Plan:
        now = snapshots.refreshed(call.env, self.plan)
        lingering = list(_lingering(call.env, self.effects))
        return Plan(list(map(_swapped, now.diff)), details={"stays": lingering})

    def is_intact(self, env: Env, plan: Plan) -> bool:
        return names_what_exists(env, plan.diff)


def reverse(plan: Plan) -> Plan:
    """The plan that takes a committed change back, with the values that it copied elsewhere."""
    return Plan([_swapped(entry) for entry in (*plan.diff, *overwritten_alike(plan))])


def rehearse(person: Person, committed: Plan) -> Plan:
    """The reverse, with the side effects that it would not take back by itself.

    Those that this person could set by hand join the diff. The others are listed as ``stays``.
    """
    entries, stays = reverse(committed).diff, []
    for entry in executor.rehearse(person, Undo(entries, committed.effects)).details["stays"]:
        record = person.env[entry["model"]].browse(entry["id"])
        editable = {n: both for n, both in entry["changes"].items() if _is_editable(record, n)}
        if editable:
            entries.append(_swapped(Entry(model=record._name, id=record.id, changes=editable)))
        if fixed := {n: both for n, both in entry["changes"].items() if n not in editable}:
            stays.append({**entry, "changes": fixed})
    plan = executor.rehearse(person, Undo(entries))
    plan.diff, plan.details["stays"] = entries, stays
    return plan


def _lingering(env: Env, effects: Sequence[Effect]) -> Iterator[Entry]:
    """The side effects of a change whose values the records still have."""
    for effect in effects:
        if effect["id"] and names_what_exists(env, [effect]):
            record = env[effect["model"]].browse(effect["id"])
            now = rows.held(record, effect["changes"], env).get(record.id)
            if left := {n: v for n, v in effect["changes"].items() if now and now[n] == v["to"]}:
                yield Entry(model=effect["model"], id=effect["id"], changes=left)


def _is_editable(record: Records, name: str) -> bool:
    field = record._fields[name]
    if not (record.has_access("write") and compat.may_access_field(record, field, "write")):
        return False
    return name in meaning.harmless(record) or (
        not denials.write_denial(record.env, field, denials.NO_DENIALS, creating=False)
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


def _is_harmless(env: Env, entry: Entry) -> bool:
    return set(entry["changes"]).issubset(meaning.harmless(env[entry["model"]]))
