"""A rehearsal keeps its files in the database, where the rollback removes them."""

from typing import Any

from odoo import api, models

from ..kernel.executor.trace import is_rehearsal


class Attachment(models.Model):
    _inherit = "ir.attachment"

    @api.model
    def _storage(self) -> Any:
        return "db" if is_rehearsal() else super()._storage()

    @api.model
    def _file_delete(self, fname: str) -> Any:
        return None if is_rehearsal() else super()._file_delete(fname)
