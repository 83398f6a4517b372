"""The presets that people are offered."""

from collections.abc import Iterable
from dataclasses import replace

from odoo import api, models
from odoo.exceptions import UserError

from ..kernel.declarations import catalogue
from ..kernel.declarations.preset import Preset, add_up
from ..kernel.policy import roles


class Presets(models.AbstractModel):
    _name = "agent.preset"
    _description = "Agent Presets"

    @api.model
    def _choices(self) -> list[tuple[str, str]]:
        return [(name, preset.label) for name, preset in catalogue.presets(self.env).items()]

    @api.model
    def _sum_of(self, names: Iterable[str]) -> Preset:
        known = catalogue.presets(self.env)
        wanted = list(dict.fromkeys(name if name in known else name.lower() for name in names))
        for name in (name for name in wanted if name not in known):
            raise UserError(
                self.env._(
                    "There is no preset %(name)s. The installed apps offer: %(known)s.",
                    name=name,
                    known=", ".join(known),
                )
            )
        total = add_up(known[name] for name in wanted)
        named = {"roles": wanted, "roles_copied": wanted}
        return replace(total, document={**named, **roles.completed(self.env, total.document)})
