"""The connector's address, and the hosts of the clients that may sign in."""

import re

from odoo import api, fields, models
from odoo.exceptions import ValidationError

from .. import addresses, settings


class Settings(models.TransientModel):
    _inherit = "res.config.settings"

    agent_connectors = fields.Char("Connector Address", config_parameter=settings.CONNECTORS)
    agent_hosts = fields.Char("Allowed Hosts", config_parameter=settings.HOSTS)
    agent_no_documents = fields.Boolean(
        "Fetch No Client Documents", config_parameter=settings.NO_DOCUMENTS
    )

    def _recorded_agent_settings(self) -> list[str]:
        own = ["agent_connectors", "agent_hosts", "agent_no_documents"]
        return [*super()._recorded_agent_settings(), *own]

    @api.constrains("agent_connectors", "agent_hosts")
    def _check_addresses(self) -> None:
        for own in self:
            settings.check_connectors(self.env, own.agent_connectors)
            for host in settings.words(own.agent_hosts):
                if not re.fullmatch(f"{addresses.HOST}|{addresses.HOSTS_UNDER}", host):
                    text = self.env._("%s is not a host name. Write it as in claude.ai.", host)
                    raise ValidationError(text)
