"""Reminders for colleagues, on records in scope."""

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal, invalid
from ...kernel.core.text import inert, reveal
from ...kernel.orm.types import Records
from ...kernel.scope import choosing, colleagues
from ...kernel.scope.call import Call
from . import notes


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
