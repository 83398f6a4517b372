"""Reports every write to the trace. Without one that costs a variable's look-up and no query."""

from typing import Any

from odoo import api, models

from ..kernel.executor.trace import current
from ..kernel.orm.types import Records


class Base(models.AbstractModel):
    _inherit = "base"

    def write(self, vals: dict[str, Any]) -> Any:
        if (trace := current()) and vals:
            trace.assigning(self, vals)
        return super().write(vals)

    def _write_multi(self, vals_list: list[dict[str, Any]]) -> Any:
        if trace := current():
            trace.storing(self, {name for vals in vals_list for name in vals})
        return super()._write_multi(vals_list)

    @api.model
    def _create(self, data_list: list[dict[str, Any]]) -> Records:
        records = super()._create(data_list)
        if trace := current():
            trace.created[self._name].update(records.ids)
        return records

    def unlink(self) -> Any:
        if trace := current():
            trace.deleted[self._name].update(self.ids)
        return super().unlink()
