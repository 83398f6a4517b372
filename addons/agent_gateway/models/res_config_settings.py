"""The switches and limits that hold for all agents."""

import math
from typing import Any

from odoo import api, fields, models
from odoo.exceptions import ValidationError

from ..kernel.audit import outbox
from ..kernel.door.settings import (
    DEFAULT_TIMEOUT_SECONDS,
    MAX_RETENTION_DAYS,
    MAX_TIMEOUT_SECONDS,
    timeout_seconds,
)


class Settings(models.TransientModel):
    _inherit = "res.config.settings"

    agent_stop_calls = fields.Boolean(
        "Stop All Calls",
        config_parameter="agent_gateway.stop_calls",
        help="Every agent's calls are refused.",
    )
    agent_stop_writes = fields.Boolean(
        "Stop All Writes",
        config_parameter="agent_gateway.stop_writes",
        help="Agents can still read. No draft or proposal is made, and none is applied.",
    )
    agent_timeout_seconds = fields.Integer(
        "Query Time Limit",
        config_parameter="agent_gateway.timeout_seconds",
        default=DEFAULT_TIMEOUT_SECONDS,
        help="Seconds that one database query of a call may take.",
    )
    agent_calls_per_minute = fields.Integer(
        related="company_id.agent_calls_per_minute", readonly=False
    )

    agent_retention_days = fields.Integer(
        "Keep Closed Proposals",
        config_parameter="agent_gateway.retention_days",
        help="Days until closed proposals, and the values that agents replaced, are removed."
        " 0 keeps them for ever. The audit stays.",
    )

    @api.constrains("agent_timeout_seconds", "agent_retention_days")
    def _check_agent_settings(self) -> None:
        for settings in self:
            if not 1 <= settings.agent_timeout_seconds <= MAX_TIMEOUT_SECONDS:
                message = self.env._(
                    "The query time limit is from 1 to %s seconds.", MAX_TIMEOUT_SECONDS
                )
                raise ValidationError(message)
            if not 0 <= settings.agent_retention_days <= MAX_RETENTION_DAYS:
                message = self.env._(
                    "Closed proposals are kept from 0 to %s days.", MAX_RETENTION_DAYS
                )
                raise ValidationError(message)

    @api.model
    def default_get(self, fields_list: Any) -> Any:
        """A limit stored out of range must not keep people from saving other settings."""
        values = super().default_get(fields_list)
        if "agent_timeout_seconds" in values:
            values["agent_timeout_seconds"] = math.ceil(timeout_seconds(self.env))
        return values

    def _recorded_agent_settings(self) -> list[str]:
        """Those whose changes go to the audit."""
        return [
            "agent_stop_calls",
            "agent_stop_writes",
            "agent_timeout_seconds",
            "agent_retention_days",
        ]

    def set_values(self) -> Any:
        before = self.default_get(self._recorded_agent_settings())
        for name in self._recorded_agent_settings():
            if self[name] != (before.get(name) or False):
                summary = f"{self._fields[name].string}: {self[name]}"
                outbox.post(self.env, {"event": "policy", "status": "ok", "summary": summary})
        return super().set_values()
