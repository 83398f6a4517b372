"""What projects and tasks mean. A task's stage is no step towards level 2."""

from odoo import models
from odoo.addons.agent_gateway import api

from ..actions import ACTIONS


class Projects(models.AbstractModel):
    _name = "agent.pack.project"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Projects"

    def _profiles(self) -> list[api.Profile]:
        analytic = api.Expected(
            operation="create",
            effect="create",
            model="account.analytic.account",
            reason="It is the project's own heading for costs, and holds no entry.",
            verdict=api.Verdict.NEEDS_PERSON,
        )
        personal = [
            api.Expected(
                operation=operation,
                effect="assign",
                model="project.task.stage.personal",
                reason="Odoo puts a task into the first column of a new assignee's own board.",
            )
            for operation in ("write", "create")
        ]
        return [
            api.Profile(
                model="project.task",
                closed=("state",),
                writes=("project.task.stage.personal",),
                expected=tuple(personal),
                actions=ACTIONS,
            ),
            *api.lookup_tables("project.task.type", "project.project.stage", "project.tags"),
            # Its visibility decides which customers and employees can open it.
            api.Profile(
                model="project.project", closed=("privacy_visibility",), expected=(analytic,)
            ),
        ]

    def _presets(self) -> dict[str, api.Preset]:
        edited = ["name", "description", "user_ids", "date_deadline", "priority", "tag_ids"]
        fields = self.env["project.task"]._fields
        edited.append("allocated_hours")
        hours = [name for name in ("effective_hours", "remaining_hours") if name in fields]
        chatter = list(api.policy_format.CHATTER)
        rules = {
            "project.project": {
                "read": ["name", "partner_id", "user_id", "date_start", "date"],
                "chatter": chatter,
            },
            "project.task": {
                "domain": [["project_id", "!=", False]],  # The others are people's private to-dos.
                "read": [
                    *(*edited, *hours, "project_id", "partner_id"),
                    *("parent_id", "stage_id", "state"),
                ],
                "write": edited,
                "create": [*edited, "project_id", "parent_id"],
                "actions": [action.name for action in ACTIONS],
                "chatter": chatter,
            },
        }
        proposing = (f"erp_propose_{kind}" for kind in ("write", "create", "changes", "action"))
        projects = api.Preset(
            label=self.env._("Projects"),
            description=self.env._(
                "Finds and counts tasks and their hours. A new task, a change, or moving or"
                " finishing one needs a person's approval."
            ),
            document=api.role(["erp_search_read", "erp_aggregate", *proposing], rules),
        )
        return {"projects": projects}
