"""Odoo 19 checks a field's groups at each use, so Odoo's own code borrows those rights too."""

from typing import Any

from odoo import models

from ..kernel import compat
from ..kernel.orm.types import Field
from ..kernel.scope import borrowing


class Base(models.AbstractModel):
    _inherit = "base"

    def _check_field_access(self, field: Field, operation: Any) -> None:
        """What a scope shows is decided by ``_has_field_access``, which this leaves as it is."""
        loan = borrowing.current()
        if loan and loan.is_for_writing and loan.is_to(self.env):
            if not loan.operator_id:
                if operation == "read" and field.groups not in (".", "base.group_system"):
                    return
            elif compat.may_access_field(self.with_user(loan.operator_id), field, operation):
                return
        super()._check_field_access(field, operation)
