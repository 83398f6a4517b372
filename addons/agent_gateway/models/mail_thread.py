"""Web push leaves no row behind, so it is reported to the trace and held here."""

from typing import Any

from odoo import models

from ..changes import messages, sealing
from ..changes.trace import current
from ..orm.types import Records


class Thread(models.AbstractModel):
    _inherit = "mail.thread"

    def _notify_thread_by_web_push(
        self, message: Records, recipients_data: list[Any], *args: Any, **kwargs: Any
    ) -> Any:
        if sealing.current() is None:
            return super()._notify_thread_by_web_push(message, recipients_data, *args, **kwargs)
        if push := messages.of_push(message, [data["id"] for data in recipients_data]):
            if trace := current():
                trace.messages.append(push)
            name = "_notify_thread_by_web_push"
            sealing.hold(self, name, message, recipients_data, *args, **kwargs)
        return None
