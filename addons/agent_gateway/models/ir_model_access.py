"""Lends read rights while a policy is tried. Otherwise that costs a variable's look-up."""

from typing import Any

from odoo import api, models

from ..admin import learning


class ModelAccess(models.Model):
    _inherit = "ir.model.access"

    @api.model
    def check(self, model: str, mode: str = "read", raise_exception: bool = True) -> Any:
        if mode == "read" and (lesson := learning.current()) and lesson.lends(self.env, model):
            return True
        return super().check(model, mode, raise_exception)
