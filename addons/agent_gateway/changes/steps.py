"""The operation behind the ``erp_propose_*`` tools: steps on any models, all or none."""

import itertools
from collections.abc import Iterator, Sequence

from ..core.canonical import Json
from ..core.errors import Refusal, invalid
from ..declarations.installed import installed
from ..orm.types import Env, Records
from ..policy import meaning, patterns
from ..scope.call import Call
from . import diffs, guards, notices, snapshots, watch, writing
from .operation import Operation, check_fields, model_label, moved_to_level_2, names_what_exists
from .plan import Effect, Entry, Plan, Step
from .trace import Trace

# What Odoo fills in here is part of what is approved. Other defaults may be a time or a number.
_TERMS = (*patterns.LINE_PRICE_FIELDS, *patterns.DOCUMENT_PARTY_FIELDS)


class Steps(Operation):
    def __init__(self, op: str, model: str, payload: Json) -> None:
        """``write`` and ``create`` have one step as their payload, and ``changes`` has a list."""
        listed = payload["steps"] if op == "changes" else [{"op": op, "model": model, **payload}]
        self.steps = [
            Step(s["op"], s["model"], s["values"], tuple(s.get("ids", ()))) for s in listed
        ]

    def _entries(self, plan: Plan) -> Iterator[tuple[Step, list[Entry]]]:
        """Each step with its part of the diff."""
        entries = iter(plan.diff)
        return ((step, list(itertools.islice(entries, len(step.ids) or 1))) for step in self.steps)

    def title(self, env: Env, plan: Plan) -> str:
        return "; ".join(dict.fromkeys(_title(env, step) for step in self.steps))

    def rehearse(self, call: Call) -> Plan:
        plan, new = Plan(diff=[]), []
        with watch.dry_run(call) as trace:
            written = self._run(call, trace)
            for step, records in zip(self.steps, written, strict=True):
                new.append(snapshots.take(records, step.values))
                if step.op == "create":
                    _describe_new(plan, records, step)
        for step, after in zip(self.steps, new, strict=True):
            before = snapshots.take(call.env[step.model].browse(step.ids), step.values)
            plan.diff += [
                Entry(
                    model=step.model,
                    id=record_id if step.ids else None,
                    changes=snapshots.changes(before.get(record_id, {}), after[record_id]),
                )
                for record_id in step.ids or after
            ]
        return trace.complete(plan)

    def _run(self, call: Call, trace: Trace) -> list[Records]:
        return [writing.run(call, step, trace) for step in self.steps]

    def check_request(self, call: Call, plan: Plan) -> None:
        same = all(v["from"] == v["to"] for entry in plan.diff for v in entry["changes"].values())
        # With a hidden field among them, this answer would confirm a guess at its value.
        if same and all(
            step.op == "write" and all(map(call.rule_scope(step.model).shows_whole, step.values))
            for step in self.steps
        ):
            raise invalid(
                "These records already have these values, so there is nothing to propose."
            )

    def needs_person(self, call: Call, plan: Plan) -> bool:
        """Even where approval is off, or these tools would be a way round a document's limits."""
        return super().needs_person(call, plan) or any(
            step.model == spec.lines.model
            or (step.model == spec.model and set(spec.pricing).intersection(step.values))
            for step in self.steps
            for spec in installed(call.env).documents.values()
        )

    def lock(self, call: Call, plan: Plan) -> None:
        for step, entries in self._entries(plan):
            if step.op == "write":
                records = call.rule_scope(step.model).get(step.ids)
                groups = [*meaning.documents(records), records]
            else:
                groups = _parents(call.env, entries[0])
            for group in groups:
                snapshots.lock(group)

    def perform(self, call: Call, plan: Plan, trace: Trace) -> list[Records]:
        written = self._run(call, trace)
        born: list[Json] = []
        for (step, entries), records in zip(self._entries(plan), written, strict=True):
            diffs.check_stored(records, entries)
            if step.op == "create":
                born += guards.markers(records)[0].values()
        for now, approved in zip(born, plan.markers, strict=True):
            if any(now[name] != approved.get(name, now[name]) for name in now):
                raise moved_to_level_2()
        return written

    def show(self, call: Call, plan: Plan) -> Json:
        shown: Json = {"diff": [], "filled_in": [], "warnings": []}
        new = (effect for effect in plan.effects if effect["id"] is None)
        for step, entries in self._entries(plan):
            scope = call.rule_scope(step.model)
            visible = {None, *scope.among(step.ids).ids}
            entries = [entry for entry in entries if entry["id"] in visible]
            own = {(step.model, entry["id"]) for entry in entries}
            filled = [e for e in plan.effects if (e["model"], e["id"]) in own]
            shown["diff"] += diffs.masked(scope, step.values, entries)
            shown["filled_in"] += notices.filled_in(scope, filled if step.ids else [next(new)])
            shown["warnings"] += notices.losses(scope, step, entries)
        return {key: value for key, value in shown.items() if value or key == "diff"}

    def is_intact(self, env: Env, plan: Plan) -> bool:
        return names_what_exists(env, plan.diff) and names_what_exists(env, overwritten_alike(plan))

    def check_approver(self, env: Env, plan: Plan) -> None:
        for step, entries in self._entries(plan):
            if step.op == "write":
                check_may_write(env, entries)
                continue
            model = env[step.model]
            model.check_access("read")
            model.check_access("create")
            check_fields(model, step.values)
            for parent in _parents(env, entries[0]):
                parent.exists().check_access("write")
        check_may_write(env, overwritten_alike(plan))

    def check_result(self, env: Env, written: list[Records]) -> None:
        """Record rules can be checked only on a record that exists."""
        for step, records in zip(self.steps, written, strict=True):
            if step.op == "create" and not records.with_env(env).has_access("create"):
                message = "The approver may not create this record, so nothing was written."
                raise Refusal("approval_invalid", message)


def _title(env: Env, step: Step) -> str:
    if step.op == "create":
        return f"{model_label(env, step.model)} (+1)"
    labels = [env[step.model]._fields[name]._description_string(env) for name in step.values]
    count = f" ({len(step.ids)})" if len(step.ids) > 1 else ""
    return f"{model_label(env, step.model)}{count}: {', '.join(labels)}"


def _describe_new(plan: Plan, record: Records, step: Step) -> None:
    filled = writing.filled_by_odoo(record, step)
    # The first new record's terms have bare names, as in every plan of one step.
    prefix = f"{len(plan.markers)}." if plan.markers else ""
    plan.terms |= {prefix + n: both for n, both in filled.items() if patterns.matches(n, _TERMS)}
    plan.effects.append(Effect(model=step.model, id=None, changes=filled, copied=[]))
    plan.markers += guards.markers(record)[0].values()


def _parents(env: Env, new: Entry) -> list[Records]:
    fields = [f for f in meaning.parent_fields(env[new["model"]]) if f.name in new["changes"]]
    return [env[field.comodel_name].browse(new["changes"][field.name]["to"]) for field in fields]


def overwritten_alike(plan: Plan) -> list[Entry]:
    """What Odoo copies to further records of the models written, as an address to contacts."""
    models = {entry["model"] for entry in plan.diff if entry["id"]}
    return [
        Entry(model=e["model"], id=e["id"], changes={n: e["changes"][n] for n in e["copied"]})
        for e in plan.effects
        if e["copied"] and e["model"] in models
    ]


def check_may_write(env: Env, entries: Sequence[Entry]) -> None:
    for model in {entry["model"] for entry in entries}:
        own = [entry for entry in entries if entry["model"] == model]
        records = env[model].browse(entry["id"] for entry in own).exists()
        records.check_access("read")
        records.check_access("write")
        check_fields(records, {name for entry in own for name in entry["changes"]})
