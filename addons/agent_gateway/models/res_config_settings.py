"""The switches and limits that hold for all agents."""

from typing import Any

from odoo import fields, models

from ..audit import outbox
from ..pipeline.settings import DEFAULT_TIMEOUT_SECONDS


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

    def _recorded_agent_settings(self) -> list[str]:
        """Those whose changes go to the audit."""
        return ["agent_stop_calls", "agent_stop_writes", "agent_timeout_seconds"]

    def set_values(self) -> Any:
        before = self.default_get(self._recorded_agent_settings())
        for name in self._recorded_agent_settings():
            if self[name] != (before.get(name) or False):
                summary = f"{self._fields[name].string}: {self[name]}"
                outbox.post(self.env, {"event": "policy", "status": "ok", "summary": summary})
        return super().set_values()
