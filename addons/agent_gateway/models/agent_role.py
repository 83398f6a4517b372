"""A role, as the tag that stands for a preset on an agent's form."""

from typing import Any

from odoo import api, fields, models

from ..kernel import compat
from ..kernel.declarations.catalogue import presets
from ..kernel.orm.types import Records


class Role(models.Model):
    _name = "agent.role"
    _description = "Agent Role"
    _rec_name = "code"

    code = fields.Char(required=True, help="Its name in policy files and commands.")
    active = fields.Boolean(default=True, help="Off once no installed addon offers it.")
    description = fields.Char(compute="_compute_display_name")

    compat.sql_constraints(locals(), code_unique=("UNIQUE (code)", "Another role has this name."))

    @api.depends("code")
    @api.depends_context("lang")
    def _compute_display_name(self) -> None:
        offered = presets(self.env)
        for role in self:
            preset = offered.get(role.code)
            role.display_name = preset.label if preset else role.code
            role.description = preset and preset.description

    @api.model
    def _search_display_name(self, operator: str, value: Any) -> Any:
        """The label is the pack's, in the reader's language, and is not stored."""
        typed = value.casefold() if isinstance(value, str) and operator == "ilike" else None
        if typed is None:
            return super()._search_display_name(operator, value)
        offered = presets(self.env).items()
        return [("code", "in", [n for n, p in offered if typed in f"{n} {p.label}".casefold()])]

    @api.model
    def _named(self, codes: list[str]) -> Records:
        # sudo: the tags only mirror the installed presets, and nobody edits them.
        roles = self.sudo().with_context(active_test=False)
        found = roles.search([("code", "in", codes)]) if codes else roles
        new = [code for code in dict.fromkeys(codes) if code not in found.mapped("code")]
        return (found | roles.create([{"code": code} for code in new])).with_env(self.env)

    def _register_hook(self) -> None:
        """Odoo calls this once all addons are loaded, and knows which it installed or upgraded."""
        super()._register_hook()
        if self.pool.updated_modules and not self.pool.ready:
            offered = self._named(list(presets(self.env)))
            offered.active = True
            (self.search([]) - offered).active = False
