"""The policy key ``limits``: how far an agent's drafts go without a person."""

from odoo import api, fields, models
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.policy import policy_format

from ..scope.reads import QUOTING_TOOLS

# In the form 0 sets no amount or quantity limit, so a file may not say 0 and mean the opposite.
_LIMITS = {
    "max_discount": policy_format.number(0, 100, "number"),
    "max_amount": policy_format.number(0.01, 10**15, "number"),
    "max_quantity": policy_format.number(0.001, 10**9, "number"),
}


class Agent(models.Model):
    _inherit = "agent.agent"

    max_discount = fields.Float(
        "Discount (%)", help="The most on one line. A pricelist's own discount does not count."
    )
    max_amount = fields.Float(
        "Untaxed Amount", help="Of one order, in the company's currency. 0 sets no limit."
    )
    max_quantity = fields.Float("Quantity", help="Of one product in one order. 0 sets no limit.")

    @api.model
    def _policy_keys(self) -> Json:
        return {**super()._policy_keys(), "limits": policy_format.keys(**_LIMITS)}

    def _policy_document(self) -> Json:
        document = super()._policy_document()
        limits = {name: _tidy(self[name]) for name in _LIMITS if self[name]}
        if limits or set(QUOTING_TOOLS).intersection(document.get("tools", ())):
            document["limits"] = {"max_discount": 0, **limits}
        return document

    @api.model
    def _policy_values(self, document: Json) -> Json:
        limits = {name: document.get("limits", {}).get(name, 0) for name in _LIMITS}
        return {**super()._policy_values(document), **limits}


def _tidy(number: float) -> float:
    return int(number) if number.is_integer() else number
