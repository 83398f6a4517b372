"""Makes Odoo's senders wait for a verdict. Some belong to apps that may not be installed."""

import logging

from odoo import models

from ..kernel.executor import hooks, outgoing

_logger = logging.getLogger(__name__)


class Outgoing(models.AbstractModel):
    _name = "agent.outgoing"
    _description = "Agent Gateway Hold on Sending"

    def _register_hook(self) -> None:
        """On the registry's own class, and so before any addon's override."""
        super()._register_hook()
        for _addon, model, name in outgoing.SENDERS:
            send = getattr(self.pool.get(model), name, None)
            if send and not hasattr(send, "is_held"):
                setattr(self.pool[model], name, outgoing.holding(send))
        if lacking := hooks.missing(self.env):
            _logger.error("Agents cannot write, since this Odoo has no %s", ", ".join(lacking))
