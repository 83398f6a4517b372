"""A note, a file or a reminder on a record. Each waits for a person only if its verdict says so."""

from datetime import date

from odoo.tools import format_date

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal, invalid
from ...kernel.core.text import inert, reveal
from ...kernel.executor import copied_files, notes
from ...kernel.executor.operation import Operation, model_label
from ...kernel.executor.plan import Entry, Plan
from ...kernel.executor.sections import Row, Section, added_to, name_of
from ...kernel.executor.trace import Trace
from ...kernel.orm.types import Env, Records
from ...kernel.scope import choosing, colleagues
from ...kernel.scope.call import Call
from . import gate


class _Posting(Operation[Call]):
    """Its payload has the record's ``id``, and is what a person approves."""

    word: str
    """The policy's word for it, under ``chatter``."""

    def __init__(self, model: str, payload: Json) -> None:
        self.model, self.payload = model, payload
        self.posted_id = 0

    def may_be_direct(self, call: Call) -> bool:
        return True

    def needs_person(self, call: Call, plan: Plan) -> bool:
        return True

    def check(self, call: Call) -> None:
        gate.to_write_on(call, self.model, self.payload["id"], self.word)

    def _record(self, env: Env) -> Records:
        return env[self.model].browse(self.payload["id"])

    def describe(self, call: Call, written: list[Records]) -> Plan:
        posted = {f"posted_{self.word}": {"from": None, "to": self.payload}}
        return Plan([Entry(model=self.model, id=self.payload["id"], changes=posted)])

    def check_approver(self, env: Env, plan: Plan) -> None:
        record = self._record(env).exists()
        record.check_access("read")
        record.check_access(gate.right_to_post(record))

    def _rows(self, env: Env) -> list[Row]:
        raise NotImplementedError

    def sections(self, env: Env, plan: Plan) -> list[Section]:
        return [added_to(self._record(env), self._rows(env))]


class Note(_Posting):
    word = "note"

    def run(self, call: Call, trace: Trace) -> list[Records]:
        record = self._record(call.env)
        self.posted_id = notes.log(call, record, self.payload["text"]).id
        return [record]

    def kept(self, written: list[Records]) -> Json:
        return {"model": self.model, "record_id": written[0].id, "message_id": self.posted_id}

    def title(self, env: Env, plan: Plan) -> str:
        return str(env._("%s: a note", model_label(env, self.model)))

    def _rows(self, env: Env) -> list[Row]:
        return [Row(env._("Note"), None, reveal(self.payload["text"]))]


class File(_Posting):
    word = "attach"

    def check(self, call: Call) -> None:
        super().check(call)
        [self._file] = copied_files.permitted(call, self.model, [self.payload["attachment_id"]])

    def run(self, call: Call, trace: Trace) -> list[Records]:
        record = self._record(call.env)
        self.posted_id = copied_files.attach(record, self._file).id
        return [record]

    def kept(self, written: list[Records]) -> Json:
        return {"model": self.model, "record_id": written[0].id, "attachment_id": self.posted_id}

    def title(self, env: Env, plan: Plan) -> str:
        return str(env._("%s: a file", model_label(env, self.model)))

    def _rows(self, env: Env) -> list[Row]:
        return [Row(env._("Files"), None, reveal(self.payload["name"]))]


class Reminder(_Posting):
    word = "activity"

    def check(self, call: Call) -> None:
        super().check(call)
        user_id = self.payload["user_id"]
        self._user = colleagues.staff(call, [("id", "=", user_id)])
        if not self._user:
            message = f"No colleague has the id {user_id}. odoo_search_user finds them."
            raise Refusal("not_found", message)
        if not self._record(call.env).with_user(self._user).has_access("read"):
            message = "That colleague may not read this record. Choose another."
            raise Refusal("policy_denied", message)

    def run(self, call: Call, trace: Trace) -> list[Records]:
        record = self._record(call.env)
        self.posted_id = notes.schedule(
            record,
            self._user,
            date_deadline=self.payload["due"],
            summary=inert(reveal(" ".join(self.payload["summary"].split()))),
            note=notes.signed(call, self.payload.get("note", "")),
            automated=False,  # Or Odoo's own code could take it for one of its own, and close it.
        ).id
        return [record]

    def kept(self, written: list[Records]) -> Json:
        return {"model": self.model, "record_id": written[0].id, "activity_id": self.posted_id}

    def title(self, env: Env, plan: Plan) -> str:
        return str(env._("%s: a to-do", model_label(env, self.model)))

    def _rows(self, env: Env) -> list[Row]:
        given = self.payload
        rows = [
            Row(env._("To-do"), None, reveal(given["summary"])),
            Row(env._("For"), None, name_of(env["res.users"].browse(given["user_id"]))),
            Row(env._("Due"), None, format_date(env, date.fromisoformat(given["due"]))),
        ]
        return [*rows, Row(env._("Note"), None, reveal(given["note"]))] if "note" in given else rows


def assignee_id(call: Call, given: Json) -> int:
    """The colleague whom a call names, or else the operator."""
    if "user" in given:
        narrowed = [("id", "=", given["user_id"])] if "user_id" in given else []
        return choosing.colleague(call, given["user"], narrowed)
    if user_id := given.get("user_id") or call.caller.operator_id:
        return int(user_id)
    raise invalid("This key has no operator, so user_id is required, or a name as user.")
