"""Approved emails that were not sent with their commit go out with Odoo's own queue."""

import logging
from typing import Any

from odoo import api, models
from odoo.service.model import PG_CONCURRENCY_EXCEPTIONS_TO_RETRY

from ..kernel.executor import mailing

_logger = logging.getLogger(__name__)


class Mail(models.Model):
    _inherit = "mail.mail"

    @api.model
    def process_email_queue(self, *args: Any, **kwargs: Any) -> Any:
        result = super().process_email_queue(*args, **kwargs)
        mailing.waiting(self.env)._send_approved()
        return result

    def _send_approved(self) -> None:
        for mail in self:
            try:
                mailing.send_once(mail)
            except PG_CONCURRENCY_EXCEPTIONS_TO_RETRY:
                _logger.info("Mail %s was taken by another worker", mail.id)
