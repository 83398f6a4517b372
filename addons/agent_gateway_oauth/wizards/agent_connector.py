"""The connector's address, and what to do with it in each client."""

import shlex

from odoo import api, fields, models
from odoo.addons.agent_gateway.api import Json

from .. import settings

_TRIAL = "http://127.0.0.1:8765/mcp"
_CLAUDE_CODE = "claude mcp add --scope user --transport http odoo"


class Connector(models.TransientModel):
    _name = "agent.connector"
    _description = "Connector"

    address = fields.Char(compute="_compute_steps")
    is_trial = fields.Boolean(compute="_compute_steps")
    serve_command = fields.Char(compute="_compute_steps")
    doctor_command = fields.Char(compute="_compute_steps")
    claude_code_command = fields.Char(compute="_compute_steps")

    @api.model
    def _open(self) -> Json:
        return dict(self.create({})._get_records_action(name=self.env._("Connector"), target="new"))

    def _compute_steps(self) -> None:
        address, *_ = settings.connectors(self.env) or [_TRIAL]
        url, database, public = map(shlex.quote, (self.get_base_url(), self.env.cr.dbname, address))
        bridge = f"ODOO_URL={url} ODOO_DB={database} odoo-agent-bridge"
        self.update(
            {
                "address": address,
                "is_trial": not settings.connectors(self.env),
                "serve_command": f"{bridge} --http --public-url {public}",
                "doctor_command": f"{bridge} doctor --public-url {public}",
                "claude_code_command": f"{_CLAUDE_CODE} {public}",
            }
        )
