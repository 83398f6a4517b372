"""Reports every write to its watcher. Without one that costs a variable's look-up and no query."""

from typing import Any

from odoo import api, models

from ..kernel import compat
from ..kernel.executor.trace import current, watcher
from ..kernel.orm.types import Field, Records
from ..kernel.scope import borrowing


class Base(models.AbstractModel):
    _inherit = "base"

    def write(self, vals: dict[str, Any]) -> Any:
        if (watching := watcher()) and vals and any(self._ids):
            watching.assigning(self.filtered("id"), vals)
        return super().write(vals)

    def _write_multi(self, vals_list: list[dict[str, Any]]) -> Any:
        if trace := current():
            trace.storing(self, {name for vals in vals_list for name in vals})
        return super()._write_multi(vals_list)

    def _compute_field_value(self, field: Field) -> Any:
        if field.store and (trace := current()) and any(self._ids):
            trace.linking(self.filtered("id"), [f.name for f in self.pool.field_computed[field]])
        return super()._compute_field_value(field)

    @api.model
    def _create(self, data_list: list[dict[str, Any]]) -> Records:
        if watching := watcher():
            watching.creating(self)
        records = super()._create(data_list)
        if trace := current():
            trace.has_created(records)
        return records

    def unlink(self) -> Any:
        if (watching := watcher()) and any(self._ids):
            watching.deleting(self)
        return super().unlink()

    # A granted field that Odoo keeps for some groups is open to an agent if it is to the operator.

    if compat.ODOO_19:

        def _has_field_access(self, field: Field, operation: Any) -> bool:
            loan = borrowing.current()
            is_lent = loan and loan.opens(self, field, operation)
            return bool(is_lent or super()._has_field_access(field, operation))

        def _check_field_access(self, field: Field, operation: Any) -> None:
            """Odoo's own code uses further fields during a change, which no scope shows."""
            if not ((loan := borrowing.current()) and loan.lends(self, field, operation)):
                super()._check_field_access(field, operation)

    else:

        @api.model
        def check_field_access_rights(self, operation: str, field_names: Any) -> Any:
            if not (field_names and (loan := borrowing.current())):
                return super().check_field_access_rights(operation, field_names)
            fields = filter(None, map(self._fields.get, field_names))
            lent = {f.name for f in fields if f.groups and loan.opens(self, f, operation)}
            if others := [name for name in field_names if name not in lent]:
                super().check_field_access_rights(operation, others)
            return field_names
