"""Connect an Agent: from a preset to a new agent and its first key, in one step."""

from odoo import api, fields, models
from odoo.exceptions import UserError
from odoo.fields import Command

from ..admin import operators, overview
from ..admin.keys import DEFAULT_DAYS, dialog
from ..admin.page import as_html, sections
from ..kernel import compat
from ..kernel.audit import events
from ..kernel.core.canonical import Json
from ..kernel.declarations.preset import Preset
from ..kernel.orm.types import Records
from ..kernel.policy import policy_format
from ..kernel.policy.compiling import compile_policy


class Connect(models.TransientModel):
    _name = "agent.connect"
    _inherit = ["agent.all.companies"]
    _description = "Connect an Agent"

    preset = fields.Selection(
        lambda self: self.env["agent.preset"]._choices(),
        required=True,
        default="analyst",
        help="A starting point. You can change the policy on the agent's form afterwards.",
    )
    role_ids = fields.One2many("agent.connect.role", "connect_id", "Further Roles")
    description = fields.Text(compute="_compute_description")
    # Not sanitised: it comes from a QWeb template, which escapes every value.
    page = fields.Html("What It Can Do", compute="_compute_page", sanitize=False)
    operator_warning = fields.Char(compute="_compute_page")
    name = fields.Char(
        compute="_compute_name",
        store=True,
        readonly=False,
        help="Its name in policy files, commands and the audit.",
    )
    company_id = fields.Many2one(
        "res.company",
        required=True,
        default=lambda self: self.env.company,
        ondelete="cascade",
        help="The key works in this company only.",
    )
    operator_id = fields.Many2one(
        "res.users",
        domain="[('share', '=', False), ('company_ids', 'in', [company_id])]",
        ondelete="cascade",
        help="The person on whose behalf the agent acts. It then sees no more than they do.",
    )
    days = fields.Integer(
        "Valid for Days",
        default=DEFAULT_DAYS,
        required=True,
        help="Administrators are warned two weeks before the key expires.",
    )
    lacks_approver = fields.Boolean(compute="_compute_lacks_approver")
    new_approver_ids = fields.Many2many(
        "res.users",
        string="Add as Approvers",
        domain="[('share', '=', False), ('company_ids', 'in', [company_id])]",
        help="They join the Approver group, and can approve changes that they could make by hand.",
    )

    def _preset(self) -> Preset:
        names = filter(None, [self.preset, *self.role_ids.mapped("preset")])
        total: Preset = self.env["agent.preset"]._sum_of(names)
        return total

    def _document(self) -> Json:
        return self._preset().document

    @api.depends("preset", "role_ids.preset")
    @api.depends_context("lang")
    def _compute_description(self) -> None:
        for wizard in self:
            wizard.description = wizard._preset().description

    @api.depends("preset", "role_ids.preset", "company_id", "operator_id")
    @api.depends_context("lang", "uid")
    def _compute_page(self) -> None:
        for wizard in self._everywhere():
            document = {**wizard._whole_document(), "companies": wizard.company_id.mapped("name")}
            policy, operator = (
                compile_policy(self.env, document, "", ()),
                wizard.operator_id._origin,
            )
            own = wizard.with_env(self.env)
            own.page = as_html(self.env, sections(self.env, policy))
            own.operator_warning = (operator and operators.warning(operator, policy)) or False

    @api.depends("preset")
    def _compute_name(self) -> None:
        """Suggest a free name, unless the person has typed their own."""
        choices = self.env["agent.preset"]._choices()
        suggestions = {name: self.env["agent.agent"]._free_name(name) for name, _label in choices}
        for wizard in self:
            if not wizard.name or wizard.name in suggestions.values():
                wizard.name = suggestions.get(wizard.preset)

    @api.depends("preset", "role_ids.preset", "company_id")
    def _compute_lacks_approver(self) -> None:
        for wizard in self:
            able = overview.people_who_approve(wizard.company_id)
            wizard.lacks_approver = wizard._document().get("mode") == "read-write" and not able

    @api.onchange("preset", "role_ids", "company_id")
    def _onchange_offer_to_approve(self) -> None:
        offered = self.lacks_approver and self.company_id in self.env.user.company_ids
        self.new_approver_ids = self.env.user if offered else False

    def action_connect(self) -> Json:
        own = self.ensure_one()._everywhere()
        agent = own._create_agent()
        own._add_approvers(agent)
        key = agent._issue_key(own.company_id, own.operator_id, own.days)
        return dialog(agent, key, then=agent.with_env(self.env)._get_records_action())

    def _whole_document(self) -> Json:
        person = self.operator_id or self.env.user
        own = {"approval": {"by": "operator_first"}, **self._document()}
        own["timezone"] = person.tz or "UTC"
        lang = person.lang or self.env["agent.agent"]._default_lang()
        return policy_format.agent_documents({"agents": {"new": own}}, lang)["new"]

    def _create_agent(self) -> Records:
        """By ``create`` and not by an import, which would update an agent of the same name."""
        agents, name = self.env["agent.agent"], (self.name or "").strip()
        if taken := agents._named(name):
            raise UserError(
                self.env._(
                    "An agent named %s exists, perhaps archived. Choose another name.", taken.name
                )
            )
        values = agents._policy_values(self._whole_document())
        return agents.create(
            {**values, "name": name, "company_ids": [Command.set(self.company_id.ids)]}
        )

    def _add_approvers(self, agent: Records) -> None:
        people = self.new_approver_ids
        if any(user.share or self.company_id not in user.company_ids for user in people):
            raise UserError(
                self.env._("An approver must be an internal user of %s.", self.company_id.name)
            )
        if people:
            group = self.env.ref("agent_gateway.group_approver")
            people.write({compat.USER_GROUPS: [Command.link(group.id)]})
            events.of_agent(agent, f"added to the approvers: {', '.join(people.mapped('login'))}")
