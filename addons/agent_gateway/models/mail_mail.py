from typing import Any

from odoo import models

from ..changes.trace import is_rehearsal


class Mail(models.Model):
    _inherit = "mail.mail"

    def send(self, *args: Any, **kwargs: Any) -> Any:
        return None if is_rehearsal() else super().send(*args, **kwargs)
