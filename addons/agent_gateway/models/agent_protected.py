"""Rows that only the gateway's own code may create, change or delete."""

from typing import Any

from odoo import api, models
from odoo.exceptions import AccessError

from ..kernel.orm.protected import gateway_sudo, is_gateway
from ..kernel.orm.types import Records


class Protected(models.AbstractModel):
    """Import, copy, ``web_save`` and ``sudo()`` all pass through these three methods."""

    _name = "agent.protected"
    _description = "Agent Gateway Protected Record"

    def _gateway_sudo(self) -> Records:
        return gateway_sudo(self)

    def _check_gateway_writes(self) -> None:
        if not is_gateway(self.env):
            raise AccessError(self.env._("Only the agent gateway itself writes these records."))

    @api.model_create_multi
    def create(self, vals_list: list[dict[str, Any]]) -> Records:
        self._check_gateway_writes()
        return super().create(vals_list)

    def write(self, vals: dict[str, Any]) -> Any:
        if self and vals:
            self._check_gateway_writes()
        return super().write(vals)

    def unlink(self) -> Any:
        if self:
            self._check_gateway_writes()
        return super().unlink()
