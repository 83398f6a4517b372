"""Lends rights during an agent's call. Otherwise that costs a variable's look-up."""

from typing import Any

from odoo import api, models

from ..kernel.scope import borrowing


class ModelAccess(models.Model):
    _inherit = "ir.model.access"

    @api.model
    def check(self, model: str, mode: str = "read", raise_exception: bool = True) -> Any:
        loan = borrowing.current()
        lacks = loan and loan.is_to(self.env) and not super().check(model, mode, False)
        if loan and lacks and loan.covers(self.env, model, mode):
            return True
        return super().check(model, mode, raise_exception)
