"""The operation that makes a draft, or adds a line to one."""

from collections.abc import Sequence
from dataclasses import replace

from odoo.exceptions import AccessError

from ...kernel.core.canonical import Json
from ...kernel.declarations.document import AMOUNTS, Document
from ...kernel.executor import copied_files, snapshots
from ...kernel.executor.operation import Operation, would_allow
from ...kernel.executor.plan import Entry, Plan
from ...kernel.executor.sections import Caution, Section
from ...kernel.executor.trace import Trace
from ...kernel.orm.types import Env, Records
from ...kernel.scope.call import Call
from . import (
    copies,
    drafting,
    duplicates,
    findings,
    limits,
    prices,
    replies,
    revising,
    sections,
    units,
)
from .kit import Kit

_WHY = {
    "entered": "It changes something that a person entered or approved.",
    "sent": "It has been sent already.",
    **dict.fromkeys(("job", "message", "service", "webhook"), "Odoo would send something out."),
}
_BOOKKEEPING = ("technical_price_unit",)


class Draft(Operation[Call]):
    """Its plan's details hold the priced ``order``, ``beyond_limits`` and the ``limits``."""

    def __init__(self, pack: str, spec: Document, request: Json) -> None:
        self.pack, self.spec, self.request = pack, spec, request
        self.is_new = self.can_be_foreseen = spec.own_id not in request

    def _kit(self, call: Call) -> Kit:
        return Kit(call, call.env[self.pack])

    def title(self, env: Env, plan: Plan) -> str:
        wording = env[self.pack]._wording()
        if not plan.details["beyond_limits"]:
            return str(wording.name)
        return str(wording.beyond_limits if self.is_new else wording.line_beyond_limits)

    def needs_person(self, call: Call, plan: Plan) -> bool:
        return True

    def may_be_direct(self, call: Call) -> bool:
        """Its discounts are known before it is tried, and the other limits only after."""
        kit = self._kit(call)
        given = (line.get("discount", 0) for line in self.request["lines"])
        if prices.are_proposed(self.request) or limits.is_too_generous(kit, given):
            return False
        return drafting.is_own(kit, self.request)

    def lock(self, call: Call) -> None:
        drafting.lock(self._kit(call), self.request)

    def check(self, call: Call) -> None:
        drafting.check(self._kit(call), self.request, writing=True)

    def run(self, call: Call, trace: Trace) -> list[Records]:
        kit, request = self._kit(call), self.request
        self._note_before(kit)
        built = drafting.store(kit, request, trace)
        draft, self._found = built.draft, findings.of(kit, request, built)
        if drafting.is_sent(draft):
            trace.concerns.append("sent")
        if units.lose_value(kit, draft, self._asked_lines(draft)):
            trace.concerns.append("rounding")
        if self.is_new:
            drafting.hand_over(kit, draft, request)
        return [draft]

    def _note_before(self, kit: Kit) -> None:
        self._earlier = drafting.existing(kit, self.request)[self.spec.lines.field]
        self._old = {} if self.is_new else self._before(kit)
        self._prices = revising.prices(self._earlier)
        self._discounts = drafting.discounts(kit, self.request)

    def _new_lines(self, draft: Records) -> Records:
        return draft[self.spec.lines.field] - self._earlier

    def _asked_lines(self, draft: Records) -> Records:
        """Those whose quantity the request gives."""
        ids = [one["line_id"] for one in self.request.get("change", ()) if "quantity" in one]
        return self._new_lines(draft) + self._earlier.browse(ids)

    def _beyond_limits(self, kit: Kit, draft: Records) -> list[str]:
        return limits.exceeded(kit, self.request, draft, self._asked_lines(draft), self._discounts)

    def _findings(self, draft: Records) -> Json:
        moved = revising.repriced(draft[self.spec.lines.field], self._prices, self.request)
        return {**self._found, "repriced": moved} if moved else self._found

    def exceeds_limits(self, call: Call, written: list[Records]) -> bool:
        return bool(self._beyond_limits(self._kit(call), written[0]))

    def kept(self, written: list[Records]) -> Json:
        [draft], request = written, self.request
        copied = {"copy_from": request["copy_from"]} if "copy_from" in request else {}
        return {self.spec.own_id: draft.id, **copied, **self._findings(draft)}

    def describe(self, call: Call, written: list[Records]) -> Plan:
        kit, spec, [draft] = self._kit(call), self.spec, written
        lines = self._new_lines(draft)
        after, priced = self._approved(draft, lines), replies.of_draft(kit, draft, lines)
        if files := drafting.files(kit, self.request):
            after[sections.FILES] = copied_files.described(files)
        if self.is_new:
            priced.update(id=None, name=None)
        changes = snapshots.changes(self._old, after)
        details = {
            "order": {**priced, spec.lines.field: after[spec.lines.field]},
            "beyond_limits": self._beyond_limits(kit, draft),
            "limits": kit.limits,
            **self._findings(draft),
        }
        return Plan([Entry(model=spec.model, id=priced["id"], changes=changes)], details=details)

    def with_effects(self, plan: Plan, trace: Trace) -> Plan:
        """The priced document shows its amounts and the lines that were asked for."""
        spec, shown = self.spec, trace.complete(plan).effects
        ours = (spec.model, spec.lines.model)
        plan.effects = [effect for effect in shown if effect["model"] not in ours]
        for effect in (effect for effect in shown if effect["model"] in ours):
            fields = trace.env[effect["model"]]._fields
            edited = {n: both for n, both in effect["changes"].items() if not fields[n].readonly}
            if edited := {n: edited[n] for n in edited if n not in _BOOKKEEPING}:
                plan.effects.append({**effect, "changes": edited, "copied": []})
        return plan

    def foresee(self, call: Call) -> Plan:
        self._note_before(kit := self._kit(call))
        built = drafting.unsaved(kit, self.request)
        self._found = findings.of(kit, self.request, built)
        return self.describe(call, [built.draft])

    def rebased(self, env: Env, plan: Plan, later: Plan, applied: Sequence[Plan]) -> Plan:
        """Totals that moved by just what the latest approved changes to this draft add up to."""
        [entry], now = plan.diff, later.diff[0]["changes"]
        if self.is_new:
            return plan
        rounding = env["res.currency"].browse(now["currency_id"]["to"]).rounding
        gap = {name: now[name]["from"] - entry["changes"][name]["from"] for name in AMOUNTS}
        for count, other in enumerate(reversed(applied), 1):
            moved = other.diff[0]["changes"]
            gap = {name: gap[name] - (moved[name]["to"] - moved[name]["from"]) for name in gap}
            if all(abs(left) <= rounding * (count + 0.5) for left in gap.values()):
                changes = {**entry["changes"], **{name: now[name] for name in AMOUNTS}}
                return replace(plan, diff=[{**entry, "changes": changes}])
        return plan

    def _before(self, kit: Kit) -> Json:
        return self._header(drafting.existing(kit, self.request))

    def _header(self, draft: Records) -> Json:
        given = [name for name, key in self.spec.options.items() if key in self.request]
        given += [name for name in self.spec.links if name in self.request]
        values = replies.plain(draft, (*sections.terms(self.spec), *given, "currency_id", *AMOUNTS))
        del values["id"]
        return values

    def _approved(self, draft: Records, lines: Records) -> Json:
        """What a person approves."""
        own = self.spec.lines
        plain = [{**line, "id": None} for line in replies.plain_lines(own, lines)]
        return {**self._header(draft), own.field: plain, "internal_note": self.request.get("note")}

    def show(self, call: Call, plan: Plan) -> Json:
        kit, spec, values = self._kit(call).unapproved(), self.spec, plan.details["order"]
        # Each of these refuses once the record has left the agent's scope.
        if not self.is_new:
            kit.documents.get(values["id"])
        kit.parties.get(values[spec.party.field])
        kit.products.get([n["product_id"] for n in values[spec.lines.field] if n["product_id"]])
        shown = replies.masked(kit, values)
        warnings = copies.warnings(kit, values, self.request.get("copy_from"))
        warnings += findings.warnings(kit, plan.details)
        warnings += [units.WARNING] if "rounding" in plan.concerns else []
        before: Json = {}
        names = [spec.party.key, "lines", *AMOUNTS]
        if not self.is_new:
            old = {name: plan.diff[0]["changes"][name]["from"] for name in AMOUNTS}
            [before] = kit.documents.masked([{"id": None, **old}], {name: name for name in old})
            names = names[1:]
            # Only the new line is at hand, which is no document to compare.
            warnings = [found for found in warnings if found["code"] != duplicates.CODE]
        after = {name: shown[name] for name in names if name in shown}
        return {
            "diff": [{"id": values["id"], "changes": snapshots.changes(before, after)}],
            "currency": shown.get("currency"),
            "beyond_limits": plan.details["beyond_limits"],
            "warnings": warnings,
            **({"why": _WHY[why]} if (why := min(_WHY.keys() & plan.concerns, default="")) else {}),
        }

    def is_intact(self, env: Env, plan: Plan) -> bool:
        return plan.diff[0]["changes"].keys() >= set(sections.terms(self.spec))

    def check_approver(self, env: Env, plan: Plan) -> None:
        env[self.spec.lines.model].check_access("create")
        operation = "create" if self.is_new else "write"
        if not all(self._may(env, name, plan) for name in ("read", operation)):
            raise AccessError(env._("You do not have the right to make this change yourself."))

    def sections(self, env: Env, plan: Plan) -> list[Section]:
        wording = env[self.pack]._wording()
        if not self._may(env, "read", plan):
            return [sections.hidden(env, wording)]
        return [sections.priced(env, self.spec, wording, plan)]

    def caution(self, env: Env, warning: Json) -> Caution | None:
        is_revised_price = warning["code"] == "price_changed" and not self.is_new
        if is_revised_price or warning["code"] == units.WARNING["code"]:
            return None
        caution: Caution = env[self.pack]._caution(warning)
        return caution

    def _may(self, env: Env, operation: str, plan: Plan) -> bool:
        """Whether a person has a right on the draft, or would have it once that exists."""
        spec, model, values = self.spec, env[self.spec.model], plan.details["order"]
        if not self.is_new:
            return bool(model.browse(values["id"]).exists().has_access(operation))
        if not model.has_access(operation):
            return False
        deciding = {name: values[name] for name in (spec.party.field, spec.owner.field, "state")}
        unsaved = model.new({**deciding, "company_id": env.company.id})
        return would_allow(unsaved, operation)
