"""Secrets other than keys. The gateway itself knows none."""

from odoo import models

from ..kernel.scope.caller import Caller


class Credential(models.AbstractModel):
    _name = "agent.credential"
    _description = "Agent Gateway Credential"

    def _caller(self, secret: str, resource: object) -> Caller | None:
        """Who holds ``secret``, presented at the bridge whose public address is ``resource``.

        No user is known yet. The caller then passes every gate that a key's does.
        """
        return None
