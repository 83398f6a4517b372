"""The policy key ``warehouses``: whose stock an agent sees, and where its drafts ship from."""

from collections.abc import Iterator

from odoo import api, fields, models
from odoo.addons.agent_gateway.api import Json, Problem, policy_format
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
        if codes := self._policy_names("warehouse_ids.code"):
            document["warehouses"] = codes
        return document

    def _policy_problems(self, document: Json) -> Iterator[Problem]:
        yield from super()._policy_problems(document)
        if document.get("warehouses") == []:
            yield Problem(("warehouses",), "Name a warehouse, or leave this key out for all.")
        elif "warehouses" in document:
            known = sorted(set(self._policy_candidates("stock.warehouse", document).mapped("code")))
            for position in range(len(document["warehouses"])):
                kind = "warehouse, in this agent's companies, with the code"
                yield from self._resolve(document, ("warehouses", position), kind, known)

    @api.model
    def _policy_values(self, document: Json) -> Json:
        codes = document.get("warehouses", ())
        candidates = self._policy_candidates("stock.warehouse", document)
        named = candidates.filtered(lambda found: found.code in codes)
        return {**super()._policy_values(document), "warehouse_ids": [Command.set(named.ids)]}
