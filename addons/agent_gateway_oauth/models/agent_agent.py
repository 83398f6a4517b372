"""Who may connect to an agent by signing in: the policy's ``sign_in``."""

from collections.abc import Iterator
from typing import Any

from odoo import api, fields, models
from odoo.addons.agent_gateway.api import Json, Problem, Records, groups, installed, policy_format
from odoo.api import SUPERUSER_ID
from odoo.fields import Command
from odoo.tools import ormcache


class Agent(models.Model):
    _inherit = "agent.agent"

    sign_in_group_ids = fields.Many2many(
        "res.groups",
        "agent_agent_sign_in_rel",
        string="Who May Sign In",
        help="Employees in any of these groups can connect a client. It then acts for them.",
    )

    @api.model
    def _policy_keys(self) -> Json:
        return {**super()._policy_keys(), "sign_in": policy_format.keys(groups=policy_format.TEXTS)}

    def _policy_document(self) -> Json:
        # sudo: gateway administrators export a policy, though they cannot read XML ids.
        named = sorted(groups.by_name(self.sudo().sign_in_group_ids))
        return {**super()._policy_document(), **({"sign_in": {"groups": named}} if named else {})}

    def _policy_problems(self, section: Json) -> Iterator[Problem]:
        yield from super()._policy_problems(section)
        names = section.get("sign_in", {}).get("groups", [])
        yield from groups.resolve(self.env, names, ("sign_in", "groups"))

    @api.model
    def _policy_values(self, section: Json) -> Json:
        named = groups.named(self.env, section.get("sign_in", {}).get("groups", []))
        return {**super()._policy_values(section), "sign_in_group_ids": [Command.set(named.ids)]}

    @api.model
    @ormcache("agent_id", "revision")
    def _sign_in_groups(self, agent_id: int, revision: str) -> frozenset[int]:
        # As superuser: no user is known yet. The revision changes with the list.
        return frozenset(self.with_user(SUPERUSER_ID).browse(agent_id).sign_in_group_ids.ids)

    def _companies_for(self, person: Records) -> Records:
        """Those in which a person may connect to this agent now."""
        is_member = not set(self.sign_in_group_ids.ids).isdisjoint(person._get_group_ids())
        may = self.active and person.active and not person.share and is_member
        return (self.company_ids & person.company_ids).filtered(lambda c: may and c.active)

    @api.model
    def _offers(self) -> dict[Records, Records]:
        """The agents that the current user may connect to, each with its companies."""
        # sudo: employees cannot read agents. They are shown only those that are open to them.
        agents = self.sudo().search([("sign_in_group_ids", "!=", False), ("paused", "=", False)])
        found = {agent: agent._companies_for(self.env.user) for agent in agents}
        return {agent: own for agent, own in found.items() if own and agent._can_serve_user()}

    def _can_serve_user(self) -> bool:
        """Not if the person may read nothing that it is for, beyond what every employee reads."""
        policy, tools = self._policy(self.id, self.revision), installed(self.env).tools
        subjects = {next(iter(tools[name].reads)) for name in policy.tools if tools[name].reads}
        subjects |= {grant.model for grant in policy.grants.values() if grant.searchable}
        everyone = [("group_id", "in", [False, self.env.ref("base.group_user").id])]
        # sudo: only which models every employee may read.
        rights = self.env["ir.model.access"].sudo().search([*everyone, ("perm_read", "=", True)])
        special, person = subjects - set(rights.model_id.mapped("model")), self.env(su=False)
        return not special or any(person[model].has_access("read") for model in special)

    @api.depends("sign_in_group_ids")
    def _compute_state(self) -> None:
        super()._compute_state()

    def _needs_key(self) -> bool:
        return not self.sign_in_group_ids

    def action_connector(self) -> Any:
        return self.env["agent.connector"]._open()
