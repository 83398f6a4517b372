"""New values for existing records."""

from odoo import models

from ..core.canonical import Json
from ..core.errors import invalid
from ..orm.types import Records
from ..scope.call import Call
from ..scope.scope import Scope
from . import guards, payloads, snapshots, watch
from .operation import Change, moved_to_level_2


class Write(models.AbstractModel):
    _name = "agent.operation.write"
    _inherit = ["agent.operation"]
    _description = "Agent Operation: Change Records"

    def _title(self, change: Change) -> str:
        model = self.env[change.model]
        labels = [
            model._fields[name]._description_string(self.env) for name in change.payload["values"]
        ]
        count = len(change.payload["ids"])
        suffix = f" ({count})" if count > 1 else ""
        return f"{self._model_label(change)}{suffix}: {', '.join(labels)}"

    def _plan(self, call: Call, change: Change) -> Json:
        scope, names = call.rule_scope(change.model), list(change.payload["values"])
        records = scope.get(change.payload["ids"])
        call.touched(change.model, records.ids)
        with watch.dry_run(call) as trace:
            self._write_checked(scope, records, change.payload["values"])
            new = snapshots.take(records, names)
            after = snapshots.take_touched(call.env, trace)
        old = snapshots.take(records, names)
        before = snapshots.take_touched(call.env, trace)
        effects = snapshots.side_effects(trace, before, after, {change.model: (old, names)})
        guards.check_trace(scope, records, trace, effects)
        # With a hidden field among them, this answer would confirm a guess at its value.
        if old == new and all(map(scope.shows_whole, names)) and not change.plan:
            raise invalid(
                "These records already have these values, so there is nothing to propose."
            )
        diff = [{"id": i, "changes": snapshots.changes(old[i], new[i])} for i in records.ids]
        return {"diff": diff, "effects": effects, **self._traced(trace)}

    def _write_checked(self, scope: Scope, records: Records, sent: Json) -> None:
        values = payloads.orm_values(scope, sent, "write", records)
        scope.check("write", records)
        guards.check_records(scope, records, sent)
        markers = guards.markers(records)
        records.write(values)
        scope.call.flush()
        if guards.markers(records) != markers:
            raise moved_to_level_2()
        # The new values may have linked the records to others.
        guards.check_records(scope, records, sent)

    def _lock(self, call: Call, change: Change) -> None:
        records = call.rule_scope(change.model).get(change.payload["ids"])
        for group in (*guards.documents(records), records):
            snapshots.lock(group)

    def _perform(self, call: Call, change: Change) -> Records:
        scope = call.rule_scope(change.model)
        records = scope.get(change.payload["ids"])
        self._write_checked(scope, records, change.payload["values"])
        self._check_stored(records, change.plan["diff"])
        return records

    def _show(self, call: Call, change: Change) -> Json:
        scope = call.rule_scope(change.model)
        visible = set(scope.search([("id", "in", change.payload["ids"])]).ids)
        diff = [entry for entry in change.plan["diff"] if entry["id"] in visible]
        return {"diff": self._masked_diff(scope, change, diff)}

    def _check_approver(self, change: Change) -> None:
        self._check_entries([{"model": change.model, **entry} for entry in change.plan["diff"]])
        self._check_entries(
            [effect for effect in change.plan["effects"] if effect["copied"]], change.model
        )

    def _check_entries(self, entries: list[Json], only: str | None = None) -> None:
        for name in {entry["model"] for entry in entries if only in (None, entry["model"])}:
            own = [entry for entry in entries if entry["model"] == name]
            records = self.env[name].browse(entry["id"] for entry in own).exists()
            records.check_access("read")
            records.check_access("write")
            self._check_fields(records, {n for e in own for n in e.get("copied") or e["changes"]})
