"""The CRM pack. A stage is no step towards level 2."""

from typing import Any

from odoo import models
from odoo.addons.agent_gateway import api

from .. import deals, leads
from ..actions import ACTIONS
from ..deals import LEAD

_SEARCH = "odoo_search_lead"
_READS = {
    LEAD: api.Reads(tuple(deals.KEYS), {"email_from": "email", "phone": "last4"}),
    api.PARTNER: api.Reads(api.parties.CANDIDATE_FIELDS, api.PARTNER_MASKS),
}
_TOTALLED = (
    *("type", "expected_revenue", "probability", "user_id"),
    *("stage_id", "lost_reason_id", "date_closed"),
)
_SUPPORTS = ("crm.stage", "crm.team", "crm.lost.reason", "res.company", "res.currency")
_ROW = f"id, status, {', '.join(deals.KEYS.values())}, currency"


class Crm(models.AbstractModel):
    _name = "agent.pack.crm"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: CRM"

    def _summaries(self) -> dict[str, str]:
        return {
            **super()._summaries(),
            "odoo_search_lead": self.env._("Find leads and deals."),
            "odoo_pipeline": self.env._("Total the deals of each stage."),
            "odoo_create_lead": self.env._("Create a lead."),
        }

    def _profiles(self) -> list[api.Profile]:
        scoring = [
            api.Expected(
                operation=operation,
                effect="assign",
                model="crm.lead.scoring.frequency",
                reason="Odoo counts won and lost leads to estimate the others' chances.",
            )
            for operation in ("write", "create", *(action.name for action in ACTIONS))
        ]
        lost = api.Expected(
            operation="lost", effect="archive", model="crm.lead", reason="A lost lead is archived."
        )
        return [
            api.Profile(
                model="crm.lead",
                closed=("probability", "date_closed"),
                statistics=("crm.lead.scoring.frequency",),
                expected=(*scoring, lost),
                actions=ACTIONS,
                archived_are="lost",
                identity=("name", "email_from", "phone", "partner_name"),
            ),
            *api.lookup_tables("crm.stage", "crm.tag", "crm.team", "crm.lost.reason"),
        ]

    @api.tool(
        _SEARCH,
        level=api.Level.READ,
        reads=_READS,
        supports=_SUPPORTS,
        arguments=api.schema.arguments(
            optional={
                "query": api.schema.text("Words of its title, contact or company."),
                **deals.QUESTION,
                **api.schema.PAGING,
            }
        ),
        result=api.schema.found("leads", _ROW, status={"type": "string"}),
    )
    def _search_lead(self, call: api.Call, query: str | None = None, **given: Any) -> api.Json:
        """Find leads and deals, with lost reasons. Open ones unless status or query is given.
        Dates: when won or lost, else created."""
        status = given.get("status", "any" if query else "open")
        page = deals.scope(call).find(
            "leads",
            query,
            deals.SEARCHED,
            deals.asked(call, status, given),
            fields=(*deals.KEYS, *deals.scope(call).grant.extra),
            order="id desc",
            limit=given.get("limit"),
            offset=given.get("offset", 0),
        )
        deals.describe(call, page)
        return {**page, "status": status}

    @api.tool(
        "odoo_pipeline",
        level=api.Level.READ,
        reads={LEAD: api.Reads(_TOTALLED, _READS[LEAD].masks)},
        supports=_SUPPORTS,
        arguments=api.schema.arguments(optional=deals.QUESTION),
        result=api.schema.page(
            "stages",
            "stage, count, expected_revenue, weighted_revenue",
            total={"type": "object"},
            reasons={"type": "array", "description": "the same for each reason, of lost deals"},
        ),
    )
    def _pipeline(self, call: api.Call, status: str = "open", **given: Any) -> api.Json:
        """Deals counted and summed by stage, and lost ones by reason. Default: open."""
        return deals.pipeline(call, status, given)

    @api.tool(
        "odoo_create_lead",
        level=api.Level.DRAFT,
        reads=_READS,
        supports=_SUPPORTS,
        creates=(LEAD,),
        show="_show_lead",
        arguments=leads.ARGUMENTS,
        result=api.schema.result(
            lead={"type": "object", "description": f"{_ROW}, url"},
            warnings={"type": "array", "description": "code and message; pass them on to the user"},
            proposal={"type": "object", "description": "in place of lead, if it needs a person"},
            replayed={"type": "boolean"},
        ),
    )
    def _create_lead(self, call: api.Call, **given: Any) -> api.Json:
        """Create a lead for your user, at once. It warns of likely duplicates."""
        return leads.create(call, given)

    def _operations(self) -> api.Json:
        return {**super()._operations(), "lead": leads.NewLead}

    def _show_lead(self, call: api.Call, lead_id: int = 0, **kept: Any) -> api.Json:
        if "proposal_id" in kept:
            return dict(self.env["agent.proposal"]._show(call, **kept))
        scope = deals.scope(call)
        lead = scope.get(lead_id)
        [row] = deals.describe(call, {"leads": scope.read(lead, tuple(deals.KEYS))})
        return {
            "lead": {**row, "url": api.record_url(lead)},
            "warnings": leads.warnings(call, **kept),
        }

    def _parts(self) -> list[api.Part]:
        return [api.Part(of=api.PARTNER, key="leads", tool=_SEARCH, method="_leads_of")]

    def _leads_of(self, call: api.Call, partner: api.Records) -> list[api.Json]:
        contacts = api.parties.with_contacts(call.scope(api.PARTNER), partner.id)
        page = deals.scope(call).page(
            "leads",
            [("partner_id", "in", contacts)],
            fields=("name", "stage_id", "expected_revenue"),
            order="id desc",
            limit=api.parts.SIZE,
        )
        deals.describe(call, page)
        return api.parts.first(call, "leads", page, _SEARCH)

    def _presets(self) -> dict[str, api.Preset]:
        edited = ["name", "expected_revenue", "date_deadline", "priority", "user_id", "tag_ids"]
        contact = ["contact_name", "partner_name", "email_from", "phone", "city", "description"]
        rule = {
            "read": [*edited, "partner_id", "stage_id", "probability", "lost_reason_id", "active"],
            "write": edited,
            "create": [*edited, *contact, "partner_id"],
            "archived": True,
            "lookup": ["email_from", "phone"],
            "actions": [action.name for action in ACTIONS],
            "chatter": list(api.policy_format.CHATTER),
        }
        tools = [
            _SEARCH,
            "odoo_pipeline",
            "odoo_create_lead",
            "erp_propose_action",
            "erp_propose_write",
            "erp_propose_changes",
            "erp_search_read",
        ]
        crm = api.Preset(
            label=self.env._("CRM"),
            description=self.env._(
                "Reports the pipeline and creates leads. A list of leads, or moving, winning or"
                " losing a deal, needs a person's approval."
            ),
            document=api.role(
                tools, {LEAD: rule, "crm.tag": {"read": ["name"], "create": ["name"]}}
            ),
        )
        return {"crm": crm}
