"""The role for one's own to-dos, meetings, hours, expenses and leave, where their apps are."""

from odoo import models

from ..kernel.core.canonical import Json
from ..kernel.declarations.preset import Preset, role
from ..kernel.policy.patterns import PROPOSABLE, TIMESHEETS

_CHATTER = ["read", "note", "activity"]
_MEETING = ["name", "start", "stop", "location", "description", "partner_ids"]
_LEAVE = ["holiday_status_id", "request_date_from", "request_date_to", "name"]
_EXPENSE = ["name", "product_id", "date", "total_amount_currency", "quantity", "payment_mode"]
_HOURS = list(PROPOSABLE[TIMESHEETS, "create"])


def _own(create: list[str], *further: str, chatter: list[str]) -> Json:
    return {"own": True, "read": [*create, *further], "create": create, "chatter": chatter}


class Employee(models.AbstractModel):
    _name = "agent.pack.employee"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Employees"

    def _presets(self) -> dict[str, Preset]:
        tools = ["erp_search_read", "erp_aggregate", "erp_propose_create", "erp_propose_changes"]
        employee = Preset(
            label=self.env._("Employee"),
            description=self.env._(
                "Ticks off and moves a person's own to-dos, and proposes their own meetings, hours,"
                " expenses and leave. Odoo's usual approvals follow."
            ),
            document=role(tools + ["odoo_attach_file"] * ("hr.expense" in self.env), self._rules()),
        )
        return {"employee": employee}

    def _rules(self) -> Json:
        rules: Json = {}
        if "calendar.event" in self.env:
            rules["calendar.event"] = _own(_MEETING, "user_id", chatter=["read", "note"])
        if "hr.leave" in self.env:
            rules["hr.leave"] = _own(_LEAVE, "state", "number_of_days", chatter=_CHATTER)
            rules["hr.leave.type"] = {"read": ["name", "requires_allocation"]}
        if "hr.expense" in self.env:
            chatter = [*_CHATTER, "attachments", "attach"]
            rules["hr.expense"] = _own(_EXPENSE, "state", "currency_id", chatter=chatter)
            rules["product.product"] = {"read": ["name", "can_be_expensed"]}
        if TIMESHEETS in self.env and "project_id" in self.env[TIMESHEETS]._fields:
            rules[TIMESHEETS] = {"own": True, "read": _HOURS, "create": _HOURS}
            rules["project.project"] = {"read": ["name"]}
            rules["project.task"] = {
                "domain": [["project_id", "!=", False]],
                "read": ["name", "project_id"],
            }
        return rules
