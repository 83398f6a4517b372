"""A new record."""

from odoo import models
from odoo.models import MAGIC_COLUMNS

from ..core.canonical import Json
from ..core.errors import Refusal
from ..orm.types import Records
from ..policy import denials, patterns
from ..scope.call import Call
from ..scope.scope import Scope
from . import guards, payloads, snapshots, watch
from .operation import Change, moved_to_level_2

# What Odoo fills in here is part of what is approved. Other defaults may be a time or a number.
_TERMS = (*patterns.LINE_PRICE_FIELDS, *patterns.DOCUMENT_PARTY_FIELDS)


class Create(models.AbstractModel):
    _name = "agent.operation.create"
    _inherit = ["agent.operation"]
    _description = "Agent Operation: Create a Record"

    def _title(self, change: Change) -> str:
        return f"{self._model_label(change)} (+1)"

    def _plan(self, call: Call, change: Change) -> Json:
        scope, names = call.rule_scope(change.model), list(change.payload["values"])
        call.touched(change.model, [])
        with watch.dry_run(call) as trace:
            record = self._create_checked(scope, change.payload["values"])
            new = snapshots.take(record, names)[record.id]
            filled = self._filled_by_odoo(record, names)
            markers = list(guards.markers(record)[0].values())
            after = snapshots.take_touched(call.env, trace)
        effects = snapshots.side_effects(trace, snapshots.take_touched(call.env, trace), after, {})
        guards.check_trace(scope, record, trace, effects)
        trace.created[change.model].discard(record.id)
        return {
            "diff": [{"id": None, "changes": snapshots.changes({}, new)}],
            "effects": [
                {"model": change.model, "id": None, "changes": filled, "copied": []},
                *effects,
            ],
            "markers": markers,
            "terms": {
                name: both for name, both in filled.items() if patterns.matches(name, _TERMS)
            },
            **self._traced(trace),
        }

    def _create_checked(self, scope: Scope, sent: Json) -> Records:
        model = scope.model
        values = payloads.orm_values(scope, sent, "create", model)
        scope.check("create")
        if denials.is_document(model):
            values["state"] = "draft"  # A user-defined default could say otherwise.
        for field in denials.parent_fields(model):
            guards.check_open(model.env[field.comodel_name].browse(values.get(field.name)))
        record = model.create(values)
        scope.call.flush()
        scope.check("create", record)
        guards.check_records(scope, record, sent)
        if not scope.search([("id", "=", record.id)]):
            raise Refusal("policy_denied", "The new record would lie outside this agent's scope.")
        return record

    def _filled_by_odoo(self, record: Records, asked: list[str]) -> Json:
        """Defaults and computed values that a person could edit, for the approver to see."""
        names = [
            name
            for name, field in record._fields.items()
            if field.store
            and not field.readonly
            and field.type != "one2many"
            and name not in (*asked, *MAGIC_COLUMNS)
            and not denials.read_denial(record.env, field, denials.NO_DENIALS)
        ]
        # sudo: these values go only to an approver who may read them, never to the agent.
        values = snapshots.take(record.sudo(), names)[record.id]
        return snapshots.changes({}, {name: value for name, value in values.items() if value})

    def _parents(self, model: Records, change: Change) -> list[Records]:
        changes = change.plan["diff"][0]["changes"]
        fields = [field for field in denials.parent_fields(model) if field.name in changes]
        return [model.env[f.comodel_name].browse(changes[f.name]["to"]) for f in fields]

    def _lock(self, call: Call, change: Change) -> None:
        for parent in self._parents(call.env[change.model], change):
            snapshots.lock(parent)

    def _perform(self, call: Call, change: Change) -> Records:
        record = self._create_checked(call.rule_scope(change.model), change.payload["values"])
        self._check_stored(record, change.plan["diff"])
        if list(guards.markers(record)[0].values()) != change.plan["markers"]:
            raise moved_to_level_2()
        return record

    def _show(self, call: Call, change: Change) -> Json:
        return {
            "diff": self._masked_diff(call.rule_scope(change.model), change, change.plan["diff"])
        }

    def _check_approver(self, change: Change) -> None:
        model = self.env[change.model]
        model.check_access("read")
        model.check_access("create")
        self._check_fields(model, change.payload["values"])
        for parent in self._parents(model, change):
            parent.exists().check_access("write")

    def _check_result(self, records: Records) -> None:
        """Record rules can be checked only on a record that exists."""
        if not records.with_env(self.env).has_access("create"):
            message = "The approver may not create this record, so nothing was written."
            raise Refusal("approval_invalid", message)
