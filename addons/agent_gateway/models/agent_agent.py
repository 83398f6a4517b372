"""An agent: its settings, and who may change them."""

from typing import Any

import pytz
from odoo import api, fields, models
from odoo.exceptions import AccessError, ValidationError

from .. import compat
from ..core.canonical import Json
from ..core.text import literal_pattern, reveal
from ..orm.types import Records
from ..policy.policy_format import DEFAULTS

MODES = [("read-only", "Read only"), ("read-write", "Read and write")]
MAX_NAME = 64
_INTERNAL = frozenset({"user_id", "group_id", "revision", "recorded_policy"})
_EDITING = object()
_QUOTA, _APPROVAL = DEFAULTS["quota"], DEFAULTS["approval"]


class Agent(models.Model):
    """Its user is in ``agent_agent_identity``, and its policy in ``agent_agent_policy``."""

    _name = "agent.agent"
    _inherit = []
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
    writes_per_day = fields.Integer(
        "Records Written a Day",
        default=_QUOTA["writes_per_day"],
        help="A proposal counts when it is applied.",
    )

    approver_ids = fields.Many2many(
        "res.users",
        "agent_agent_approver_rel",
        string="Approvers",
        domain=[("share", "=", False)],
        help="Leave empty for everyone in the Approver group. Named people need that group too.",
    )
    approval_required = fields.Boolean(
        default=True, help="When off, the agent applies its own proposals, with every other check."
    )
    approval_ttl_seconds = fields.Integer(
        "Proposals Expire After", default=_APPROVAL["ttl_seconds"], help="In seconds."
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

    key_ids = fields.One2many("agent.key", "agent_id", "Keys")

    compat.sql_constraints(locals(), name_unique=("UNIQUE (name)", "Another agent has this name."))

    def _default_lang(self) -> str:
        installed = [code for code, _ in self.env["res.lang"].get_installed()]
        return str(DEFAULTS["lang"] if DEFAULTS["lang"] in installed else installed[0])

    @api.constrains("name")
    def _check_name(self) -> None:
        for name in self.mapped("name"):
            if not name or len(name) > MAX_NAME or name != reveal(" ".join(name.split())):
                message = self.env._("An agent's name is up to %s visible characters.", MAX_NAME)
                raise ValidationError(message)

    @api.model_create_multi
    def create(self, vals_list: list[Json]) -> Records:
        for vals in vals_list:
            self._check_editor(vals)
        # A default in the context must not choose the user either.
        vals_list = [{**vals, **dict.fromkeys(_INTERNAL, False)} for vals in vals_list]
        agents = super(Agent, self._editing()).create(vals_list).with_env(self.env)
        agents._policy_changed()
        return agents

    def write(self, vals: Json) -> Any:
        if self._is_editing():
            return super().write(vals)
        self._check_editor(vals)
        toggled = self.filtered(lambda agent: agent.paused != vals.get("paused", agent.paused))
        result = super(Agent, self._editing()).write(vals)
        for agent in toggled:
            agent._note("policy", "paused" if agent.paused else "resumed")
        if set(vals) - {"paused"}:
            self._policy_changed()
        return result

    def unlink(self) -> Any:
        self.check_access("unlink")
        for agent in self:
            agent._note("policy", "deleted")
        self._retire_identity()
        return super().unlink()

    def copy_data(self, default: Json | None = None) -> Any:
        copies = super().copy_data(default)
        return [{**vals, "name": f"{vals['name']}-copy", **(default or {})} for vals in copies]

    @api.model
    def _named(self, name: str) -> Records:
        """The agent with this name, archived or not, in any letter case."""
        agents = self.with_context(active_test=False)
        found = agents.search([("name", "=ilike", literal_pattern(name))])
        return (found.filtered(lambda agent: agent.name == name) or found[:1]).with_env(self.env)

    def _editing(self) -> Records:
        """For the steps of one change, which is checked and recorded once, at its end."""
        return self.with_context(agent_gateway_editing=_EDITING)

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

    def _note(self, event: str, summary: str, **facts: Any) -> None:
        """Put a person's action on this agent into the audit."""
        own = {"event": event, "agent": self.name, "agent_ref": self.id, "summary": summary}
        self.env["agent.audit.outbox"]._post({**own, "status": "ok", **facts})

    def action_pause(self) -> None:
        self.paused = True

    def action_resume(self) -> None:
        self.paused = False
