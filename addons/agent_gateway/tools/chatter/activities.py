"""Reminders for colleagues, on records in scope."""

from odoo.tools import html2plaintext

from ...kernel.core.canonical import Json
from ...kernel.core.domain import Domain
from ...kernel.core.errors import Refusal, invalid
from ...kernel.core.text import cut, inert, reveal
from ...kernel.orm.types import Records
from ...kernel.scope import choosing, colleagues, rendering
from ...kernel.scope.call import Call
from ...kernel.scope.scope import Scope
from . import gate, notes

MAX_NOTE = 300


def _activities(call: Call) -> Records:
    # sudo: activities are closed to agents. Only those of records in scope are returned.
    return call.env["mail.activity"].sudo()


def schedule(call: Call, record: Records, given: Json) -> Records:
    user = _assignee(call, record, _meant(call, given) or call.caller.operator_id)
    # sudo: an agent's user may not schedule. The context keeps Odoo from sending mail.
    own = record.sudo().with_context(mail_activity_quick_update=True)
    return own.activity_schedule(
        "mail.mail_activity_data_todo",
        date_deadline=given["due"],
        summary=inert(reveal(" ".join(given["summary"].split()))),
        note=notes.signed(call, given.get("note", "")),
        user_id=user.id,
        automated=False,  # Or Odoo's own code could take it for one of its own, and close it.
    )


def _meant(call: Call, given: Json) -> int | None:
    if "user" not in given:
        return given.get("user_id")
    narrowed = [("id", "=", given["user_id"])] if "user_id" in given else []
    return choosing.colleague(call, given["user"], narrowed)


def _assignee(call: Call, record: Records, user_id: int | None) -> Records:
    if not user_id:
        raise invalid("This key has no operator, so user_id is required, or a name as user.")
    user = colleagues.staff(call, [("id", "=", user_id)])
    if not user:
        raise Refusal(
            "not_found", f"No colleague has the id {user_id}. odoo_search_user finds them."
        )
    if not record.with_user(user).has_access("read"):
        raise Refusal("policy_denied", "That colleague may not read this record. Choose another.")
    return user


def page(call: Call, domain: Domain, limit: int | None, offset: int = 0) -> Json:
    size = call.page_size(limit)
    found = _activities(call).search(
        domain, order="date_deadline, id", limit=size + 1, offset=offset
    )
    rows = _rows(call, found[:size])
    call.rows_read += len(rows)
    return {"activities": rows, "returned": len(rows), "has_more": len(found) > size}


def of_operator(call: Call, due_by: str | None) -> Domain:
    if not call.caller.operator_id:
        raise Refusal("policy_denied", "This key has no operator, whose activities these would be.")
    scopes = [Scope(call, g) for g in call.policy.grants.values() if "activities" in g.chatter]
    scopes = [scope for scope in scopes if scope.is_open()]
    models = ", ".join(scope.grant.model for scope in scopes) or "no model"
    call.remarks.notes.append(f"Only activities on {models} are listed.")
    on: Domain = [("id", "=", 0)]
    for scope in scopes:
        scope.state_view()
        on = ["|", *on, "&", ("res_model", "=", scope.grant.model), ("res_id", "in", scope.query())]
    due = [("date_deadline", "<=", due_by)] if due_by else []
    return [("user_id", "=", call.caller.operator_id), *due, *on]


def on(record: Records) -> Domain:
    return [("res_model", "=", record._name), ("res_id", "=", record.id)]


def _rows(call: Call, found: Records) -> list[Json]:
    today, hide = call.today, gate.masking(call)
    names = {
        model: rendering.record_names(call, model, own.mapped("res_id"))
        for model, own in found.grouped("res_model").items()
    }
    rows = [
        {
            "id": one.id,
            "summary": hide(one.summary or one.activity_type_id.name or ""),
            "due": one.date_deadline.isoformat(),
            "overdue": one.date_deadline < today,
            "user": one.user_id and {"id": one.user_id.id, "name": one.user_id.name},
            "record": {
                "model": one.res_model,
                **rendering.link(call, one.res_model, one.res_id, names[one.res_model]),
            },
            "note": cut(hide(html2plaintext(one.note or "")), MAX_NOTE),
        }
        for one in found
    ]
    return [{key: value for key, value in row.items() if value} for row in rows]
