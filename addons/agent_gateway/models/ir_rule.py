"""A right that is borrowed from the operator comes with the operator's record rules."""

from typing import Any

from odoo import api, models

from ..kernel.scope import borrowing


class Rule(models.Model):
    _inherit = "ir.rule"

    @api.model
    def _compute_domain(self, model_name: str, mode: str = "read") -> Any:
        if not ((loan := borrowing.current()) and loan.is_to(self.env)):
            return super()._compute_domain(model_name, mode)
        with borrowing.suspended():
            is_own = self.env["ir.model.access"].check(model_name, mode, raise_exception=False)
            is_lent = not is_own and loan.covers(self.env, model_name, mode)
            rules: Any = self.with_user(loan.operator_id) if is_lent and loan.operator_id else self
            return super(Rule, rules)._compute_domain(model_name, mode)
