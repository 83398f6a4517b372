"""The operation that ticks off or moves the operator's own to-dos."""

from datetime import date

from odoo.exceptions import AccessError
from odoo.tools import format_date, html2plaintext

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal
from ...kernel.core.text import reveal
from ...kernel.executor import notes, snapshots
from ...kernel.executor.operation import Operation, model_label
from ...kernel.executor.plan import Entry, Plan
from ...kernel.executor.sections import Row, Section, added_to
from ...kernel.executor.trace import ACTIVITY, Trace
from ...kernel.orm.types import Env, Records
from ...kernel.scope import activities
from ...kernel.scope.call import Call
from . import gate

_TODO = "updated_activity"


def own(call: Call, ids: list[int]) -> Records:
    """As the operator. Another's to-do, and one that is done or out of scope, do not exist here."""
    found = activities.search(call, [*activities.of_operator(call), ("id", "in", ids)])
    if missing := sorted(set(ids) - set(found.ids)):
        message = f"Your user has no open to-do {missing[0]}. odoo_list_activities lists them."
        raise Refusal("not_found", message)
    for model in set(found.mapped("res_model")):
        gate.scope_for(call, model, "activity")
    return found.with_env(call.operator_env)


class Update(Operation[Call]):
    """Its payload has ``activity_ids``, and ``done`` with ``feedback``, or ``due``."""

    def __init__(self, model: str, payload: Json) -> None:
        self.payload, self.count = payload, len(payload["activity_ids"])

    def may_be_direct(self, call: Call) -> bool:
        return True

    def needs_person(self, call: Call, plan: Plan) -> bool:
        return True

    def check(self, call: Call) -> None:
        self._todos = own(call, self.payload["activity_ids"])

    def run(self, call: Call, trace: Trace) -> list[Records]:
        todos, given = self._todos, self.payload
        self._entries = [_entry(one, given) for one in todos]
        trace.about("activity", todos, ("date_deadline",))
        if given.get("done"):
            signed = html2plaintext(notes.signed(call, "")).strip("*\n ")
            feedback = reveal(given.get("feedback") or call.env._("Done."))
            todos.action_feedback(f"{signed} {feedback}")
        else:
            todos.date_deadline = given["due"]
        return [call.env[entry["model"]].browse(entry["id"]) for entry in self._entries]

    def describe(self, call: Call, written: list[Records]) -> Plan:
        return Plan(self._entries)

    def kept(self, written: list[Records]) -> Json:
        return {"activity_ids": self.payload["activity_ids"], "done": "done" in self.payload}

    def title(self, env: Env, plan: Plan) -> str:
        return f"{model_label(env, ACTIVITY)} ({self.count})"

    def check_approver(self, env: Env, plan: Plan) -> None:
        if not env[ACTIVITY].browse(self.payload["activity_ids"]).exists().has_access("write"):
            raise AccessError(env._("You do not have the right to make this change yourself."))

    def sections(self, env: Env, plan: Plan) -> list[Section]:
        return [_section(env, entry) for entry in plan.diff]


def _entry(todo: Records, given: Json) -> Entry:
    shown: Json = {
        "id": todo.id,
        "summary": todo.summary or todo.activity_type_id.name or "",
        **{key: given[key] for key in ("due", "feedback") if key in given},
    }
    return Entry(
        model=todo.res_model, id=todo.res_id, changes=snapshots.changes({}, {_TODO: shown})
    )


def _section(env: Env, entry: Entry) -> Section:
    todo = entry["changes"][_TODO]["to"]
    if "due" in todo:
        outcome = Row(env._("Due"), None, format_date(env, date.fromisoformat(todo["due"])))
    else:
        outcome = Row(env._("Done."), None, reveal(todo.get("feedback", "")))
    rows = [Row(env._("To-do"), None, reveal(todo["summary"])), outcome]
    return added_to(env[entry["model"]].browse(entry["id"]), rows, is_new=True)
