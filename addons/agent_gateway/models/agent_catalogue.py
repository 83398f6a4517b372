"""Keeps the catalogue in the registry's cache, which Odoo empties whenever models change."""

from odoo import models
from odoo.tools import ormcache

from ..kernel.declarations import catalogue


class Catalogue(models.AbstractModel):
    _name = "agent.catalogue"
    _description = "Agent Gateway Catalogue"

    @ormcache()
    def _get(self) -> catalogue.Catalogue:
        return catalogue.gather(self.env)

    def _register_hook(self) -> None:
        """Code can change without an upgrade, so a repeated name fails at each start too."""
        super()._register_hook()
        self._get()
