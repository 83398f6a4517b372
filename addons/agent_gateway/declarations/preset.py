"""The policies that "Connect an Agent" offers."""

from dataclasses import dataclass

from odoo import api, models

from ..core.canonical import Json


@dataclass(kw_only=True)
class Preset:
    label: str
    description: str
    document: Json
    """An agent's section of a policy file."""


class Presets(models.AbstractModel):
    _name = "agent.preset"
    _description = "Agent Presets"

    @api.model
    def _all(self) -> dict[str, Preset]:
        """By the name that the new agent gets. An addon extends this to add or widen a preset."""
        return {"analyst": self._analyst(), "contact-steward": self._contact_steward()}

    def _analyst(self) -> Preset:
        partners = ["name", "is_company", "parent_id", "city", "state_id", "country_id"]
        return Preset(
            label=self.env._("Read-only analyst"),
            description=self.env._(
                "Searches and counts contacts. Email and phone are masked. It changes nothing."
            ),
            document={
                "mode": "read-only",
                "tools": [
                    "odoo_search_partner",
                    "erp_describe",
                    "erp_search_read",
                    "erp_aggregate",
                ],
                "models": {"res.partner": {"read": [*partners, "create_date"]}},
            },
        )

    def _contact_steward(self) -> Preset:
        details = ["function", "phone", "website", "street", "street2", "zip", "city", "country_id"]
        return Preset(
            label=self.env._("Contact steward"),
            description=self.env._(
                "Finds contacts, and proposes new ones and changes to addresses, phones and job"
                " titles. Email and phone are masked. A person approves each change."
            ),
            document={
                "mode": "read-write",
                "tools": [
                    *("odoo_search_partner", "erp_describe", "erp_search_read"),
                    *("erp_propose_write", "erp_propose_create", "erp_commit"),
                    *("erp_proposal_status", "erp_withdraw_proposal"),
                ],
                "models": {
                    "res.partner": {
                        "read": ["name", "is_company", "parent_id", "email", *details],
                        "write": details,
                        "create": ["name", "is_company", "email", *details],
                        "mask": {"email": "email", "phone": "last4"},
                    },
                    "res.country": {"read": ["name", "code"]},
                },
            },
        )
