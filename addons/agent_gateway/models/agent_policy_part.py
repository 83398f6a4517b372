"""A row of an agent's policy. Changing one by itself is a change of the policy."""

from typing import Any

from odoo import api, models

from ..admin import revisions
from ..kernel.core.canonical import Json
from ..kernel.orm.types import Records


class PolicyPart(models.AbstractModel):
    _name = "agent.policy.part"
    _description = "Agent Policy Part"

    agent_id: Records

    def _editing(self) -> Records:
        return self.with_env(self.env["agent.agent"]._editing().env)

    def _changed(self, agents: Records) -> None:
        if not self.env["agent.agent"]._is_editing():
            revisions.policy_changed(agents.with_env(self.env))

    @api.model_create_multi
    def create(self, vals_list: list[Json]) -> Records:
        parts = super(PolicyPart, self._editing()).create(vals_list).with_env(self.env)
        self._changed(parts.agent_id)
        return parts

    def write(self, vals: Json) -> Any:
        before = self.agent_id
        result = super(PolicyPart, self._editing()).write(vals)
        self._changed(before | self.agent_id)
        return result

    def unlink(self) -> Any:
        agents = self.agent_id
        result = super(PolicyPart, self._editing()).unlink()
        self._changed(agents)
        return result
