"""The reverse of a committed write.

It is a person's own change, made with their own rights, so it still works once the agent's key
has been revoked. The agent never sees it: its new values are old ones that may be masked.
"""

from odoo import Command, models

from ..core.canonical import Json
from ..core.errors import Refusal
from ..orm.types import Records
from . import guards, snapshots
from .operation import Change, moved_to_level_2


class Undo(models.AbstractModel):
    _name = "agent.operation.undo"
    _inherit = ["agent.operation.write"]
    _description = "Agent Operation: Undo a Change"

    def _reversed(self, change: Change) -> Json:
        """The plan that takes a committed change back, with the values that it copied elsewhere."""

        def swap(changes: Json) -> Json:
            return {name: {"from": v["to"], "to": v["from"]} for name, v in changes.items()}

        copies = [e for e in change.plan["effects"] if e["copied"] and e["model"] == change.model]
        diff = [{"id": e["id"], "changes": swap(e["changes"])} for e in change.plan["diff"]]
        diff += [
            {"id": e["id"], "changes": swap({name: e["changes"][name] for name in e["copied"]})}
            for e in copies
        ]
        return {"diff": diff, "effects": []}

    def _is_current(self, change: Change, side: str = "from") -> bool:
        records = self._records(change)
        names = {name for entry in change.plan["diff"] for name in entry["changes"]}
        stored = snapshots.take(records.exists(), names)
        return all(
            entry["id"] in stored and stored[entry["id"]][name] == values[side]
            for entry in change.plan["diff"]
            for name, values in entry["changes"].items()
        )

    def _records(self, change: Change) -> Records:
        return self.env[change.model].browse(dict.fromkeys(e["id"] for e in change.plan["diff"]))

    def _revert(self, change: Change) -> Records:
        records = self._records(change)
        snapshots.lock(records)
        if not self._is_current(change):
            raise Refusal("stale", "The records have changed since, so nothing was undone.")
        guards.check_open(records)
        markers = guards.markers(records)
        for entry in change.plan["diff"]:
            records.browse(entry["id"]).write(
                {
                    name: [Command.set(values["to"])]
                    if isinstance(values["to"], list)
                    else values["to"]
                    for name, values in entry["changes"].items()
                }
            )
        self.env.flush_all()
        if guards.markers(records) != markers:
            raise moved_to_level_2()
        if not self._is_current(change, "to"):
            raise Refusal(
                "business_rule", "Odoo would not store the old values, so nothing was undone."
            )
        return records
