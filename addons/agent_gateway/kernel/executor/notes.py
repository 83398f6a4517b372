"""An agent's notes and to-dos: internal, plain text, and marked with who wrote them for whom."""

from typing import Any

from markupsafe import Markup
from odoo import fields

from ..core.text import reveal
from ..orm.fetching import without_prefetch
from ..orm.types import Records
from ..scope.call import Call
from .payloads import as_paragraph


def signed(call: Call, text: str) -> Markup:
    caller, env = call.caller, call.env
    names = {"agent": caller.agent, "operator": caller.operator_name}
    if caller.operator_id:
        title = env._("From agent %(agent)s for %(operator)s, not verified:", **names)
    else:
        title = env._("From agent %s, not verified:", caller.agent)
    lines = reveal("\n".join(text.replace("\t", " ").splitlines()))
    return Markup("<p><b>%s</b></p>%s") % (title, as_paragraph(lines) if text else "")


def log(call: Call, record: Records, text: str) -> Records:
    # sudo: an agent's user may not post. A logged note is internal, and notifies nobody.
    return (
        without_prefetch(record)
        .sudo()
        ._message_log(body=signed(call, text), message_type="comment")
    )


def schedule(record: Records, user: Records, **values: Any) -> Records:
    """A to-do for a colleague."""
    # sudo: an agent's user may not schedule. The context keeps Odoo from sending mail.
    own = record.sudo().with_context(mail_activity_quick_update=True)
    return own.activity_schedule("mail.mail_activity_data_todo", user_id=user.id, **values)


def ask_for_review(draft: Records, user: Records) -> None:
    # sudo: only for the language of the person, who may be of another company too.
    env = draft.with_context(lang=user.sudo().lang).env
    today = fields.Date.context_today(draft)
    schedule(draft, user, date_deadline=today, summary=env._("Review an agent's draft"))
