"""Keeps agents' text from becoming a formula in Odoo's XLSX and CSV exports."""

from typing import Any

from odoo import models

from ..kernel.core.text import inert


class InertExport(models.AbstractModel):
    _name = "agent.inert.export"
    _description = "Agent Gateway Inert Export"

    def _export_rows(self, *args: Any, **kwargs: Any) -> list[list[Any]]:
        rows = super()._export_rows(*args, **kwargs)
        return [[inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
