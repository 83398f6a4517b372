"""The messages that a change would send, each with its recipients and its text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from odoo.tools import html2plaintext
from odoo.tools.mail import email_normalize_all

from ..core.shapes import without_tokens
from ..core.text import cut
from ..orm.types import Env, Records
from ..scope.colleagues import is_agent
from .plan import Message
from .trace import Trace

MAX_TEXT = 20_000


def queued(trace: Trace) -> Iterator[Message]:
    """Those that wait in Odoo's queues, since the seal has held them."""
    for model, describe in _QUEUES.items():
        if ids := trace.created.get(model):
            # sudo: the queues are closed to users. What they hold is shown to the approver only.
            yield from filter(None, map(describe, trace.env[model].sudo().browse(ids).exists()))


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


_QUEUES = {
    "mail.mail": _mail,
    "sms.sms": _sms,
    "snailmail.letter": _letter,
    "mail.message.schedule": _postponed,
    "mail.scheduled.message": _planned,
}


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


def outsiders(messages: Iterable[Message]) -> Counter[tuple[str, str]]:
    return Counter((one["channel"], name) for one in messages for name in one["outside"])
