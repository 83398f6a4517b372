"""Makes Odoo's senders heed the seal. Some belong to apps that the gateway does not depend on."""

from odoo import models

from ..kernel.executor import sealing


class Seal(models.AbstractModel):
    _name = "agent.seal"
    _description = "Agent Gateway Seal"

    def _register_hook(self) -> None:
        """On the registry's own class, and so before any addon's override."""
        super()._register_hook()
        for model, name in sealing.SENDERS.items():
            send = getattr(self.pool.get(model), name, None)
            if send and not hasattr(send, "heeds_the_seal"):
                setattr(self.pool[model], name, sealing.held(send))
