"""Messages in an agent's change. Web push leaves no row behind, so it is reported and held."""

from typing import Any

from odoo import models

from ..kernel.executor import messages, outgoing
from ..kernel.executor.trace import current
from ..kernel.orm.types import Records


class Thread(models.AbstractModel):
    _inherit = "mail.thread"

    def _notify_thread_by_web_push(
        self, message: Records, recipients_data: list[Any], *args: Any, **kwargs: Any
    ) -> Any:
        if not (trace := current()):
            return super()._notify_thread_by_web_push(message, recipients_data, *args, **kwargs)
        if push := messages.of_push(message, [data["id"] for data in recipients_data]):
            trace.report(push)
            name = "_notify_thread_by_web_push"
            outgoing.hold(self, name, message, recipients_data, *args, **kwargs)
        return None

    def _message_track_post_template(self, changes: Any) -> Any:
        # sudo: as Odoo does after a write. After a create it would need an internal user. The
        # template is the stage's own, and the trace judges its mail.
        poster: Any = self.sudo() if current() else self
        return super(Thread, poster)._message_track_post_template(changes)

    def message_post(self, **kwargs: Any) -> Any:
        # sudo: Odoo's own code posts during a change, as for a stage's SMS, and an agent's user may
        # not. The trace judges every message.
        poster: Any = self.sudo() if current() else self
        return super(Thread, poster).message_post(**kwargs)
