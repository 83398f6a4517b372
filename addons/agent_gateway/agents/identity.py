"""An agent's dedicated user, whose rights follow from the policy and shrink with it."""

import secrets

from odoo import Command, api, fields, models
from odoo.exceptions import ValidationError

from .. import compat
from ..orm.types import Records
from ..policy import rights
from ..policy.compiled import Policy

OPERATIONS = ("read", "write", "create")
FORBIDDEN_GROUPS = (
    "base.group_erp_manager",
    "agent_gateway.group_approver",
    "agent_gateway.group_auditor",
)


class Agent(models.Model):
    _inherit = "agent.agent"

    user_id = fields.Many2one(
        "res.users",
        "Odoo User",
        readonly=True,
        copy=False,
        index=True,
        ondelete="restrict",
        help="Calls run as this user, which cannot sign in.",
    )
    group_id = fields.Many2one(
        "res.groups", "Policy Rights", readonly=True, copy=False, help="Generated from the policy."
    )
    extra_group_ids = fields.Many2many(
        "res.groups",
        string="Extra Groups",
        compute="_compute_extra_groups",
        inverse="_inverse_extra_groups",
        # Gateway administrators see the list, though they cannot edit users.
        compute_sudo=True,
        help="Ordinary groups, for rights that Check Access misses. The policy still applies.",
    )

    @api.depends("user_id")
    def _compute_extra_groups(self) -> None:
        for agent in self:
            agent.extra_group_ids = agent.user_id[compat.USER_GROUPS] - agent._managed_groups()

    def _inverse_extra_groups(self) -> None:
        for agent in self:
            wanted = agent.extra_group_ids
            if not wanted and not agent.user_id:
                continue
            agent._ensure_identity()
            kept = agent.user_id[compat.USER_GROUPS] & agent._managed_groups()
            agent.user_id[compat.USER_GROUPS] = kept | wanted
            agent._note(
                "policy", f"extra groups: {', '.join(wanted.mapped('full_name')) or 'none'}"
            )

    def _managed_groups(self) -> Records:
        return self.group_id | self._tool_groups(tuple(self.env["agent.tools"]._all()))

    def _tool_groups(self, names: tuple[str, ...]) -> Records:
        tools = self.env["agent.tools"]._all()
        xml_ids = {xml_id for name in names for xml_id in tools[name].groups}
        # While an addon is being installed, its tools exist before its groups do.
        groups = (self.env.ref(xml_id, raise_if_not_found=False) for xml_id in xml_ids)
        return self.env["res.groups"].union(*filter(None, groups))

    def _ensure_identity(self) -> None:
        if self.user_id:
            return
        tag = secrets.token_hex(4)
        company = self.company_ids[:1] or self.env.company
        group = self.env["res.groups"].create({"name": f"Agent policy {tag}"})
        users = self.env["res.users"].with_context(no_reset_password=True)
        user = users.create(
            {
                "name": f"{self.name} (agent)",
                "login": f"agent-{tag}",
                # Odoo refuses to log a message whose author has no address.
                "email": f"agent-{tag}@agent.invalid",
                "company_id": company.id,
                "company_ids": [Command.set(company.ids)],
                # Without explicit groups a new user gets those of the database's template user.
                compat.USER_GROUPS: [Command.set(group.ids)],
            }
        )
        self._editing().write({"user_id": user.id, "group_id": group.id})

    def _sync_identity(self, policy: Policy) -> None:
        self._ensure_identity()
        user, companies = self.user_id, self.company_ids
        wanted = self.group_id | self._tool_groups(policy.tools)
        user.write(
            {
                "active": self.active,
                "name": f"{self.name} (agent)",
                "lang": self.lang,
                "tz": self.tz,
                "company_ids": [Command.set(companies.ids)],
                "company_id": (
                    user.company_id if user.company_id in companies else companies[0]
                ).id,
                compat.USER_GROUPS: [
                    *map(Command.unlink, (self._managed_groups() - wanted).ids),
                    *map(Command.link, wanted.ids),
                ],
            }
        )
        self.group_id.model_access.unlink()
        self.env["ir.model.access"].create(
            [
                {
                    "name": f"Agent {self.name}: {model}",
                    "group_id": self.group_id.id,
                    "model_id": self.env["ir.model"]._get_id(model),
                    **{f"perm_{name}": name in granted for name in OPERATIONS},
                }
                for model, granted in rights.needed_rights(self.env, policy).items()
            ]
        )

    def _check_user(self) -> None:
        if any(map(self.user_id._has_group, FORBIDDEN_GROUPS)):
            raise ValidationError(
                self.env._(
                    "An agent's user may not administer settings or access rights,"
                    " approve proposals or read the audit. Remove that group."
                )
            )

    def _retire_identity(self) -> None:
        """The user stays, archived and without rights, as the author of what it wrote."""
        self.user_id.write({"active": False, compat.USER_GROUPS: [Command.clear()]})
        self.group_id.model_access.unlink()
        self.group_id.unlink()
