"""Finding customers and contacts."""

from odoo import models

from ..core import schema
from ..core.canonical import Json
from ..declarations.contacts import PARTNER_MASKS, PARTNER_NAMES
from ..declarations.preset import Preset
from ..declarations.profile import Expected, Profile
from ..declarations.tool import Level, Reads, tool
from ..scope.call import Call

__all__ = ["PARTNER_MASKS", "PARTNER_NAMES"]

_FIELDS = ("name", "is_company", "parent_id", "function", "ref", "city", "country_id")
_SEARCHED = ("name", "ref", *PARTNER_MASKS)


class Partners(models.AbstractModel):
    _name = "agent.pack.partners"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Contacts"

    @tool(
        "odoo_search_partner",
        level=Level.READ,
        reads={"res.partner": Reads((*_FIELDS, *PARTNER_MASKS), PARTNER_MASKS)},
        groups=("agent_gateway.group_agent_read",),
        arguments=schema.arguments(
            optional={"query": schema.text("Part of a name or reference."), **schema.PAGING}
        ),
        result=schema.page("partners", f"id, {', '.join((*_FIELDS, *PARTNER_MASKS))}"),
    )
    def _search_partner(
        self, call: Call, query: str | None = None, limit: int | None = None, offset: int = 0
    ) -> Json:
        """Find customers and contacts. Masked values (***) cannot be searched."""
        scope = call.scope("res.partner")
        return scope.page(
            "partners",
            scope.matching(query, _SEARCHED),
            fields=(*_FIELDS, *PARTNER_MASKS),
            order="name, id" if query and scope.shows("name") else "id",
            limit=limit,
            offset=offset,
        )

    def _profiles(self) -> list[Profile]:
        dropped = Expected(
            operation="write",
            effect="delete",
            model="calendar.attendee",
            reason="It is the row that invites a contact to a meeting.",
        )
        return [
            Profile(model="res.partner", supports=("snailmail.letter",)),
            Profile(model="calendar.event", expected=(dropped,)),
            Profile(model="calendar.attendee"),  # Its state is an answer to an invitation.
        ]

    def _presets(self) -> dict[str, Preset]:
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
