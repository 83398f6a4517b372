"""The secret behind hash masks, digests and approvals."""

import secrets

from odoo import api, models

PARAMETER = "agent_gateway.secret"


class Secret(models.AbstractModel):
    _name = "agent.secret"
    _description = "Agent Gateway Secret"

    @api.model
    def _generate(self) -> None:
        parameters = self.env["ir.config_parameter"]
        if not parameters.get_param(PARAMETER):
            parameters.set_param(PARAMETER, secrets.token_hex(32))

    def _get(self) -> str:
        # sudo: the gateway's own configuration, which never leaves the server.
        secret = self.env["ir.config_parameter"].sudo().get_param(PARAMETER)
        if not secret:
            raise RuntimeError(f"The parameter {PARAMETER} is gone. Upgrade agent_gateway.")
        return str(secret)
