"""The reverse of a committed write.

It is a person's own change, made with their own rights, so it still works once the agent's key
has been revoked. The agent never sees it: its new values are old ones that may be masked.
"""

from collections import defaultdict

from odoo.fields import Command

from ..core.canonical import Json
from ..core.errors import Refusal
from ..orm.types import Env, Records
from . import guards, snapshots
from .operation import moved_to_level_2
from .plan import Entry, Plan
from .sections import Section, sections
from .steps import check_may_write, overwritten_alike


class Undo:
    """The part of an operation that concerns people."""

    def sections(self, env: Env, plan: Plan) -> list[Section]:
        return sections(env, plan.diff)

    def check_approver(self, env: Env, plan: Plan) -> None:
        check_may_write(env, plan.diff)


def reverse(plan: Plan) -> Plan:
    """The plan that takes a committed change back, with the values that it copied elsewhere."""
    entries = (*plan.diff, *overwritten_alike(plan))
    return Plan([Entry(model=e["model"], id=e["id"], changes=_swapped(e)) for e in entries])


def _swapped(entry: Entry) -> Json:
    return {name: {"from": v["to"], "to": v["from"]} for name, v in entry["changes"].items()}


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


def revert(env: Env, plan: Plan) -> list[Records]:
    groups = _records(env, plan)
    for records in groups:
        snapshots.lock(records)
    if not holds(env, plan, "from"):
        raise Refusal("stale", "The records have changed since, so nothing was undone.")
    for records in groups:
        guards.check_open(records)
    markers = list(map(guards.markers, groups))
    for entry in plan.diff:
        _restore(env, entry)
    env.flush_all()
    if list(map(guards.markers, groups)) != markers:
        raise moved_to_level_2()
    if not holds(env, plan, "to"):
        message = "Odoo would not store the old values, so nothing was undone."
        raise Refusal("business_rule", message)
    return groups


def _restore(env: Env, entry: Entry) -> None:
    values = {name: both["to"] for name, both in entry["changes"].items()}
    env[entry["model"]].browse(entry["id"]).write(
        {name: [Command.set(v)] if isinstance(v, list) else v for name, v in values.items()}
    )
