"""The operation behind the ``erp_propose_*`` tools: steps on any models, all or none."""

import bisect
import copy
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import nullcontext

from ..core.canonical import Json
from ..core.errors import RETRYABLE, Refusal, invalid
from ..core.schema import MAX_ID
from ..declarations.installed import installed
from ..orm.types import Env, Records
from ..policy import meaning, patterns
from ..scope import faults
from ..scope.call import Call
from . import diffs, form, guards, lists, notices, snapshots, weight, writing
from .actions import NamedAction
from .operation import (
    Operation,
    check_created,
    check_may_create,
    check_may_write,
    model_label,
    names_what_exists,
)
from .plan import Effect, Entry, Plan, Step
from .references import Born, named_in
from .sections import Caution, Section, numbered
from .trace import Trace

# What Odoo fills in here is part of what is approved. Other defaults may be a time or a number.
_TERMS = (*patterns.LINE_PRICE_FIELDS, *patterns.DOCUMENT_PARTY_FIELDS)
_NO_STEPS_FAULT = RETRYABLE | {"paused"}


class Steps(Operation[Call]):
    diffs_fields = True

    def __init__(self, op: str, model: str, payload: Json) -> None:
        """``write`` and ``create`` have one step as their payload, and ``changes`` has a list."""
        listed = payload["steps"] if op == "changes" else [{"op": op, "model": model, **payload}]
        self.is_list = op == "changes"
        self.steps = [
            Step(s["op"], s["model"], s["values"], tuple(s.get("ids", ())), s.get("ref"))
            for s in listed
        ]
        self._actions = {
            number: NamedAction(s["model"], s)
            for number, s in enumerate(listed, 1)
            if s["op"] == "action"
        }
        self.can_be_foreseen = all(
            step.op == "create" and not any(named_in(step.values)) for step in self.steps
        )
        self._born = Born()

    def check_size(self, call: Call) -> None:
        weight.check(call, self.steps)

    def title(self, env: Env, plan: Plan) -> str:
        kinds = {(s.op, s.model, len(s.ids), *s.values): s for s in self.steps if s.op != "action"}
        titles = [_title(env, step) for step in kinds.values()]
        titles += [action.title(env, plan) for action in self._actions.values()]
        return "; ".join(dict.fromkeys(titles))

    def lock(self, call: Call) -> None:
        """A record outside the scope is left alone here, and refused by its step."""
        ids: defaultdict[str, set[int]] = defaultdict(set)
        for step in self.steps:
            ids[step.model].update(step.ids)
            for field in meaning.parent_fields(call.env[step.model]) if not step.ids else ():
                if type(parent := step.values.get(field.name)) is int:
                    ids[field.comodel_name].add(parent)
        for model in sorted(ids.keys() & call.policy.grants.keys()):
            records = call.rule_scope(model).among(i for i in ids[model] if 0 < i <= MAX_ID)
            for group in dict.fromkeys((*meaning.documents(records), records)):
                snapshots.lock(group)

    def run(self, call: Call, trace: Trace) -> list[Records]:
        written, self._born = [], Born()
        for number, step in enumerate(self.steps, 1):
            with lists.naming(number) if self.is_list else nullcontext(), faults.explained(call):
                if action := self._actions.get(number):
                    action.lock(call)
                    action.check(call)
                    written += action.run(call, trace)
                else:
                    resolved = self._born.resolved(call.env[step.model], step)
                    written.append(writing.run(call, resolved, trace))
            self._born.add(number, step, written[-1])
        return written

    def describe(self, call: Call, written: list[Records]) -> Plan:
        plan, done = Plan(diff=[]), list(zip(self.steps, written, strict=True))
        created: defaultdict[str, list[int]] = defaultdict(list)
        for step, records in done:
            created[step.model] += records.ids if step.op == "create" else []
        held = {m: writing.editable_values(call.env[m].browse(i)) for m, i in created.items() if i}
        for number, (step, records) in enumerate(done, 1):
            if action := self._actions.get(number):
                plan.diff += action.describe(call, [records]).diff
                continue
            # sudo: these values go into the plan, and from there only to those who may read them.
            stored = snapshots.take(records.sudo(), step.values)
            plan.diff += [
                Entry(
                    model=step.model,
                    id=record_id if step.ids else None,
                    changes=snapshots.changes({}, stored[record_id]),
                )
                for record_id in step.ids or stored
            ]
            if step.op == "create":
                describe_new(plan, records, step, self._born, held[step.model][records.id])
        self._born.stabilise(call.env, plan.diff)
        return plan

    def with_effects(self, plan: Plan, trace: Trace) -> Plan:
        self._born.stabilise(trace.env, trace.complete(plan).effects)
        return plan

    def foresee(self, call: Call) -> Plan:
        plan = Plan(diff=[])
        for step in self.steps:
            given = writing.new_values(call, call.rule_scope(step.model), step)
            foresee_new(plan, call, step, given)
        return plan

    def locate(self, refusal: Refusal, is_refused: Callable[[Operation[Call]], bool]) -> None:
        """The verdict is on the whole, so find the shortest run of steps that earns it."""
        if self.is_list and "step" not in refusal.details and refusal.code not in _NO_STEPS_FAULT:
            counts = range(1, len(self.steps))
            first = bisect.bisect_left(counts, True, key=lambda n: is_refused(self._first(n)))
            with lists.naming(first + 1):
                raise refusal

    def _first(self, count: int) -> "Steps":
        shorter = copy.copy(self)
        shorter.steps = self.steps[:count]
        return shorter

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

    def show(self, call: Call, plan: Plan) -> Json:
        return self.joined(plan, (self.show_step(call, plan, n) for n in range(len(self.steps))))

    def show_step(self, call: Call, plan: Plan, place: int) -> Json:
        """One step's part of each list in the reply. Only a list's steps have one entry each."""
        step = self.steps[place]
        if action := self._actions.get(place + 1):
            named = {"step": place + 1, "model": step.model, "action": action.name}
            shown = action.show(call, Plan([plan.diff[place]]))
            return {"diff": [{**named, **entry} for entry in shown["diff"]], "warnings": []}
        scope, entries = (
            call.rule_scope(step.model),
            [plan.diff[place]] if self.is_list else plan.diff,
        )
        visible = {None, *scope.among(step.ids).ids}
        entries = [entry for entry in entries if entry["id"] in visible]
        own = {(step.model, entry["id"]) for entry in entries}
        filled = [e for e in plan.effects if (e["model"], e["id"]) in own]
        if not step.ids:
            earlier = sum(not one.ids and one.model == step.model for one in self.steps[:place])
            filled = [filled[earlier]]
        where = {"step": place + 1, "model": step.model} if self.is_list else {}
        return {
            "diff": [{**where, **e} for e in diffs.masked(scope, step.values, entries)],
            "filled_in": notices.filled_in(scope, filled),
            "warnings": list(notices.losses(scope, step, entries)),
        }

    def joined(self, plan: Plan, parts: Iterable[Json]) -> Json:
        shown: Json = {"diff": [], "filled_in": [], "warnings": []}
        for part in parts:
            for key, items in part.items():
                shown[key] += items
        shown["warnings"] += notices.removed_activities(plan)
        return {key: value for key, value in shown.items() if value or key == "diff"}

    def sections(self, env: Env, plan: Plan) -> list[Section]:
        found = super().sections(env, plan)
        return numbered(found) if self.is_list else found

    def caution(self, env: Env, warning: Json) -> Caution | None:
        if warning["code"] == "text_lost":
            return Caution(env._("The agent replaces a text that it could not read in full."))
        return None

    def is_intact(self, env: Env, plan: Plan) -> bool:
        return names_what_exists(env, [*plan.diff, *overwritten_alike(plan)]) and all(
            action.is_intact(env, plan) for action in self._actions.values()
        )

    def check_approver(self, env: Env, plan: Plan) -> None:
        new = [entry for entry in plan.diff if not entry["id"]]
        for model in {entry["model"] for entry in new}:
            own = [entry["changes"] for entry in new if entry["model"] == model]
            check_may_create(env[model], {name for changes in own for name in changes})
            for field in meaning.parent_fields(env[model]):
                ids = {changes.get(field.name, {}).get("to") for changes in own}
                env[field.comodel_name].browse(filter(None, ids)).exists().check_access("write")
        check_may_write(env, [entry for entry in plan.diff if entry["id"]])
        check_may_write(env, overwritten_alike(plan))

    def check_result(self, env: Env, written: list[Records]) -> None:
        for step, records in zip(self.steps, written, strict=True):
            if step.op == "create":
                check_created(env, records)


def _title(env: Env, step: Step) -> str:
    if step.op == "create":
        return f"{model_label(env, step.model)} (+1)"
    labels = [env[step.model]._fields[name]._description_string(env) for name in step.values]
    count = f" ({len(step.ids)})" if len(step.ids) > 1 else ""
    return f"{model_label(env, step.model)}{count}: {', '.join(labels)}"


def describe_new(plan: Plan, record: Records, step: Step, born: Born, held: Json) -> None:
    """``held`` has the record's editable values. Odoo has filled in those that the step lacks."""
    by_odoo = {name: value for name, value in held.items() if value and name not in step.values}
    filled = snapshots.changes({}, born.stable(record, by_odoo))
    # The first new record's terms have bare names, as in every plan of one step.
    prefix = f"{len(plan.markers)}." if plan.markers else ""
    plan.terms |= {prefix + n: both for n, both in filled.items() if patterns.matches(n, _TERMS)}
    plan.effects.append(Effect(model=step.model, id=None, changes=filled, copied=[]))
    plan.markers.append(guards.markers(record))


def foresee_new(plan: Plan, call: Call, step: Step, given: Json) -> None:
    """The same for a record that is made in memory alone."""
    record = call.env[step.model].new(form.new_values(call, step.model, given, step.values))
    changes = snapshots.changes({}, snapshots.of_unsaved(record, step.values))
    plan.diff.append(Entry(model=step.model, id=None, changes=changes))
    plan.effects.append(Effect(model=step.model, id=None, changes={}, copied=[]))


def overwritten_alike(plan: Plan) -> list[Entry]:
    """What Odoo copies to further records of the models written, as an address to contacts."""
    models = {entry["model"] for entry in plan.diff if entry["id"]}
    return [
        Entry(model=e["model"], id=e["id"], changes={n: e["changes"][n] for n in e["copied"]})
        for e in plan.effects
        if e["copied"] and e["model"] in models
    ]
