"""For screens that work in all of a person's companies, whichever are ticked in the switcher."""

from typing import Any

from odoo import api, fields, models

from ..kernel.orm.types import Records


class AllCompanies(models.AbstractModel):
    _name = "agent.all.companies"
    _inherit = ["base"]
    _description = "Screen Across Companies"

    own_company_ids = fields.Json(compute="_compute_own_companies")

    @api.depends_context("uid", "company")
    def _compute_own_companies(self) -> None:
        """For the context of a field that offers people or companies."""
        for record in self:
            record.own_company_ids = self._everywhere().env.companies.ids

    def _everywhere(self) -> Records:
        own = self.env.company | self.env.user.company_ids
        return self.with_context(allowed_company_ids=own.ids)

    @api.readonly
    def web_read(self, specification: Any) -> Any:
        return super(AllCompanies, self._everywhere()).web_read(specification)

    @api.model
    @api.readonly
    def web_search_read(self, *args: Any, **kwargs: Any) -> Any:
        """The search fetches too, and would cache only the ticked ones of a record's companies."""
        return super(AllCompanies, self._everywhere()).web_search_read(*args, **kwargs)

    def web_save(self, vals: Any, specification: Any, next_id: int | None = None) -> Any:
        return super(AllCompanies, self._everywhere()).web_save(vals, specification, next_id)

    def onchange(self, values: Any, field_names: Any, fields_spec: Any) -> Any:
        return super(AllCompanies, self._everywhere()).onchange(values, field_names, fields_spec)
