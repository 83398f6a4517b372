"""The scheduled job that signs checkpoints. Stored jobs call it by these names."""

import logging

from odoo import models

from ..admin import verifying
from ..kernel.audit.notary import CheckpointSigner
from ..kernel.audit.verification import Fault

_logger = logging.getLogger(__name__)


class AuditNotary(models.AbstractModel):
    _name = "agent.audit.notary"
    _description = "Agent Audit Notary"

    def _checkpoint_on_schedule(self) -> None:
        """It logs instead of raising, since Odoo switches off a job that keeps failing."""
        notary = CheckpointSigner(self.env)
        try:
            notary.checkpoint("scheduled")
            if warning := notary.warning():
                _logger.warning("%s", warning)
        except (Fault, OSError) as error:
            _logger.error("No audit checkpoint was signed. Run verify-audit. %s", error)
            verifying.record_failure(self.env, f"No checkpoint was signed. {error}")
