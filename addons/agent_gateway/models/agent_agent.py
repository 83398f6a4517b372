"""An agent: its settings, who may change them, and its buttons."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count
from typing import Any

import pytz
from odoo import api, fields, models
from odoo.api import SUPERUSER_ID
from odoo.exceptions import AccessError, UserError, ValidationError
from odoo.fields import Command
from odoo.tools import escape_psql, format_date, ormcache

from ..admin import access_check, expiry, keys, overview, pickers, revisions, status
from ..admin.page import Section, as_html, sections
from ..kernel import compat
from ..kernel.audit import events
from ..kernel.core.canonical import Json
from ..kernel.core.text import reveal
from ..kernel.door import identity
from ..kernel.orm.types import Records
from ..kernel.policy import checks, document, files, groups, roles
from ..kernel.policy.compiled import Policy
from ..kernel.policy.compiling import compile_policy
from ..kernel.policy.policy_format import DEFAULTS, LOOKUPS_PER_DAY, MAX_TTL_DAYS, STORED_MB_PER_DAY
from ..kernel.policy.reader import Path, Problem

MODES = [("read-only", "Read only"), ("read-write", "Read and write")]
MAX_NAME = 64
_INTERNAL = frozenset(
    {"user_id", "group_id", "revision", "recorded_policy", "is_internal_on_purpose"}
)
_EDITING = object()
_DAY = 86_400
_QUOTA, _APPROVAL = DEFAULTS["quota"], DEFAULTS["approval"]


class Agent(models.Model):
    _name = "agent.agent"
    _inherit = ["agent.all.companies", "mail.thread", "mail.activity.mixin"]
    _description = "Agent"
    _order = "name"

    name = fields.Char(required=True, help="Its name in policy files, commands and the audit.")
    active = fields.Boolean(default=True)
    paused = fields.Boolean(copy=False, help="A paused agent's calls are all refused.")
    mode = fields.Selection(
        MODES,
        required=True,
        default=DEFAULTS["mode"],
        help="Read only wins over every grant. Read and write allows drafts and proposals.",
    )
    max_records = fields.Integer(
        "Page Cap", default=DEFAULTS["max_records"], help="The most records in one reply."
    )
    company_ids = fields.Many2many(
        "res.company",
        string="Companies",
        default=lambda self: self.env.ref("base.main_company"),
        help="Each key is bound to one of these.",
    )
    lang = fields.Selection(
        lambda self: self.env["res.lang"].get_installed(),
        "Language",
        required=True,
        default=lambda self: self._default_lang(),
        help="Names are searched, shown and changed in this language.",
    )
    tz = fields.Selection(
        lambda _: [(name, name) for name in pytz.all_timezones],
        "Time Zone",
        required=True,
        default=DEFAULTS["timezone"],
        help="Decides what a day is, in filters and in daily quotas.",
    )
    role_ids = fields.Many2many(
        "agent.role",
        string="Roles",
        context={"active_test": False},
        help="On saving, a role's tools, rules and limits are copied in. Taking it off removes what"
        " it alone brought. Your own edits stay.",
    )
    brought_by_roles = fields.Text(readonly=True, help="What each role was found to add.")
    tool_choice = fields.Selection(
        [("models", "Those that its models call for"), ("listed", "Only those granted below")],
        "Tools",
        required=True,
        default="models",
        help="The erp_ tools follow from the model rules. Other tools must be granted by name.",
    )
    tool_rule_ids = fields.One2many("agent.tool.rule", "agent_id", "Tool Rules", copy=True)
    model_rule_ids = fields.One2many("agent.model.rule", "agent_id", "Model Rules", copy=True)
    denied_models = fields.Char(help="Patterns separated by spaces, such as account.* hr.*")
    denied_fields = fields.Char(help="Patterns separated by spaces, such as *_salary credit*")
    # The pickers and the patterns are two views of the two lists above.
    denied_model_ids = fields.Many2many(
        "ir.model",
        string="Never These Models",
        compute="_compute_denied_model_ids",
        inverse="_inverse_denials",
        groups="base.group_system",
    )
    denied_field_ids = fields.Many2many(
        "ir.model.fields",
        string="Never These Fields",
        compute="_compute_denied_field_ids",
        inverse="_inverse_denials",
        groups="base.group_system",
    )
    denied_model_patterns = fields.Char(
        string="Nor Models Like",
        compute="_compute_denied_model_patterns",
        inverse="_inverse_denials",
        groups="base.group_system",
    )
    denied_field_patterns = fields.Char(
        string="Nor Fields Like",
        compute="_compute_denied_field_patterns",
        inverse="_inverse_denials",
        groups="base.group_system",
    )

    calls_per_minute = fields.Integer(
        "Calls a Minute",
        default=_QUOTA["calls_per_minute"],
        help="For all of this agent's keys together. 0 refuses every call.",
    )
    operator_calls_per_minute = fields.Integer(
        "Calls a Minute per Operator", help="0 sets no separate limit."
    )
    rows_per_day = fields.Integer(
        "Rows Read a Day",
        default=_QUOTA["rows_per_day"],
        help="Bounds how much a stolen key can copy. A day ends at midnight in the agent's zone.",
    )
    lookups_per_day = fields.Integer(
        "Lookups a Day",
        default=LOOKUPS_PER_DAY,
        help="Each tests one whole value against a masked field.",
    )
    calls_at_once = fields.Integer(
        "Heavy Calls at Once",
        help="Writes, previews and slow reads. 0 allows one. The others wait their turn.",
    )
    stored_mb_per_day = fields.Integer(
        "Megabytes Stored a Day",
        default=STORED_MB_PER_DAY,
        help="What its proposals and other writes add to the database, withdrawn or not.",
    )
    writes_per_day = fields.Integer(
        "Records Written a Day",
        default=_QUOTA["writes_per_day"],
        help="A proposal counts when it is applied.",
    )

    approver_ids = fields.Many2many(
        "res.users",
        "agent_agent_approver_rel",
        string="Approvers",
        # As text, for the form alone. Odoo applies a list when it reads the field, and an approver
        # who is no longer an employee would leave it empty, which means everybody.
        domain="[('share', '=', False)]",
        help="Leave empty for everyone in the Approver group. Named people need that group too.",
    )
    lost_approver = fields.Char(
        readonly=True,
        help="The last named approver, who was deleted. Until others are named, nobody may.",
    )
    approval_required = fields.Boolean(
        default=True, help="When off, the agent applies its own proposals, with every other check."
    )
    approval_by = fields.Selection(
        [
            ("operator_first", "The person for whom the agent acts, else the approvers"),
            ("approvers", "The approvers"),
            ("operator", "Only the person for whom the agent acts"),
        ],
        "Decided By",
        required=True,
        default="approvers",
        help="The key's operator needs no group, and decides only what they could do by hand."
        " With the first choice, a price or anything beyond a limit goes to the approvers.",
    )
    approval_ttl_seconds = fields.Integer(
        "Proposals Expire After", default=_APPROVAL["ttl_seconds"], help="In seconds."
    )
    approval_ttl_days = fields.Float(
        "Proposals Wait For",
        compute="_compute_ttl_days",
        inverse="_inverse_ttl_days",
        help="In days, up to 90. A proposal that nobody has decided by then expires.",
    )
    approval_apply = fields.Selection(
        [("on_approval", "When a person approves"), ("on_commit", "When the agent then commits")],
        "Apply Changes",
        required=True,
        default=_APPROVAL["apply"],
        help="Either the approver's click writes the change, or the agent's next erp_commit does.",
    )
    approval_operator_may_approve = fields.Boolean(
        "Operator May Approve",
        default=True,
        help="When off, the person on whose behalf the agent acts cannot approve its work.",
    )
    approval_ask_password = fields.Boolean(
        "Ask for the Password", help="Approvers confirm their identity, at most every 10 minutes."
    )

    trusted_automations = fields.Text(
        help="One name a line. What these automations send, such as mail to a customer or a"
        " webhook, needs no person. It is recorded in the audit."
    )
    trusted_hosts = fields.Text(
        help="One a line, such as a tax service. Odoo's code may call these during a change that"
        " no person has approved. All others are closed to it."
    )

    key_ids = fields.One2many("agent.key", "agent_id", "Keys")
    proposal_ids = fields.One2many("agent.proposal", "agent_id", "All Proposals")
    pending_ids = fields.One2many(
        "agent.proposal", "agent_id", "Proposals", domain=[("state", "=", "pending")]
    )

    revision = fields.Char(readonly=True, copy=False, help="Changes whenever the policy does.")
    recorded_policy = fields.Text(readonly=True, copy=False, help="As last recorded in the audit.")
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
    is_internal_on_purpose = fields.Boolean(
        readonly=True, copy=False, help="An Extra Group makes its user an internal one."
    )
    extra_group_ids = fields.Many2many(
        "res.groups",
        string="Extra Groups",
        compute="_compute_extra_groups",
        inverse="_inverse_extra_groups",
        # Gateway administrators see the list, though they cannot edit users.
        compute_sudo=True,
        help="Ordinary groups, for a field that only they may read. The policy still applies.",
    )

    state = fields.Selection(
        [
            ("ready", "Ready"),
            ("partial", "Works in part"),
            ("reading", "Reads only"),
            ("spent", "Quota spent"),
            ("keyless", "No key"),
            ("faulty", "Cannot work"),
            ("paused", "Paused"),
            ("stopped", "Stopped"),
            ("archived", "Archived"),
        ],
        "Status",
        compute="_compute_state",
        help="Whether it works now. Its form says why not.",
    )
    state_reason = fields.Char("Reason", compute="_compute_state")
    last_call = fields.Datetime(
        compute="_compute_usage", help="Answered or refused. Try a Tool does not count."
    )
    calls_today = fields.Integer(
        compute="_compute_usage", help="Since midnight in the agent's time zone, refusals included."
    )
    refusals_today = fields.Integer(
        "Refused Today", compute="_compute_usage", help="The audit gives the reasons."
    )
    rows_left = fields.Integer(
        compute="_compute_quota_left", help="Rows that the agent may still read today."
    )
    writes_left = fields.Integer(
        compute="_compute_quota_left", help="Records that the agent may still write today."
    )
    storage_left = fields.Integer(
        compute="_compute_quota_left", help="Megabytes that the agent may still store today."
    )
    waiting_count = fields.Integer(
        "Waiting", compute="_compute_waiting_count", help="Proposals that wait for a person."
    )
    usable_tools = fields.Text(
        "The Agent Sees",
        compute="_compute_usable_tools",
        help="The tools that the saved policy leaves, given its mode, grants and model rules.",
    )
    # Not sanitised: it comes from a QWeb template, which escapes every value.
    page = fields.Html("What It Can Do", compute="_compute_page", sanitize=False)
    withdrawn_grants = fields.Text(compute="_compute_withdrawn_grants")
    idle_parts = fields.Text(compute="_compute_withdrawn_grants")
    lacks_approver = fields.Boolean(compute="_compute_lacks_approver")
    key_expires_soon = fields.Datetime(
        "Key Expires",
        compute="_compute_key_warning",
        help="Shown from two weeks before a key expires, until it is replaced or revoked.",
    )
    key_warning = fields.Char(compute="_compute_key_warning")

    compat.sql_constraints(locals(), name_unique=("UNIQUE (name)", "Another agent has this name."))

    def _default_lang(self) -> str:
        installed = [code for code, _ in self.env["res.lang"].get_installed()]
        return str(DEFAULTS["lang"] if DEFAULTS["lang"] in installed else installed[0])

    @api.constrains("name")
    def _check_name(self) -> None:
        for name in (agent.name for agent in self):
            if not name or len(name) > MAX_NAME or name != reveal(" ".join(name.split())):
                message = self.env._("An agent's name is up to %s visible characters.", MAX_NAME)
                raise ValidationError(message)
            same: list[Any] = [("name", "=ilike", escape_psql(name))]
            # sudo: a policy file names the agents of all companies, in any letter case.
            if self.sudo().with_context(active_test=False).search_count(same) > 1:
                raise ValidationError(self.env._("Another agent has this name."))

    @api.model_create_multi
    def create(self, vals_list: list[Json]) -> Records:
        for vals in vals_list:
            self._check_editor(vals)
        # A default in the context must not choose the user either.
        vals_list = [{**vals, **dict.fromkeys(_INTERNAL, False)} for vals in vals_list]
        agents = super(Agent, self._editing()).create(vals_list).with_env(self.env)
        revisions.policy_changed(agents)
        return agents

    def write(self, vals: Json) -> Any:
        if self._is_editing():
            return super().write(vals)
        self._check_editor(vals)
        if "approver_ids" in vals:
            vals = {"lost_approver": False, **vals}
        toggled = self.filtered(lambda agent: agent.paused != vals.get("paused", agent.paused))
        result = super(Agent, self._editing()).write(vals)
        for agent in toggled:
            events.of_agent(agent, "paused" if agent.paused else "resumed")
        if set(vals) - {"paused"}:
            revisions.policy_changed(self)
        return result

    def unlink(self) -> Any:
        self.check_access("unlink")
        # sudo: a proposal in another company counts too.
        for agent in self.sudo().filtered("proposal_ids"):
            message = self.env._("%s has made proposals, which are evidence. Archive it instead.")
            raise UserError(message % agent.name)
        for agent in self:
            events.of_agent(agent, "deleted")
        identity.retire(self.sudo())  # sudo: its user may be in a company that is not ticked.
        return super().unlink()

    def copy(self, default: Json | None = None) -> Records:
        as_given = self.with_context(**{files.AS_GIVEN: True})
        return super(Agent, as_given).copy(default).with_env(self.env)

    def copy_data(self, default: Json | None = None) -> Any:
        copies = super().copy_data(default)
        for agent, vals in zip(self, copies, strict=True):
            vals["name"] = self._free_name(f"{agent.name[: MAX_NAME - 10]}-copy")
            vals["extra_group_ids"] = [Command.set(agent.extra_group_ids.ids)]
            vals.update(default or {})
        return copies

    @api.model
    def _free_name(self, stem: str) -> str:
        names = chain([stem], (f"{stem}-{number}" for number in count(2)))
        # sudo: a name is unique across all companies.
        return next(name for name in names if not self.sudo()._named(name))

    @api.model
    def _named(self, name: str) -> Records:
        """The agent with this name, archived or not, in any letter case."""
        agents = self.with_context(active_test=False)
        found = agents.search([("name", "=ilike", escape_psql(name))])
        return (found.filtered(lambda agent: agent.name == name) or found[:1]).with_env(self.env)

    def _editing(self) -> Records:
        """For the steps of one change, which is checked and recorded once, at its end."""
        return self._everywhere().with_context(agent_gateway_editing=_EDITING)

    def _is_editing(self) -> bool:
        return self.env.context.get("agent_gateway_editing") is _EDITING

    def _check_editor(self, vals: Json) -> None:
        if _INTERNAL.intersection(vals):
            raise AccessError(self.env._("An agent's user and revision are set by the gateway."))
        if set(vals) - {"paused"} and not self.env.is_system():
            message = self.env._(
                "A policy grants access rights, so only a settings administrator can change it."
            )
            raise AccessError(message)

    def _register_hook(self) -> None:
        """Odoo calls this once all addons are loaded, and knows which it installed or upgraded."""
        super()._register_hook()
        if self.pool.updated_modules and not self.pool.ready:
            revisions.addons_changed(self.with_context(active_test=False).search([]))

    # An addon adds a policy key by extending the next four methods.

    @api.model
    def _policy_keys(self) -> Json:
        """The format of an agent's section of a policy file."""
        return document.keys(self.env)

    def _policy_document(self) -> Json:
        """This agent's section of a policy file."""
        # sudo: an approver or company that the reader cannot see is still part of the policy.
        return document.of_agent(self.sudo())

    def _policy_problems(self, section: Json) -> Iterator[Problem]:
        """What is wrong with a section, for this agent or a new one. Names are respelt in place."""
        stored = json.loads(self.recorded_policy or "{}")
        return chain(
            checks.problems(self.env, section, stored),
            groups.problems(self.env, section),
            roles.problems(self.env, section, stored.get("roles", ())),
        )

    @api.model
    def _policy_values(self, section: Json) -> Json:
        """The field values for a section that has no problems."""
        return document.agent_values(self.env, section)

    @api.model
    def _resolve(self, section: Json, path: Path, kind: str, known: list[str]) -> Iterator[Problem]:
        """Put the name at ``path`` in the letter case of ``known``, or report it."""
        return checks.resolve(section, path, kind, known)

    def _policy_names(self, path: str) -> list[str]:
        """What a policy key lists of the records that it links to, as in ``warehouse_ids.code``."""
        # sudo: a policy reads the same whichever companies its reader has selected.
        return sorted(set(map(str, self.sudo().mapped(path))))

    @api.model
    def _policy_candidates(self, model: str, section: Json) -> Any:
        """The records of a policy's companies that one of its keys may name, archived ones too."""
        names = section.get("companies") or self.env.ref("base.main_company").mapped("name")
        # sudo: an administrator sets a policy for companies other than the selected ones too.
        records = self.env[model].sudo().with_context(active_test=False)
        return records.search([("company_id.name", "in", names)])

    @api.model
    @ormcache("agent_id", "revision")
    def _policy(self, agent_id: int, revision: str) -> Policy:
        """The revision is read with the key on every call, so no worker can lag behind."""
        # As superuser: an agent may not read its own record. No business data is read here.
        return self.env(user=SUPERUSER_ID, context={})[self._name].browse(agent_id)._compile()

    def _compile(self) -> Policy:
        companies = self.sudo().company_ids.ids  # sudo: as for the document.
        own = compile_policy(self.env, self._policy_document(), self.revision, companies)
        # sudo: to read the record rules of the agent's own groups.
        narrowed = frozenset(groups.narrowed_by(groups.extra(self).sudo()))
        return replace(own, narrowed=narrowed)

    def _try_policy(self) -> list[str]:
        """What a trial of the policy finds to need action."""
        return [f"{found.subject}: {found.advice}" for found in access_check.needing_action(self)]

    def _tool_names(self) -> list[str]:
        return list(self._policy(self.id, self.revision).tools) if self else []

    def _issue_key(
        self, company: Records = None, operator: Records = None, days: int = keys.DEFAULT_DAYS
    ) -> str:
        """A new key, which is not stored and cannot be shown again."""
        return keys.issue(self.ensure_one()._everywhere(), company, operator, days)

    def _warn_of_expiry(self) -> None:
        expiry.warn(self)

    @api.depends("approval_ttl_seconds")
    def _compute_ttl_days(self) -> None:
        for agent in self:
            agent.approval_ttl_days = agent.approval_ttl_seconds / _DAY

    def _inverse_ttl_days(self) -> None:
        for agent in self:
            if not 1 <= agent.approval_ttl_days * _DAY <= MAX_TTL_DAYS * _DAY:
                message = self.env._(
                    "A proposal waits more than 0 and at most %s days.", MAX_TTL_DAYS
                )
                raise ValidationError(message)
            agent.approval_ttl_seconds = round(agent.approval_ttl_days * _DAY)

    # Each has a method of its own, or Odoo would leave the others empty while one is written.

    @api.depends("denied_models")
    def _compute_denied_model_ids(self) -> None:
        for agent in self:
            agent.denied_model_ids = [Command.set(list(pickers.picked(agent, "models").values()))]

    @api.depends("denied_fields")
    def _compute_denied_field_ids(self) -> None:
        for agent in self:
            agent.denied_field_ids = [Command.set(list(pickers.picked(agent, "fields").values()))]

    @api.depends("denied_models")
    def _compute_denied_model_patterns(self) -> None:
        for agent in self:
            agent.denied_model_patterns = " ".join(pickers.patterns(agent, "models"))

    @api.depends("denied_fields")
    def _compute_denied_field_patterns(self) -> None:
        for agent in self:
            agent.denied_field_patterns = " ".join(pickers.patterns(agent, "fields"))

    def _inverse_denials(self) -> None:
        for agent in self:
            agent.write(pickers.denials_from(agent))

    @api.depends("user_id")
    def _compute_extra_groups(self) -> None:
        for agent in self:
            agent.extra_group_ids = groups.extra(agent)

    def _inverse_extra_groups(self) -> None:
        for agent in self.sudo():  # sudo: after `_check_editor`, whatever the user's company.
            identity.set_extra_groups(agent, agent.extra_group_ids)

    @api.depends("active", "paused", "key_ids.revoked")
    @api.depends_context("lang")
    def _compute_state(self) -> None:
        for agent in self:
            agent.state, agent.state_reason = status.of_agent(agent, needs_key=agent._needs_key())

    def _needs_key(self) -> bool:
        """False where an addon offers another way in."""
        return True

    @api.depends_context("uid")
    def _compute_usage(self) -> None:
        for agent in self:
            agent.update(overview.usage(agent))

    def _compute_quota_left(self) -> None:
        for agent in self:
            agent.update(overview.quota_left(agent))

    @api.depends("revision")
    def _compute_usable_tools(self) -> None:
        for agent in self:
            agent.usable_tools = ", ".join(agent._origin._tool_names())

    def _page(self) -> list[Section]:
        self.check_access("read")
        return sections(self.env, self._policy(self.id, self.revision))

    @api.depends("revision")
    @api.depends_context("lang", "uid")
    def _compute_page(self) -> None:
        for agent in self:
            saved = agent._origin
            agent.page = saved.id and as_html(self.env, saved._page())

    @api.depends("revision")
    @api.depends_context("lang")
    def _compute_withdrawn_grants(self) -> None:
        for agent in self:
            agent.withdrawn_grants = overview.withdrawn_grants(agent._origin)
            agent.idle_parts = overview.idle_parts(agent._origin)

    @api.depends_context("uid")
    def _compute_waiting_count(self) -> None:
        for agent in self:
            agent.waiting_count = len(agent._origin.pending_ids.filtered_domain(self._waiting()))

    def _waiting(self) -> list[tuple[str, str, object]]:
        return [
            ("agent_id", "in", self._origin.ids),
            ("state", "=", "pending"),
            ("approval_required", "=", True),
            ("expires_at", ">", fields.Datetime.now()),
        ]

    @api.depends(
        "mode", "approval_required", "approval_by", "approver_ids", "lost_approver", "company_ids"
    )
    def _compute_lacks_approver(self) -> None:
        for agent in self:
            agent.lacks_approver = overview.lacks_approver(agent)

    @api.depends("key_ids.expires_at", "key_ids.revoked")
    @api.depends_context("lang", "tz")
    def _compute_key_warning(self) -> None:
        for agent in self:
            key = expiry.expiring_key(agent)
            agent.key_expires_soon = key.expires_at
            agent.key_warning = bool(key) and self.env._(
                "The key %(key)s expires on %(date)s.",
                key=key.prefix,
                date=format_date(self.env, key.expires_at),
            )

    def action_waiting_proposals(self) -> Json:
        action = self.env["ir.actions.act_window"]._for_xml_id("agent_gateway.action_proposals")
        return {**action, "domain": self._waiting(), "context": {}}

    def action_check_access(self) -> Json:
        return self.env["agent.access.check"]._open(self.ensure_one()._everywhere())

    def action_print_page(self) -> Json:
        url = f"/report/html/agent_gateway.report_agent/{self.ensure_one().id}"
        return {"type": "ir.actions.act_url", "url": url, "target": "new"}

    def action_export_policy(self) -> Json:
        return self.env["agent.policy.export"]._download(self)

    def action_restore_rights(self) -> None:
        """Generate the user's rights again, after someone has edited them by hand."""
        self._check_editor({"extra_group_ids": []})
        for agent in self.sudo():  # sudo: its user may be in a company that is not ticked.
            identity.drop_gained_rights(agent)
            identity.sync(agent, agent._compile())
            revisions.policy_changed(agent)

    def action_open_approval(self) -> None:
        """After the loss of the last named approver: leave it to the whole Approver group."""
        self.lost_approver = False

    def action_pause(self) -> None:
        self.paused = True

    def action_resume(self) -> None:
        self.paused = False
