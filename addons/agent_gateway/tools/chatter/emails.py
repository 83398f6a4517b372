"""The operation that writes to records' own customers and vendors. A person always approves it."""

from dataclasses import replace

from odoo.tools import html2plaintext

from ...kernel.core.canonical import Json, compact, sha256
from ...kernel.core.errors import Refusal, invalid, not_in_policy
from ...kernel.core.text import reveal
from ...kernel.declarations.contacts import PARTNER
from ...kernel.declarations.installed import installed
from ...kernel.executor import copied_files, mailing, snapshots
from ...kernel.executor.operation import Operation, model_label
from ...kernel.executor.plan import Entry, Plan
from ...kernel.executor.sections import Row, Section, added_to, name_of
from ...kernel.executor.trace import Trace
from ...kernel.executor.verdicts import SENDING
from ...kernel.orm.types import Env, Records
from ...kernel.scope import attachments, rendering
from ...kernel.scope.call import Call
from ..documents import parties, replies
from . import gate

MAX_MESSAGES = 50
_EMAIL = "mailed_message"
MAX_BYTES = 20 * 2**20
# If one of these moves, as when an invoice is paid, the message may no longer be true.
_STANDING = ("state", "amount_total", "amount_residual")


def _pack(env: Env, model: str) -> Records | None:
    found = (env[pack] for pack, spec in installed(env).documents.items() if spec.model == model)
    return next(found, None)


def tidy(message: Json) -> Json:
    """What is shown is then what is sent, and a subject cannot begin another header."""
    lines = message["text"].replace("\t", " ").splitlines()
    subject = reveal(" ".join(message["subject"].split()))
    return {**message, "subject": subject, "text": "\n".join(map(reveal, lines)).strip()}


class Emails(Operation[Call]):
    """Its payload has ``messages``. Each is a row, which the approver can leave out."""

    def __init__(self, model: str, payload: Json) -> None:
        self.messages: list[Json] = payload["messages"]

    def needs_person(self, call: Call, plan: Plan) -> bool:
        return True

    def lock(self, call: Call) -> None:
        for model in sorted({one["model"] for one in self.messages}):
            ids = (one["id"] for one in self.messages if one["model"] == model)
            snapshots.lock(gate.scope_for(call, model, "message").among(ids))

    def check(self, call: Call) -> None:
        if call.operator_env is None:
            message = "A message goes out in the operator's name, and this key has no operator."
            raise Refusal(
                "policy_denied", f"{message} Ask an administrator for a key that has one."
            )
        if not call.operator_env.user.email_normalized:
            message = "The key's operator has no email address to send from. Tell the user."
            raise Refusal("business_rule", message).because("no_address")
        self._checked = []
        for number, one in enumerate(self.messages, 1):
            try:
                self._checked.append(_check(call, one))
            except Refusal as refusal:
                refusal.message = f"Message {number}: {refusal.message}"
                raise

    def run(self, call: Call, trace: Trace) -> list[Records]:
        assert call.operator_env is not None
        self._shown, written = [], []
        for one, (to, files) in zip(self.messages, self._checked, strict=True):
            record = call.operator_env[one["model"]].browse(one["id"])
            sender, pack = record.env.user, _pack(record.env, record._name)
            self._shown.append(_approved(one, record, to, files))
            if one.get("pdf") and pack is not None and trace.is_real:  # Printing takes seconds.
                files = [pack._printed(record), *files]
            mail = mailing.queue(record, sender, to, one["subject"], one["text"], files)
            trace.asked_mails.add(mail.id)
            if pack is not None:
                pack._mark_as_sent(record)
            trace.about(SENDING, record, ())
            written.append(record)
        return written

    def describe(self, call: Call, written: list[Records]) -> Plan:
        return Plan(
            [
                Entry(model=one["model"], id=one["id"], changes=snapshots.changes({}, shown))
                for one, shown in zip(self.messages, self._shown, strict=True)
            ]
        )

    def with_effects(self, plan: Plan, trace: Trace) -> Plan:
        """It leaves the company even where it goes to a colleague's private contact."""
        plan = trace.complete(plan)
        return replace(plan, concerns=sorted({*plan.concerns, "message"}))

    def title(self, env: Env, plan: Plan) -> str:
        kinds = ", ".join(dict.fromkeys(model_label(env, one["model"]) for one in self.messages))
        return str(env._("%(kind)s: emails (%(count)s)", kind=kinds, count=len(plan.diff)))

    def show(self, call: Call, plan: Plan) -> Json:
        """The recipients are named, and their addresses stay with the approver."""
        diff = []
        for entry, one in zip(plan.diff, self.messages, strict=True):
            if gate.scope_for(call, entry["model"], "message").among([entry["id"] or 0]):
                ids = entry["changes"][_EMAIL]["to"]["recipient_ids"]
                names = rendering.record_names(call, PARTNER, ids)
                to = [rendering.link(call, PARTNER, partner_id, names) for partner_id in ids]
                diff.append({"model": entry["model"], "id": entry["id"], "to": to})
                diff[-1] |= {"subject": one["subject"], "pdf": bool(one.get("pdf"))}
        return {"diff": diff}

    def check_approver(self, env: Env, plan: Plan) -> None:
        for entry in plan.diff:
            record = env[entry["model"]].browse(entry["id"]).exists()
            record.check_access("read")
            record.check_access(gate.right_to_post(record))

    def sections(self, env: Env, plan: Plan) -> list[Section]:
        return [_section(env, entry) for entry in plan.diff]


def _check(call: Call, one: Json) -> tuple[Records, list[Records]]:
    """Returns the message's recipients and its files."""
    record = gate.to_write_on(call, one["model"], one["id"], "message")
    if not (one["subject"] and one["text"]):
        raise invalid("subject and text must not be empty.")
    pack = _pack(call.env, record._name)
    if one.get("pdf") and (pack is None or not pack._report(record)):
        raise invalid(f"{record._name} has no PDF. Leave pdf out.")
    files = [attachments.in_scope(call, i) for i in dict.fromkeys(one.get("attachment_ids", ()))]
    if any((file.res_model, file.res_id) != (record._name, record.id) for file in files):
        raise invalid("Only this record's own files can be sent with it.")
    if any(file.type != "binary" for file in files):
        raise invalid("One of these attachments is only a link, which cannot be sent.")
    if sum(file.file_size for file in files) > MAX_BYTES:
        raise Refusal("too_large", f"Its files are larger than {MAX_BYTES // 2**20} MB together.")
    return _recipients(call, record, one.get("to")), files


def _recipients(call: Call, record: Records, ids: list[int] | None) -> Records:
    partners, party = call.scope(PARTNER), record
    if record._name != PARTNER:
        field = record._fields.get("partner_id")
        if not (field and field.comodel_name == PARTNER):
            raise invalid(f"{record._name} has no customer or vendor to write to.")
        if not call.scope(record._name).shows("partner_id"):
            raise not_in_policy(f"The customer or vendor of {record._name} is hidden.")
        party = record.partner_id
    if not partners.with_archived().among(party.ids):
        raise Refusal("not_found", "This record has no customer or vendor that this agent may see.")
    if not set(ids or ()) <= set(parties.family(partners, party.id)):
        raise invalid("to takes only the record's own customer or vendor, and its contacts.")
    return mailing.addressed(partners.get(sorted(set(ids or party.ids))))


def _approved(one: Json, record: Records, to: Records, files: list[Records]) -> Json:
    """What a person approves. If any of it has changed by then, the proposal is stale."""
    sender, pack = record.env.user, _pack(record.env, record._name)
    email = {
        "from": sender.email_formatted,
        "to": to.mapped("email_formatted"),
        "recipient_ids": to.ids,
        "subject": one["subject"],
        "text": one["text"],
        "signature": html2plaintext(mailing.body(sender, "")).strip(),
        "pdf": bool(one.get("pdf")),
        "files": copied_files.described(files),
    }
    if pack is None:
        return {_EMAIL: email}
    own = pack._spec.lines
    standing = replies.plain(record, (name for name in _STANDING if name in record._fields))
    if standing["state"] == "draft":
        standing["state"] = "sent"  # Its own sending is no change.
    lines = replies.plain_lines(own, record[own.field]) if email["pdf"] else []
    return {_EMAIL: email, "mailed_document": sha256(compact([standing, lines]))}


def _section(env: Env, entry: Entry) -> Section:
    record = env[entry["model"]].browse(entry["id"])
    email = entry["changes"][_EMAIL]["to"]
    printed = [env._("%s, as a PDF", name_of(record))] if email["pdf"] else []
    files = [*printed, *(reveal(file["name"]) for file in email["files"])]
    to = reveal(", ".join(email["to"]))
    rows = [
        Row(env._("From"), None, reveal(email["from"])),
        Row(env._("To"), None, to),
        Row(env._("Subject"), None, email["subject"]),
        Row(env._("Text"), None, f"{email['text']}\n\n{reveal(email['signature'])}".strip()),
        *([Row(env._("Files"), None, "\n".join(files))] if files else []),
    ]
    return added_to(record, rows, is_new=True, gist=f"{email['subject']} → {to}")
