"""The presets that people are offered. An addon without a pack extends these methods."""

from collections.abc import Iterable

from odoo import api, models
from odoo.exceptions import UserError

from ..kernel.declarations import catalogue
from ..kernel.declarations.preset import ROLES, Preset, add_up


class Presets(models.AbstractModel):
    _name = "agent.preset"
    _description = "Agent Presets"

    @api.model
    def _all(self) -> dict[str, Preset]:
        """By the name that the new agent gets."""
        own = {"analyst": self._analyst(), "contact-steward": self._contact_steward()}
        return {**catalogue.presets(self.env), **own}

    @api.model
    def _choices(self) -> list[tuple[str, str]]:
        return [(ROLES.get(name, name), preset.label) for name, preset in self._all().items()]

    @api.model
    def _sum_of(self, names: Iterable[str]) -> Preset:
        offered = self._all()
        known = {
            **offered,
            **{ROLES[name]: offered[name] for name in ROLES.keys() & offered.keys()},
        }
        wanted = list(dict.fromkeys(name if name in known else name.lower() for name in names))
        for name in (name for name in wanted if name not in known):
            raise UserError(
                self.env._(
                    "There is no preset %(name)s. The installed apps offer: %(known)s.",
                    name=name,
                    known=", ".join(role for role, _ in self._choices()),
                )
            )
        return add_up(known[name] for name in wanted)

    def _analyst(self) -> Preset:
        return catalogue.presets(self.env)["analyst"]

    def _contact_steward(self) -> Preset:
        return catalogue.presets(self.env)["contact-steward"]
