"""The messages that a change would send, each with its recipients and its text."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple
from urllib.parse import urlsplit

from odoo.tools import html2plaintext
from odoo.tools.mail import email_normalize_all

from ..core.errors import Refusal
from ..core.shapes import without_tokens
from ..core.text import cut
from ..orm.types import Env, Records
from ..scope.colleagues import is_agent
from .plan import Message, Plan
from .trace import Trace

MAX_TEXT = 20_000
_KNOWN_LATER_WORK = tuple(
    f"odoo.addons.{name}"
    for name in (
        *("base.models.ir_cron", "bus.models.", "mail.models.mail_mail"),
        *("account.models.partner", "agent_gateway.kernel."),
    )
)


def note_queued(trace: Trace) -> None:
    """Report those that wait in Odoo's queues, where the hold on sending has left them."""
    for model, queue in QUEUES.items():
        if ids := trace.created.get(model):
            # sudo: the queues are closed to users. What they hold is shown to the approver only.
            for row in trace.env[model].sudo().browse(sorted(ids)).exists():
                message = queue.describe(row)
                if message and model == "mail.mail" and row.id in trace.asked_mails:
                    message["asked"] = True
                trace.report(message, trace.automated.get((model, row.id)))


def _mail(mail: Records) -> Message | None:
    typed = email_normalize_all(f"{mail.email_to or ''},{mail.email_cc or ''}")
    return _message("mail", mail.recipient_ids, typed, mail.subject, _plain(mail.body_html))


def _sms(sms: Records) -> Message | None:
    number = " ".join(filter(None, (sms.partner_id.name, sms.number)))
    return _message("sms", sms.partner_id.browse(), [number or "?"], None, sms.body)


def _letter(letter: Records) -> Message | None:
    to = [letter.partner_id.name or "?"]
    return _message("letter", letter.partner_id.browse(), to, letter.display_name, "")


def _postponed(schedule: Records) -> Message | None:
    """Odoo picks the recipients when it is due, from the followers."""
    message = schedule.mail_message_id
    followed = [("res_model", "=", message.model), ("res_id", "=", message.res_id)]
    partners = message.partner_ids | schedule.env["mail.followers"].search(followed).partner_id
    return _message("mail", partners, [], message.subject, _plain(message.body))


def _planned(message: Records) -> Message | None:
    return _message("mail", message.partner_ids, [], message.subject, _plain(message.body))


def _job(job: Records) -> Message:
    return _to_a_machine("job", f"{job.model_name}.{job.method_name}", job.name or "")


class Queue(NamedTuple):
    addon: str
    describe: Callable[[Records], Message | None]


QUEUES = {
    "mail.mail": Queue("mail", _mail),
    "sms.sms": Queue("sms", _sms),
    "snailmail.letter": Queue("snailmail", _letter),
    "mail.message.schedule": Queue("mail", _postponed),
    "mail.scheduled.message": Queue("mail", _planned),
    "queue.job": Queue("queue_job", _job),
}


def of_webhook(action: Records) -> Message:
    """Only its host is shown, since the rest of its address is often the secret that opens it."""
    action = action.sudo()  # sudo: an automation is configuration, and is shown to people only.
    host = urlsplit(action.webhook_url or "").hostname or "?"
    sent = ", ".join(action.webhook_field_ids.mapped("field_description"))
    return _to_a_machine("webhook", host, action.name, sent)


def of_later_work(function: Callable[[], object]) -> Message | None:
    """None for what only wakes Odoo's own workers, or sends what is in a queue above."""
    while isinstance(function, partial):
        function = function.func
    module = str(getattr(function, "__module__", None))
    if module.startswith(_KNOWN_LATER_WORK):
        return None
    name = f"{module.removeprefix('odoo.addons.')}.{getattr(function, '__name__', '?')}"
    return _to_a_machine("job", name, "")


def _to_a_machine(channel: str, to: str, subject: str, text: str = "") -> Message:
    return Message(channel=channel, to=[to], outside=[to], subject=subject, text=text)


def of_push(message: Records, partner_ids: list[int | None]) -> Message | None:
    """A notification as it would reach those of its recipients who have a device."""
    if not (ids := list(filter(None, partner_ids))):
        return None
    # sudo: devices are closed to users. Only whose they are is used.
    devices = message.sudo().env["mail.push.device"].search([("partner_id", "in", ids)])
    own = message.with_env(devices.env)
    return _message("push", devices.partner_id, [], own.subject, _plain(own.body))


def _message(
    channel: str, partners: Records, typed: Sequence[str], subject: str | None, text: str | None
) -> Message | None:
    """An address that was typed is inside the company only if an internal user has it."""
    staff = _staff_addresses(partners.env, typed) if channel == "mail" else set()
    inside = {address: address in staff for address in typed}
    for partner in partners.filtered(lambda one: not is_agent(one)):
        name = f"{partner.name} <{partner.email}>" if partner.email else partner.name
        inside[name or f"#{partner.id}"] = not partner.partner_share
    if not (to := sorted(inside)):
        return None
    return Message(
        channel=channel,
        to=to,
        outside=[name for name in to if not inside[name]],
        subject=subject or "",
        text=cut(without_tokens(text or ""), MAX_TEXT),
    )


def _staff_addresses(env: Env, addresses: Sequence[str]) -> set[str]:
    if not addresses:
        return set()
    users = env["res.users"].search([("share", "=", False), ("email_normalized", "in", addresses)])
    return set(users.mapped("email_normalized"))


def _plain(html: str | None) -> str:
    return str(html2plaintext(html or "", include_references=False))


def leaving(messages: Iterable[Message]) -> Counter[tuple[str, str]]:
    """Each channel and outsider that needs a person, with how often it occurs."""
    untrusted = (one for one in messages if "trusted" not in one)
    return Counter((one["channel"], name) for one in untrusted for name in one["outside"])


def were_shown(messages: Iterable[Message], plan: Plan) -> bool:
    shown = Counter((one["channel"], name) for one in plan.messages for name in one["outside"])
    return leaving(messages) <= shown


def check_shown(trace: Trace, approved: Plan) -> None:
    if not were_shown(trace.messages, approved):
        message = "Odoo would now send a message that the approver was not shown."
        raise Refusal("stale", f"{message} Nothing was written or sent.").because("message")
