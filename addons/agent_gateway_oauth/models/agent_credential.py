"""Access tokens, beside the gateway's keys."""

from odoo import models
from odoo.addons.agent_gateway.api import Caller

from .. import tokens


class Credential(models.AbstractModel):
    _inherit = "agent.credential"

    def _caller(self, secret: str, resource: object) -> Caller | None:
        return tokens.caller(self.env, secret, resource) or super()._caller(secret, resource)
