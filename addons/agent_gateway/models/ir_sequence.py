from typing import Any

from odoo import models

from ..kernel.executor.sealing import is_rehearsal

NUMBER_PLACEHOLDER = "(number given on approval)"


class Sequence(models.Model):
    _inherit = "ir.sequence"

    def _next(self, sequence_date: Any = None) -> Any:
        """No rollback gives a number back."""
        return NUMBER_PLACEHOLDER if is_rehearsal() else super()._next(sequence_date=sequence_date)
