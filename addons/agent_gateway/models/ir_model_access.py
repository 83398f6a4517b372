"""Lends rights during an agent's call. Otherwise that costs a variable's look-up."""

from typing import Any

from odoo import api, models

from ..kernel.scope import borrowing


class ModelAccess(models.Model):
    _inherit = "ir.model.access"

    @api.model
    def check(self, model: str, mode: str = "read", raise_exception: bool = True) -> Any:
        if (loan := borrowing.current()) and loan.is_to(self.env):
            right = model, mode
            if right in loan.held or super().check(*right, False) or loan.covers(self.env, *right):
                loan.held.add(right)
                return True
        return super().check(model, mode, raise_exception)
