"""A draft, or a further line on one, that is beyond the agent's limits and waits for a person."""

from collections.abc import Sequence
from dataclasses import replace

from odoo.exceptions import AccessError

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal
from ...kernel.declarations.document import AMOUNTS, Document
from ...kernel.executor import snapshots, watch
from ...kernel.executor.operation import Operation
from ...kernel.executor.plan import Entry, Plan
from ...kernel.executor.sections import Caution, Section
from ...kernel.executor.trace import Trace
from ...kernel.orm.types import Env, Records
from ...kernel.scope.call import Call
from . import copies, drafting, duplicates, limits, replies, sections
from .kit import Kit


class Draft(Operation):
    """Its plan's details hold the priced ``order``, ``beyond_limits`` and the ``limits``."""

    def __init__(self, pack: str, spec: Document, request: Json) -> None:
        self.pack, self.spec, self.request = pack, spec, request
        self.is_new = spec.own_id not in request

    def _kit(self, call: Call) -> Kit:
        return Kit(call, call.env[self.pack])

    def title(self, env: Env, plan: Plan) -> str:
        wording = env[self.pack]._wording()
        if not plan.details["beyond_limits"]:
            return str(wording.name)
        return str(wording.beyond_limits if self.is_new else wording.line_beyond_limits)

    def needs_person(self, call: Call, plan: Plan) -> bool:
        return True

    def lock(self, call: Call, plan: Plan) -> None:
        drafting.lock(self._kit(call), self.request)

    def rehearse(self, call: Call) -> Plan:
        kit, request, spec = self._kit(call), self.request, self.spec
        drafting.check(kit, request, writing=True)
        before = {} if self.is_new else self._before(kit)
        with watch.dry_run(call) as trace:
            draft, lines = drafting.store(kit, request, trace)
            after, priced = self._approved(draft, lines), replies.of_draft(kit, draft, lines)
        if self.is_new:
            priced.update(id=None, name=None)
        entry = Entry(model=spec.model, id=priced["id"], changes=snapshots.changes(before, after))
        details = {
            "order": {**priced, spec.lines.field: after[spec.lines.field]},
            "beyond_limits": limits.exceeded(kit, request, lambda: priced),
            "limits": kit.limits,
        }
        plan = trace.complete(Plan([entry], details=details))
        own = (spec.model, spec.lines.model)  # The priced document shows these.
        plan.effects = [effect for effect in plan.effects if effect["model"] not in own]
        return plan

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
        given = (name for name, key in self.spec.options.items() if key in self.request)
        values = replies.plain(draft, (*sections.terms(self.spec), *given, "currency_id", *AMOUNTS))
        del values["id"]
        return values

    def _approved(self, draft: Records, lines: Records) -> Json:
        """What a person approves."""
        own = self.spec.lines
        plain = [{**replies.plain(line, own.keys), "id": None} for line in lines]
        return {**self._header(draft), own.field: plain, "internal_note": self.request.get("note")}

    def perform(self, call: Call, plan: Plan, trace: Trace) -> list[Records]:
        kit = self._kit(call)
        draft, lines = drafting.store(kit, self.request, trace)
        approved = {name: both["to"] for name, both in plan.diff[0]["changes"].items()}
        if self._approved(draft, lines) != approved:
            raise Refusal(
                "business_rule",
                f"An automation in Odoo would store another {self.spec.noun} than the approved one,"
                " so nothing was changed.",
            ).because("automation")
        drafting.hand_over(kit, draft, self.request)
        return [draft]

    def show(self, call: Call, plan: Plan) -> Json:
        kit, spec, values = self._kit(call).unapproved(), self.spec, plan.details["order"]
        # Each of these refuses once the record has left the agent's scope.
        if not self.is_new:
            kit.documents.get(values["id"])
        kit.parties.get(values[spec.party.field])
        kit.products.get([n["product_id"] for n in values[spec.lines.field] if n["product_id"]])
        shown = replies.masked(kit, values)
        warnings = copies.warnings(kit, values, self.request.get("copy_from"))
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
        domain = env["ir.rule"]._compute_domain(spec.model, operation) or []
        # sudo: as in Odoo's own check of record rules, which it skips for an unsaved record.
        return bool(unsaved.sudo().filtered_domain(domain))
