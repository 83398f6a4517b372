"""The operation behind the ``erp_propose_*`` tools: steps on any models, all or none."""

import bisect
import itertools
from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from ..core.canonical import Json
from ..core.errors import RETRYABLE, Refusal, invalid
from ..declarations.installed import installed
from ..orm.types import Env, Records
from ..policy import meaning, patterns
from ..scope import faults
from ..scope.call import Call
from . import diffs, guards, lists, notices, snapshots, watch, weight, writing
from .operation import Operation, check_fields, model_label, moved_to_level_2, names_what_exists
from .plan import Effect, Entry, Plan, Step
from .references import Born
from .sections import Caution, Section, numbered
from .trace import Trace

# What Odoo fills in here is part of what is approved. Other defaults may be a time or a number.
_TERMS = (*patterns.LINE_PRICE_FIELDS, *patterns.DOCUMENT_PARTY_FIELDS)


class Steps(Operation):
    diffs_fields = True

    def __init__(self, op: str, model: str, payload: Json) -> None:
        """``write`` and ``create`` have one step as their payload, and ``changes`` has a list."""
        listed = payload["steps"] if op == "changes" else [{"op": op, "model": model, **payload}]
        self.is_list = op == "changes"
        self.steps = [
            Step(s["op"], s["model"], s["values"], tuple(s.get("ids", ())), s.get("ref"))
            for s in listed
        ]

    def _entries(self, plan: Plan) -> Iterator[tuple[Step, list[Entry]]]:
        """Each step with its part of the diff."""
        entries = iter(plan.diff)
        return ((step, list(itertools.islice(entries, len(step.ids) or 1))) for step in self.steps)

    def check_size(self, call: Call) -> None:
        weight.check(call, self.steps)

    def title(self, env: Env, plan: Plan) -> str:
        return "; ".join(dict.fromkeys(_title(env, step) for step in self.steps))

    def rehearse(self, call: Call) -> Plan:
        try:
            return self._rehearse(call)
        except Refusal as refusal:
            if not self.is_list or "step" in refusal.details or refusal.code in RETRYABLE:
                raise
            # The verdict is on the whole, so find the shortest run of steps that earns it.
            counts = range(1, len(self.steps))
            first = bisect.bisect_left(counts, True, key=lambda n: self._is_refused(call, n))
            with lists.naming(first + 1):
                raise

    def _is_refused(self, call: Call, count: int) -> bool:
        try:
            with watch.dry_run(call) as trace:
                self._run(call, trace, Born(), count)
        except Refusal:
            return True
        return False

    def _rehearse(self, call: Call) -> Plan:
        plan, new, born = Plan(diff=[]), [], Born()
        with watch.dry_run(call) as trace:
            written = self._run(call, trace, born)
            for step, records in zip(self.steps, written, strict=True):
                new.append(snapshots.take(records, step.values))
                if step.op == "create":
                    _describe_new(plan, records, step, born)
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
        born.stabilise(call.env, [*trace.complete(plan).effects, *plan.diff])
        return plan

    def _run(self, call: Call, trace: Trace, born: Born, count: int | None = None) -> list[Records]:
        written = []
        for number, step in enumerate(self.steps[:count], 1):
            with lists.naming(number) if self.is_list else nullcontext(), faults.explained(call):
                written.append(writing.run(call, born.resolved(call.env[step.model], step), trace))
            born.add(number, step, written[-1])
        return written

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
        written = self._run(call, trace, born := Born())
        markers: list[Json] = []
        for (step, entries), records in zip(self._entries(plan), written, strict=True):
            diffs.check_stored(records, entries, born)
            if step.op == "create":
                markers += guards.markers(records)[0].values()
        for now, approved in zip(markers, plan.markers, strict=True):
            if any(now[name] != approved.get(name, now[name]) for name in now):
                raise moved_to_level_2()
        return written

    def show(self, call: Call, plan: Plan) -> Json:
        shown: Json = {"diff": [], "filled_in": [], "warnings": []}
        new = (effect for effect in plan.effects if effect["id"] is None)
        for number, (step, entries) in enumerate(self._entries(plan), 1):
            scope = call.rule_scope(step.model)
            visible = {None, *scope.among(step.ids).ids}
            entries = [entry for entry in entries if entry["id"] in visible]
            own = {(step.model, entry["id"]) for entry in entries}
            filled = [e for e in plan.effects if (e["model"], e["id"]) in own]
            place = {"step": number, "model": step.model} if self.is_list else {}
            shown["diff"] += [{**place, **e} for e in diffs.masked(scope, step.values, entries)]
            shown["filled_in"] += notices.filled_in(scope, filled if step.ids else [next(new)])
            shown["warnings"] += notices.losses(scope, step, entries)
        return {key: value for key, value in shown.items() if value or key == "diff"}

    def sections(self, env: Env, plan: Plan) -> list[Section]:
        found = super().sections(env, plan)
        return numbered(found) if self.is_list else found

    def caution(self, env: Env, warning: Json) -> Caution | None:
        if warning["code"] == "text_lost":
            return Caution(env._("The agent replaces a text that it could not read in full."))
        return None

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


def _describe_new(plan: Plan, record: Records, step: Step, born: Born) -> None:
    filled = snapshots.changes({}, born.stable(record, writing.filled_by_odoo(record, step)))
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
