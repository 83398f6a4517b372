"""The operation that revises a draft."""

from ...kernel.core.canonical import Json
from ...kernel.declarations.document import AMOUNTS
from ...kernel.executor import snapshots
from ...kernel.executor.operation import model_label
from ...kernel.executor.plan import Entry, Plan
from ...kernel.executor.sections import Section
from ...kernel.orm.types import Env, Records
from ...kernel.scope.call import Call
from . import drafting, replies, revising, sections
from .kit import Kit
from .operation import Draft

REVISED = "revised_lines"


class Revision(Draft):
    """Its diff also has the lines that it changes or removes, before and after."""

    def title(self, env: Env, plan: Plan) -> str:
        return str(env._("%s: revision of a draft", model_label(env, self.spec.model)))

    def _lines(self, lines: Records) -> Json:
        return {REVISED: replies.plain_lines(self.spec.lines, lines)}

    def _before(self, kit: Kit) -> Json:
        return {**super()._before(kit), **self._lines(revising.touched(kit, self.request))}

    def _approved(self, draft: Records, lines: Records) -> Json:
        changed = lines.browse(one["line_id"] for one in self.request["change"])
        return {**super()._approved(draft, lines), **self._lines(changed)}

    def show(self, call: Call, plan: Plan) -> Json:
        kit, spec, shown = self._kit(call).unapproved(), self.spec, super().show(call, plan)
        changes, own = plan.diff[0]["changes"], spec.lines.field
        visible = kit.lines.among(line["id"] for line in changes[REVISED]["from"]).ids
        header = {name: key for name, key in spec.keys.items() if name in changes}
        sides = []
        for side in ("from", "to"):
            lines = [line for line in changes[REVISED][side] if line["id"] in visible]
            values = {name: changes[name][side] for name in header}
            values |= {"id": None, own: [*lines, *(changes[own][side] or ())]}
            sides.append(replies.masked(kit, values))
        set_now = (key.removesuffix("_id") for key in self.request)
        names = [n for n in (*set_now, *AMOUNTS) if n in sides[1] and n != spec.key]
        [entry] = shown["diff"]
        entry["changes"] = snapshots.changes(sides[0], {name: sides[1][name] for name in names})
        is_own = drafting.is_own(kit, self.request)
        return shown if is_own else {**shown, "why": "Someone else made this draft."}

    def check_approver(self, env: Env, plan: Plan) -> None:
        super().check_approver(env, plan)
        ids = (line["id"] for line in plan.diff[0]["changes"][REVISED]["from"])
        lines = env[self.spec.lines.model].browse(ids).exists()
        lines.check_access("write")
        lines.browse(self.request["remove"]).exists().check_access("unlink")

    def as_fields(self, env: Env, plan: Plan) -> list[Entry]:
        """A line keeps its price and text with its quantity, or Odoo would work them out anew."""
        [entry], own = plan.diff, self.spec.lines
        changes = entry["changes"]
        if changes[own.field]["to"] or self.request["remove"]:
            return []
        header = {
            name: changes[name]
            for name in (*sections.terms(self.spec), *self.spec.options)
            if name in changes and changes[name]["from"] != changes[name]["to"]
        }
        entries = [Entry(model=self.spec.model, id=entry["id"], changes=header)] if header else []
        for old, new in zip(changes[REVISED]["from"], changes[REVISED]["to"], strict=True):
            names = (
                ("name",)
                if old["display_type"]
                else (own.quantity, "price_unit", "discount", "name")
            )
            values = snapshots.changes(old, {name: new[name] for name in names})
            entries.append(Entry(model=own.model, id=old["id"], changes=values))
        return entries

    def sections(self, env: Env, plan: Plan) -> list[Section]:
        if not self._may(env, "read", plan):
            return super().sections(env, plan)
        return [sections.revised(env, self.spec, plan, plan.diff[0]["changes"][REVISED])]
