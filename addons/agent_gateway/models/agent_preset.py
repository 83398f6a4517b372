"""The presets that people are offered. An addon without a pack extends these methods."""

from odoo import api, models

from ..declarations import catalogue
from ..declarations.preset import Preset


class Presets(models.AbstractModel):
    _name = "agent.preset"
    _description = "Agent Presets"

    @api.model
    def _all(self) -> dict[str, Preset]:
        """By the name that the new agent gets."""
        own = {"analyst": self._analyst(), "contact-steward": self._contact_steward()}
        return {**catalogue.presets(self.env), **own}

    def _analyst(self) -> Preset:
        return catalogue.presets(self.env)["analyst"]

    def _contact_steward(self) -> Preset:
        return catalogue.presets(self.env)["contact-steward"]
