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
                supports=("project.project", "project.task.type", "mail.template", "sms.template"),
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
