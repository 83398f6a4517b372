"""The dialog of Check Access."""

from odoo import api, fields, models
from odoo.fields import Command

from ..admin import access_check
from ..kernel.core.canonical import Json
from ..kernel.orm.types import Records


class AccessCheck(models.TransientModel):
    _name = "agent.access.check"
    _description = "Agent Access Check"

    finding_ids = fields.One2many("agent.access.finding", "check_id", "Findings")
    urgent_ids = fields.One2many(
        "agent.access.finding",
        "check_id",
        "To Fix",
        domain=[("kind", "in", access_check.NEED_ACTION)],
    )
    other_ids = fields.One2many(
        "agent.access.finding",
        "check_id",
        "For Information",
        domain=[("kind", "not in", access_check.NEED_ACTION)],
    )

    @api.model
    def _open(self, agent: Records) -> Json:
        agent.check_access("write")
        # sudo: to read the access rights and rules themselves. The trials run as the agent's user.
        findings = access_check.findings(agent.sudo())
        lines = [finding._asdict() for finding in findings]
        check = self.create({"finding_ids": list(map(Command.create, lines))})
        return check._get_records_action(target="new", name=self.env._("Access of %s", agent.name))
