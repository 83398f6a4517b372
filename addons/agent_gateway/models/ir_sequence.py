"""No rollback gives a number back, so a change that may not stay draws none."""

from functools import partial
from typing import Any

from odoo import models

from ..kernel.executor.numbers import PLACEHOLDER
from ..kernel.executor.trace import Mode, current


class Sequence(models.Model):
    _inherit = "ir.sequence"

    def _next(self, sequence_date: Any = None) -> Any:
        if not (trace := current()):
            return super()._next(sequence_date=sequence_date)
        if trace.mode is Mode.REHEARSAL:
            return PLACEHOLDER
        # sudo: Odoo has checked the right to it, and the number may be drawn after the loan ends.
        own: Any = self.sudo()
        draw = partial(super(Sequence, own)._next, sequence_date=sequence_date)
        return trace.numbers.next(own, sequence_date, draw, trace.created["ir.sequence.date_range"])
