"""Reading a record's chatter, and adding notes, files, to-dos and emails to it."""

from typing import Any

from odoo import models

from ...kernel.approval import filing
from ...kernel.core import schema
from ...kernel.core.canonical import Json
from ...kernel.core.errors import invalid
from ...kernel.declarations.contacts import PARTNER
from ...kernel.declarations.part import Part
from ...kernel.declarations.tool import Level, tool
from ...kernel.orm.types import Records
from ...kernel.scope import activities as listing
from ...kernel.scope import attachments, choosing, messages, parts
from ...kernel.scope.call import Call, record_url
from ..proposals import PROPOSAL
from . import emails, gate, todos, writing

_MODEL = {"model": schema.text("As in sale.order.")}
_PLAIN_MODEL = {"model": schema.text()}
_RECORD = {"id": schema.record_id(), "name": schema.text()}
_KEY = {"idempotency_key": schema.IDEMPOTENCY_KEY}
_WRITTEN = {"replayed": {"type": "boolean"}, "proposal": {"type": "object"}}
_EMAIL = schema.arguments(
    {
        **_PLAIN_MODEL,
        "id": schema.record_id(),
        "subject": schema.text(),
        "text": schema.text("Plain, unsigned.", max_length=10_000),
    },
    {
        "to": schema.array(schema.record_id(), "Contacts' ids.", max_items=10),
        "pdf": schema.flag(),
        "attachment_ids": schema.array(schema.record_id(), max_items=10),
    },
)
_MESSAGES_IN_A_PART, _LENGTH_IN_A_PART = 3, 200


class Chatter(models.AbstractModel):
    _name = "agent.pack.chatter"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Chatter"

    def _summaries(self) -> dict[str, str]:
        return {
            **super()._summaries(),
            "odoo_read_messages": self.env._("Read a record's messages."),
            "odoo_read_attachment": self.env._("Read the text of an attachment."),
            "odoo_log_note": self.env._("Log an internal note."),
            "odoo_schedule_activity": self.env._("Schedule an activity for a colleague."),
            "odoo_list_activities": self.env._("List the operator's activities."),
            "odoo_update_activity": self.env._("Tick off or move the operator's activities."),
            "odoo_attach_file": self.env._("Copy a file onto a record."),
            "odoo_propose_message": self.env._("Email a record's own customer or vendor."),
        }

    @tool(
        "odoo_read_messages",
        level=Level.READ,
        needs=("chatter.read", "chatter.attachments"),
        arguments=schema.arguments(_MODEL, {**_RECORD, **schema.PAGING}),
        result=schema.page(
            "messages",
            "id, date, from (colleague, agent or outsider), author, subject, text, changes",
            attachments={"type": "array", "description": "id, name, type, size"},
            omitted={"type": "array"},
        ),
    )
    def _read_messages(self, call: Call, model: str, **given: Any) -> Json:
        """A record's mails, notes, changes and files, newest first."""
        scope = gate.scope_for(call, model, "read", "attachments")
        readable, words = scope.as_readable(), scope.grant.chatter
        record = readable.get(choosing.any_record(readable, given))
        call.touched(model, record.ids)
        reply: Json = {"messages": [], "returned": 0, "has_more": False, "omitted": ["messages"]}
        if "read" in words:
            reply = messages.page(scope, record, given.get("limit"), given.get("offset", 0))
        if "attachments" not in words:
            return {**reply, "omitted": ["attachments"]}
        return {**reply, "attachments": attachments.listed(scope, record)}

    @tool(
        "odoo_read_attachment",
        heavy=True,
        level=Level.READ,
        needs=("chatter.attachments",),
        arguments=schema.arguments(
            {"attachment_id": schema.record_id()},
            {"offset": schema.integer("next_offset", minimum=0, maximum=2_000_000)},
        ),
        result=schema.result(
            text={"type": "string"}, has_more={"type": "boolean"}, next_offset={"type": "integer"}
        ),
    )
    def _read_attachment(self, call: Call, attachment_id: int, offset: int = 0) -> Json:
        """The text of an attached file."""
        return attachments.read(call, attachment_id, offset)

    @tool(
        "odoo_log_note",
        level=Level.DRAFT,
        needs=("chatter.note",),
        show="_show_note",
        arguments=schema.arguments(
            {**_PLAIN_MODEL, "text": schema.text(max_length=10_000), **_KEY}, _RECORD
        ),
        result=schema.result(message_id={"type": "integer"}, url={"type": "string"}, **_WRITTEN),
    )
    def _log_note(self, call: Call, model: str, text: str, **given: Any) -> Json:
        """Log an internal note, at once. Nobody is mailed."""
        payload = {"id": gate.to_post_on(call, model, given, "note"), "text": text}
        return dict(self.env["agent.proposal"]._submit(call, "note", model, payload))

    def _show_note(self, call: Call, **kept: Any) -> Json:
        if "proposal_id" in kept:
            return dict(self.env["agent.proposal"]._show(call, **kept))
        record = call.env[kept["model"]].browse(kept["record_id"])
        call.touched(record._name, record.ids)
        return {"message_id": kept["message_id"], "url": record_url(record)}

    @tool(
        "odoo_schedule_activity",
        level=Level.DRAFT,
        needs=("chatter.activity",),
        show="_show_activity",
        arguments=schema.arguments(
            {**_PLAIN_MODEL, "summary": schema.text(), "due": schema.day(), **_KEY},
            {
                **_RECORD,
                "user_id": schema.record_id("Default: your user."),
                "user": schema.text(),
                "note": schema.text(max_length=2000),
            },
        ),
        result=schema.result(
            activity={"type": "object", "description": "id, summary, due, user, record"},
            **_WRITTEN,
        ),
    )
    def _schedule_activity(self, call: Call, model: str, **given: Any) -> Json:
        """Set a to-do on a record, at once."""
        payload: Json = {
            "id": gate.to_post_on(call, model, given, "activity"),
            "user_id": writing.assignee_id(call, given),
            **{key: given[key] for key in ("summary", "due", "note") if key in given},
        }
        return dict(self.env["agent.proposal"]._submit(call, "activity", model, payload))

    def _show_activity(self, call: Call, **kept: Any) -> Json:
        """On a replay it may be done already, or its record out of scope."""
        if "proposal_id" in kept:
            return dict(self.env["agent.proposal"]._show(call, **kept))
        model, record_id, activity_id = kept["model"], kept["record_id"], kept["activity_id"]
        call.touched(model, [record_id])
        visible = gate.scope_for(call, model, "activity").among([record_id])
        found = listing.page(call, [("id", "=", activity_id if visible else 0)], 1)["activities"]
        return {"activity": found[0] if found else {"id": activity_id}}

    @tool(
        "odoo_list_activities",
        level=Level.READ,
        needs=("chatter.activities",),
        arguments=schema.arguments(optional={"due_by": schema.day(), **schema.PAGING}),
        result=schema.page("activities", "id, summary, due, overdue, user, record, note"),
    )
    def _list_activities(
        self, call: Call, due_by: str | None = None, limit: int | None = None, offset: int = 0
    ) -> Json:
        """Your user's open to-dos, earliest first."""
        return listing.operators_page(call, due_by, limit, offset)

    @tool(
        "odoo_update_activity",
        level=Level.DRAFT,
        needs=("chatter.activity",),
        by_name=True,
        show="_show_update",
        arguments=schema.arguments(
            {"activity_ids": schema.array(schema.record_id(), max_items=100), **_KEY},
            {"done": schema.flag(), "feedback": schema.text(max_length=2000), "due": schema.day()},
        ),
        result=schema.result(activities={"type": "array"}, **_WRITTEN),
    )
    def _update_activity(self, call: Call, activity_ids: list[int], **given: Any) -> Json:
        """Tick off or move your user's to-dos."""
        given = {key: value for key, value in given.items() if value}
        if ("done" in given) == ("due" in given) or ("feedback" in given and "due" in given):
            raise invalid("Give either done, with any feedback, or due.")
        found = todos.own(call, activity_ids)
        payload, model = {"activity_ids": sorted(found.ids), **given}, found[0].res_model
        call.touched(model, [one.res_id for one in found if one.res_model == model])
        return dict(self.env["agent.proposal"]._submit(call, "activities", model, payload))

    def _show_update(self, call: Call, **kept: Any) -> Json:
        if "proposal_id" in kept:
            return dict(self.env["agent.proposal"]._show(call, **kept))
        if kept["done"]:
            return {"activities": [{"id": one, "done": True} for one in kept["activity_ids"]]}
        moved = [*listing.of_operator(call), ("id", "in", kept["activity_ids"])]
        return {"activities": listing.page(call, moved, None)["activities"]}

    @tool(
        "odoo_attach_file",
        level=Level.DRAFT,
        needs=("chatter.attach",),
        show="_show_file",
        arguments=schema.arguments(
            {**_PLAIN_MODEL, "id": schema.record_id(), "attachment_id": schema.record_id(), **_KEY}
        ),
        result=schema.result(attachment_id={"type": "integer"}, url={"type": "string"}, **_WRITTEN),
    )
    def _attach_file(self, call: Call, model: str, attachment_id: int, **given: Any) -> Json:
        """Copy a file that you can read onto a record."""
        record_id = gate.to_post_on(call, model, given, "attach")
        name = attachments.in_scope(call, attachment_id).name
        payload = {"id": record_id, "attachment_id": attachment_id, "name": name}
        return dict(self.env["agent.proposal"]._submit(call, "attach", model, payload))

    def _show_file(self, call: Call, **kept: Any) -> Json:
        if "proposal_id" in kept:
            return dict(self.env["agent.proposal"]._show(call, **kept))
        record = call.env[kept["model"]].browse(kept["record_id"])
        call.touched(record._name, record.ids)
        return {"attachment_id": kept["attachment_id"], "url": record_url(record)}

    @tool(
        "odoo_propose_message",
        title="Propose emails",
        level=Level.DRAFT,
        needs=("chatter.message",),
        show="_show_emails",
        arguments=schema.arguments(
            {"messages": schema.array(_EMAIL, max_items=emails.MAX_MESSAGES), **_KEY}
        ),
        result=PROPOSAL,
    )
    def _propose_message(self, call: Call, messages: list[Json]) -> Json:
        """Email records' own customer or vendor as your user, after approval."""
        payload = {"messages": [emails.tidy(message) for message in messages]}
        proposals, model = self.env["agent.proposal"], messages[0]["model"]
        proposal = proposals._propose(call, "message", model, payload)
        for about in dict.fromkeys((one["model"], one["id"]) for one in messages):
            for other in filing.waiting_changes(proposals, call, *about):
                message = (
                    f"Your proposal {other} would still change this record, and the email does not"
                    " wait for it. Withdraw the email, and propose it once that is decided."
                )
                warning = {"code": "change_waits", "message": message, "proposal_id": other}
                call.remarks.warnings.append(warning)
        return {"proposal_id": proposal.id}

    def _show_emails(self, call: Call, proposal_id: int) -> Json:
        return dict(self.env["agent.proposal"]._show(call, proposal_id=proposal_id)["proposal"])

    def _operations(self) -> Json:
        return {
            **super()._operations(),
            "note": writing.Note,
            "attach": writing.File,
            "activity": writing.Reminder,
            "activities": todos.Update,
            "message": emails.Emails,
        }

    def _parts(self) -> list[Part]:
        return [
            Part(
                of=PARTNER, key="activities", tool="odoo_list_activities", method="_activities_on"
            ),
            Part(of=PARTNER, key="messages", tool="odoo_read_messages", method="_messages_on"),
        ]

    def _activities_on(self, call: Call, record: Records) -> list[Json]:
        gate.scope_for(call, record._name, "activities").as_readable().get(record.id)
        page = listing.page(call, listing.on(record), _MESSAGES_IN_A_PART)
        rows = parts.first(call, "activities", page, "odoo_list_activities")
        return [{k: v for k, v in row.items() if k not in ("record", "note")} for row in rows]

    def _messages_on(self, call: Call, record: Records) -> list[Json]:
        scope = gate.scope_for(call, record._name, "read")
        own = scope.as_readable().get(record.id)
        page = messages.page(scope, own, _MESSAGES_IN_A_PART, 0, _LENGTH_IN_A_PART)
        return parts.first(call, "messages", page, "odoo_read_messages")
