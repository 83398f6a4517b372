"""What leads mean. A stage is no step towards level 2."""

from odoo import models
from odoo.addons.agent_gateway import api

from ..actions import ACTIONS


class Crm(models.AbstractModel):
    _name = "agent.pack.crm"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: CRM"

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
                supports=("crm.stage", "crm.team", "crm.lead.scoring.frequency"),
                expected=(*scoring, lost),
                actions=ACTIONS,
                archived_are="lost",
            ),
            *api.lookup_tables("crm.stage", "crm.tag", "crm.team", "crm.lost.reason"),
        ]
