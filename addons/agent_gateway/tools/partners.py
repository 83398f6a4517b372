"""Finding customers and contacts."""

from typing import Any

from odoo import models

from ..kernel import compat
from ..kernel.core import schema
from ..kernel.core.canonical import Json
from ..kernel.core.errors import invalid
from ..kernel.declarations.contacts import PARTNER, PARTNER_MASKS
from ..kernel.declarations.preset import Preset
from ..kernel.declarations.profile import Expected, Profile, lookup_tables
from ..kernel.declarations.tool import Level, Reads, tool
from ..kernel.scope import colleagues, parts, search
from ..kernel.scope.call import Call, record_url
from .documents import parties

_FIELDS = ("name", "is_company", "parent_id", "function", "ref", "city", "country_id")
_DETAILS = (
    *(*_FIELDS, *PARTNER_MASKS),
    *("type", "street", "street2", "zip", "state_id", "website", "user_id", "category_id"),
)
_OF_A_CONTACT = ("name", "type", "function", "email", "phone")
MAX_CONTACTS = 10
_PHONES = ("phone", "mobile")
_SEARCHED = ("name", "ref", *PARTNER_MASKS, "parent_id.name")
_NOT_SEARCHED = "The policy hides the fields in not_searched, so those arguments were not used."
_TERMS = ("property_payment_term_id", "property_supplier_payment_term_id")
_LOOKUP_TABLES = (
    *("res.partner.category", "res.partner.title", "res.partner.industry"),
    *("utm.source", "utm.medium", "hr.job", "hr.leave.type", "calendar.event.type"),
)


class Partners(models.AbstractModel):
    _name = "agent.pack.partners"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Contacts"

    def _summaries(self) -> dict[str, str]:
        return {
            **super()._summaries(),
            "odoo_search_partner": self.env._("Find contacts."),
            "odoo_get_partner": self.env._("Show one contact and what is going on with them."),
            "odoo_search_user": self.env._("Find colleagues by name."),
        }

    @tool(
        "odoo_search_partner",
        level=Level.READ,
        reads={PARTNER: Reads((*_FIELDS, *PARTNER_MASKS), PARTNER_MASKS, optional=("mobile",))},
        groups=("agent_gateway.group_agent_read",),
        arguments=schema.arguments(
            optional={
                "query": schema.text("Name or reference."),
                "email": schema.text(),
                "phone": schema.text(),
                **schema.PAGING,
            }
        ),
        result=schema.found("partners", f"id, {', '.join((*_FIELDS, *PARTNER_MASKS))}"),
    )
    def _search_partner(
        self,
        call: Call,
        query: str | None = None,
        limit: int | None = None,
        offset: int = 0,
        **given: str,
    ) -> Json:
        """Find customers and contacts. Give a whole email or phone."""
        scope, domain, masked = call.scope(PARTNER), [], []
        for name, text in given.items():
            names = _PHONES if name == "phone" else (name,)
            found = search.in_fields(scope, text, [n for n in names if n in scope.model._fields])
            domain += found or []
            masked += [] if found else [name]
        if masked:
            call.touched(PARTNER, [])
            call.remarks.notes.append(_NOT_SEARCHED)
            if not (query or domain):
                return {"partners": [], "returned": 0, "has_more": False, "not_searched": masked}
        page = scope.find(
            "partners",
            query,
            (*_SEARCHED, *{"mobile"}.intersection(scope.model._fields)),
            domain,
            fields=(*_FIELDS, *PARTNER_MASKS, "mobile"),
            order="name, id" if query and scope.shows("name") else "id",
            limit=limit,
            offset=offset,
        )
        masked = list(dict.fromkeys([*masked, *page.get("not_searched", ())]))
        return {**page, "not_searched": masked} if masked else page

    @tool(
        "odoo_get_partner",
        level=Level.READ,
        reads={PARTNER: Reads(_DETAILS, PARTNER_MASKS, optional=("mobile",))},
        groups=("agent_gateway.group_agent_read",),
        arguments=schema.arguments(
            optional={"partner_id": schema.record_id(), "name": schema.text()}
        ),
        result=schema.result(
            partner={"type": "object", "description": f"id, {', '.join(_DETAILS)}, url"},
            contacts={"type": "array"},
            omitted={"type": "array", "description": "the sections whose tools the agent lacks"},
        ),
    )
    def _get_partner(self, call: Call, **given: Any) -> Json:
        """One contact: details, balance, latest orders, deals, messages."""
        scope = call.scope(PARTNER)
        if not (partner_id := parties.meant(scope, given, "partner", "name")):
            raise invalid("partner_id or name is required.")
        wider = scope.with_archived()
        partner = wider.get(partner_id)
        is_open = scope.grant.archived or scope.among(partner.ids)
        [row] = wider.read(partner, None if is_open else ["name"])
        found = parts.of(call, partner)
        if scope.shows("parent_id"):
            below = [("parent_id", "=", partner_id)]
            page = scope.page("contacts", below, fields=_OF_A_CONTACT, limit=MAX_CONTACTS)
            found["contacts"] = parts.first(call, "contacts", page, "odoo_search_partner")
        else:
            found["omitted"].append("contacts")
        return {"partner": {**row, "url": record_url(partner)}, **found}

    @tool(
        "odoo_search_user",
        level=Level.READ,
        arguments=schema.arguments(optional={"query": schema.text(), **schema.PAGING}),
        result=schema.found("users", "id, name"),
    )
    def _search_user(
        self, call: Call, query: str | None = None, limit: int | None = None, offset: int = 0
    ) -> Json:
        """Find colleagues by name."""
        return colleagues.find(call, query, limit, offset)

    def _profiles(self) -> list[Profile]:
        dropped = Expected(
            operation="write",
            effect="delete",
            model="calendar.attendee",
            reason="It is the row that invites a contact to a meeting.",
        )
        return [
            Profile(
                model=PARTNER,
                identity=("name", "email", *_PHONES),
                # A new contact is written again, with its company's address.
                copies=(("parent_id", PARTNER), *compat.PARTNER_COPIES),
            ),
            *lookup_tables(*_LOOKUP_TABLES),
            *lookup_tables("hr.department", named_by="complete_name"),
            Profile(model="calendar.event", expected=(dropped,)),
            Profile(model="calendar.attendee"),  # Its state is an answer to an invitation.
        ]

    def _presets(self) -> dict[str, Preset]:
        return {"analyst": self._analyst(), "steward": self._steward()}

    def _analyst(self) -> Preset:
        partners = ["name", "is_company", "parent_id", "city", "state_id", "country_id"]
        return Preset(
            label=self.env._("Read-only analyst"),
            description=self.env._("Searches and counts contacts. Email and phone are masked."),
            document={
                "mode": "read-only",
                "tools": [
                    "odoo_search_partner",
                    "odoo_search_user",
                    "erp_describe",
                    "erp_search_read",
                    "erp_aggregate",
                ],
                "models": {
                    "res.partner": {
                        "read": [*partners, "create_date"],
                        "lookup": ["email", "phone"],
                    }
                },
            },
        )

    def _steward(self) -> Preset:
        details = ["function", "phone", "website", "street", "street2", "zip", "city", "country_id"]
        further = ("state_id", "category_id", "comment", "vat", "ref", *_TERMS)
        details += [name for name in further if name in self.env[PARTNER]._fields]
        return Preset(
            label=self.env._("Contact steward"),
            description=self.env._(
                "Finds contacts, and proposes new ones and changes to addresses, phones, tags,"
                " notes, tax ids and payment terms. Email and phone are masked. A person approves"
                " each change."
            ),
            document={
                "mode": "read-write",
                "approval": {"by": "operator_first"},
                "tools": [
                    *("odoo_search_partner", "erp_describe", "erp_search_read"),
                    *(
                        "erp_propose_write",
                        "erp_propose_create",
                        "erp_propose_changes",
                        "erp_commit",
                    ),
                    *("erp_proposal_status", "erp_withdraw_proposal"),
                ],
                "models": {
                    "res.partner": {
                        "read": ["name", "is_company", "parent_id", "type", "email", *details],
                        "write": details,
                        "create": ["name", "is_company", "parent_id", "type", "email", *details],
                        "mask": {"email": "email", "phone": "last4", "vat": "last4"},
                        "lookup": ["email", "phone"],
                    },
                    "res.country": {"read": ["name", "code"]},
                    "res.country.state": {"read": ["name", "code", "country_id"]},
                    "res.partner.category": {"read": ["name"], "create": ["name"]},
                },
            },
        )
