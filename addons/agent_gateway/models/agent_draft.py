"""The drafts that agents have made, as ``kernel/executor/authorship.py`` knows them."""

from odoo import api, fields, models

from ..kernel import compat
from ..kernel.policy import meaning


class Draft(models.Model):
    _name = "agent.draft"
    _inherit = ["agent.protected"]
    _description = "Agent's Draft"
    _log_access = False

    model = fields.Char(required=True)
    res_id = fields.Integer(required=True)
    owner = fields.Char(required=True)
    digests = fields.Text(required=True, groups=fields.NO_ACCESS)

    compat.sql_constraints(
        locals(), record_unique=("UNIQUE (model, res_id)", "A draft has one author.")
    )

    @api.autovacuum
    def _gc_closed_drafts(self) -> None:
        """Only an open draft can be revised."""
        for model, noted in self._gateway_sudo().search([]).grouped("model").items():
            ids = noted.mapped("res_id")
            drafts = noted.env[model].browse(ids).exists() if model in self.env else ()
            still_open = {draft.id for draft in drafts if not meaning.closed_document(draft)}
            noted.filtered(lambda row, ids=still_open: row.res_id not in ids).unlink()
