"""An approved email: in the operator's name, to its recipients alone, and at most once.

Odoo's own posting would also write to the record's followers, who need not be its customer. And its
queue sends a mail again if the server dies between handing it over and noting that.
"""

from collections.abc import Sequence
from datetime import datetime

from markupsafe import Markup
from odoo.fields import Command
from odoo.tools import is_html_empty

from ..core.errors import Refusal
from ..orm.types import Env, Records
from . import outgoing
from .payloads import as_paragraph

# It keeps Odoo's own queue off a mail until `send_waiting` has taken it.
_NEVER = datetime(9000, 1, 1)
_WAITING = [("state", "=", "outgoing"), ("scheduled_date", "=", _NEVER)]


def addressed(partners: Records) -> Records:
    """The same contacts, if each has an email address."""
    # sudo: an address is only checked and shown to the approver. The agent never gets it.
    found = partners.sudo()
    for lacking in found.filtered(lambda partner: not partner.email_normalized):
        message = f"The contact {lacking.id} has no email address. Give another contact as to."
        raise Refusal("business_rule", message).because("no_address")
    return found


def body(sender: Records, text: str) -> Markup:
    signature = "" if is_html_empty(sender.signature) else sender.signature
    return as_paragraph(text) + Markup(signature)


def queue(
    record: Records, sender: Records, to: Records, subject: str, text: str, files: Sequence[Records]
) -> Records:
    """Show it in the record's chatter, and have it sent once the transaction is committed."""
    # sudo: Odoo's own posting makes these rows so too. The sender's right to post is checked.
    env, html = record.sudo().env, body(sender, text)
    message = env["mail.message"].create(
        {
            "model": record._name,
            "res_id": record.id,
            "record_company_id": env.company.id,
            "message_type": "comment",
            "subtype_id": env.ref("mail.mt_comment").id,
            "author_id": sender.partner_id.id,
            "email_from": sender.email_formatted,
            "subject": subject,
            "body": html,
            "partner_ids": [Command.set(to.ids)],
            "attachment_ids": [Command.set([file.id for file in files])],
        }
    )
    mail = env["mail.mail"].create(
        {
            "mail_message_id": message.id,
            "body_html": html,
            "recipient_ids": [Command.set(to.ids)],
            "auto_delete": True,
            "scheduled_date": _NEVER,
        }
    )
    notified = {"mail_message_id": message.id, "mail_mail_id": mail.id, "is_read": True}
    notified |= {"author_id": sender.partner_id.id, "notification_type": "email"}
    env["mail.notification"].create([{**notified, "res_partner_id": one.id} for one in to])
    outgoing.hold(mail, "_send_approved")
    return mail


def waiting(env: Env) -> Records:
    # sudo: the queue is closed to users. These have been approved, and are only sent.
    return env["mail.mail"].sudo().search(_WAITING, order="id")


def send_once(mail: Records) -> None:
    """It is stored as failed before it is handed over, so after a crash a person decides."""
    registry, env = mail.env.registry, mail.env
    why = env._("Sending was interrupted. It may have arrived, so ask before you send it again.")
    with registry.cursor() as cr:
        # Raw query: the ORM of Odoo 18 has no row lock. Whoever holds it is sending the mail.
        cr.execute("SELECT id FROM mail_mail WHERE id = %s FOR UPDATE SKIP LOCKED", [mail.id])
        mine = [("id", "in", [row[0] for row in cr.fetchall()])]
        if not (own := mail.with_env(env(cr=cr)).search([*mine, *_WAITING])):
            return
        failed = {"failure_type": "unknown", "failure_reason": why}
        own.write({**failed, "state": "exception", "scheduled_date": False})
        own.notification_ids.write({**failed, "notification_status": "exception"})
    with registry.cursor() as cr:
        own = mail.with_env(env(cr=cr))
        own.write({"state": "outgoing", "failure_type": False, "failure_reason": False})
        own.send()
