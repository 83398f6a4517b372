"""The policy key ``warehouses``: whose stock an agent sees, and where its drafts ship from."""

from collections.abc import Iterator

from odoo import api, fields, models
from odoo.addons.agent_gateway.api import Json, Problem, Records, policy_format
from odoo.fields import Command


class Agent(models.Model):
    _inherit = "agent.agent"

    # Archiving or deleting the last one must not empty the list, which would permit them all.
    warehouse_ids = fields.Many2many(
        "stock.warehouse",
        string="Warehouses",
        ondelete="restrict",
        context={"active_test": False},
        help="Leave empty for every warehouse of the key's company.",
    )

    @api.model
    def _policy_keys(self) -> Json:
        return {**super()._policy_keys(), "warehouses": policy_format.TEXTS}

    def _policy_document(self) -> Json:
        document = super()._policy_document()
        # sudo: the codes that the policy names, whichever companies its reader has selected.
        if codes := self.sudo().warehouse_ids.mapped("code"):
            document["warehouses"] = sorted(set(codes))
        return document

    def _policy_problems(self, document: Json) -> Iterator[Problem]:
        yield from super()._policy_problems(document)
        if document.get("warehouses") == []:
            yield Problem(("warehouses",), "Name a warehouse, or leave this key out for all.")
        elif "warehouses" in document:
            known = sorted(set(self._warehouse_candidates(document).mapped("code")))
            for position in range(len(document["warehouses"])):
                kind = "warehouse, in this agent's companies, with the code"
                yield from self._resolve(document, ("warehouses", position), kind, known)

    @api.model
    def _policy_values(self, document: Json) -> Json:
        codes = document.get("warehouses", ())
        named = self._warehouse_candidates(document).filtered(lambda found: found.code in codes)
        return {**super()._policy_values(document), "warehouse_ids": [Command.set(named.ids)]}

    @api.model
    def _warehouse_candidates(self, document: Json) -> Records:
        names = document.get("companies") or self.env.ref("base.main_company").mapped("name")
        # sudo: an administrator sets a policy for companies other than the selected ones too.
        warehouses = self.env["stock.warehouse"].sudo().with_context(active_test=False)
        return warehouses.search([("company_id.name", "in", names)])
