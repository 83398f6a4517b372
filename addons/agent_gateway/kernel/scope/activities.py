"""The open activities on records in scope."""

from functools import partial

from ..core.canonical import Json
from ..core.domain import Domain
from ..core.errors import Refusal
from ..core.markup import plain_text
from ..core.text import cut
from ..orm.types import Records
from . import free_text, hand_over, rendering
from .call import Call
from .scope import Scope

MAX_NOTE = 300


def page(call: Call, domain: Domain, limit: int | None, offset: int = 0) -> Json:
    size = call.page_size(limit)
    found = search(call, domain, size + 1, offset)
    rows = _rows(call, found[:size])
    call.rows_read += len(rows)
    return {"activities": rows, "returned": len(rows), "has_more": len(found) > size}


def search(call: Call, domain: Domain, limit: int | None = None, offset: int = 0) -> Records:
    # sudo: activities are closed to agents. Each domain names only records in scope.
    activities = call.env["mail.activity"].sudo()
    return activities.search(domain, order="date_deadline, id", limit=limit, offset=offset)


def operators_page(call: Call, due_by: str | None, limit: int | None, offset: int) -> Json:
    domain = [*of_operator(call), *([("date_deadline", "<=", due_by)] if due_by else [])]
    scopes = _scopes(call)
    models = ", ".join(scope.grant.model for scope in scopes) or "no model"
    call.remarks.notes.append(f"Only activities on {models} are listed.")
    for scope in scopes:
        scope.state_view()
    found = page(call, domain, limit, offset)
    ids = None if offset or found["has_more"] else [row["id"] for row in found["activities"]]
    call.listing = hand_over.Listing("mail.activity", partial(search, call, domain), ids)
    return found


def of_operator(call: Call) -> Domain:
    if not call.caller.operator_id:
        raise Refusal("policy_denied", "This key has no operator, whose activities these would be.")
    on: Domain = [("id", "=", 0)]
    for scope in _scopes(call):
        on = ["|", *on, "&", ("res_model", "=", scope.grant.model), ("res_id", "in", scope.query())]
    return [("user_id", "=", call.caller.operator_id), *on]


def _scopes(call: Call) -> list[Scope]:
    scopes = (Scope(call, g) for g in call.policy.grants.values() if "activities" in g.chatter)
    return [scope for scope in scopes if scope.is_open()]


def on(record: Records) -> Domain:
    return [("res_model", "=", record._name), ("res_id", "=", record.id)]


def _rows(call: Call, found: Records) -> list[Json]:
    today = call.today

    def hide(activity: Records, text: str) -> str:
        ids = found.filtered(lambda one: one.res_model == activity.res_model).mapped("res_id")
        record = call.env[activity.res_model].browse(activity.res_id).with_prefetch(ids)
        return free_text.hide(call, text, record)

    call.subjects.show(found._name, found.ids, ["date_deadline", "note", "summary", "user_id"])
    for one in found:
        call.subjects.show(one.res_model, [one.res_id], ["activity_ids"])
    names = {
        model: rendering.record_names(call, model, own.mapped("res_id"))
        for model, own in found.grouped("res_model").items()
    }
    rows = [
        {
            "id": one.id,
            "summary": hide(one, one.summary or one.activity_type_id.name or ""),
            "due": one.date_deadline.isoformat(),
            "overdue": one.date_deadline < today,
            "user": one.user_id and {"id": one.user_id.id, "name": one.user_id.name},
            "record": {
                "model": one.res_model,
                **rendering.link(call, one.res_model, one.res_id, names[one.res_model]),
            },
            "note": cut(hide(one, plain_text(one.note)), MAX_NOTE),
        }
        for one in found
    ]
    return [{key: value for key, value in row.items() if value} for row in rows]
