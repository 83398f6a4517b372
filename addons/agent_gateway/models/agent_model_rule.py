"""What an agent may do with one model."""

from collections.abc import Iterator

from odoo import api, fields, models
from odoo.exceptions import ValidationError

from ..admin import labels
from ..kernel import compat
from ..kernel.core.arguments import parse_structure
from ..kernel.policy import editor, meaning
from ..kernel.policy.checks import FIELD_LISTS
from .agent_agent import MODES


class ModelRule(models.Model):
    _name = "agent.model.rule"
    _inherit = ["agent.policy.part"]
    _description = "Agent Model Rule"
    _rec_name = "model"

    agent_id = fields.Many2one("agent.agent", required=True, index=True, ondelete="cascade")
    model_id = fields.Many2one(
        "ir.model",
        "Model",
        required=True,
        ondelete="cascade",
        help="Users, access rights, settings, mail and secrets are denied whatever a rule says.",
    )
    model = fields.Char("Technical Name", related="model_id.model")
    mode = fields.Selection(
        MODES,
        required=True,
        default="read-write",
        help="Read only, here or on the agent, stops every write to this model, drafts included.",
    )
    searchable = fields.Boolean(
        "Free Queries",
        default=True,
        help="The erp_ tools may list, filter and total it. When off, only the other tools use it.",
    )
    domain = fields.Text("Records", help="The agent reaches only the records that match.")
    domain_problem = fields.Char(compute="_compute_domain_problem")
    own = fields.Boolean(
        "Only One's Own",
        help="It reaches and creates only the records of the person for whom it acts.",
    )
    archived = fields.Boolean(
        "Archived Records", help="The agent may ask for archived records, which come marked."
    )
    chatter_read = fields.Boolean("Read Messages", help="Their text can hold any value.")
    chatter_attachments = fields.Boolean("Read Attachments", help="Their text can hold any value.")
    chatter_note = fields.Boolean("Log Notes", help="Internal ones, with no approval.")
    chatter_activity = fields.Boolean(
        "Schedule Activities", help="For colleagues, with no approval."
    )
    chatter_attach = fields.Boolean(
        "Attach Files", help="Copies of files that the agent may read, with no approval."
    )
    chatter_message = fields.Boolean(
        "Propose Emails", help="To the record's own customer or vendor. A person approves each."
    )
    actions = fields.Char("Steps", help="Named steps that the agent may propose.")
    offered_actions = fields.Json(compute="_compute_offered_actions")
    field_rule_ids = fields.One2many("agent.field.rule", "rule_id", "Fields", copy=True)
    summary = fields.Text("Grants", compute="_compute_summary")

    compat.sql_constraints(
        locals(), model_unique=("UNIQUE (agent_id, model_id)", "An agent has one rule a model.")
    )

    @api.depends("model_id")
    @api.depends_context("lang")
    def _compute_offered_actions(self) -> None:
        for rule in self:
            offered = meaning.actions(self.env[rule.model]) if rule.model in self.env else {}
            rule.offered_actions = [[name, one.label(self.env)] for name, one in offered.items()]

    @api.depends_context("lang")
    @api.depends(
        "domain",
        "mode",
        "field_rule_ids.field_id",
        "field_rule_ids.mask",
        *(f"field_rule_ids.can_{g}" for g in FIELD_LISTS),
    )
    def _compute_summary(self) -> None:
        for rule in self:
            rule.summary = "\n".join(rule._summary()) if rule.model in self.env else False

    def _summary(self) -> Iterator[str]:
        env, present = self.env, self.env[self.model]._fields
        if self.mode == "read-only":
            yield env._("Read only")
        if self.domain and not self.domain_problem and (terms := parse_structure(self.domain, "")):
            yield env._("Records: those where %s.", labels.of_domain(env, self.model, terms))
        kinds = {
            "can_read": env._("Read"),
            "mask": env._("Masked"),
            "can_lookup": env._("Lookup"),
            "can_write": env._("Write"),
            "can_create": env._("Create"),
            "can_after_confirmation": env._("After Confirmation"),
        }
        for flag, kind in kinds.items():
            if names := present.keys() & self.field_rule_ids.filtered(flag).mapped("name"):
                yield f"{kind}: {labels.of_fields(env, self.model, names)}"

    @api.depends("domain", "model_id")
    @api.depends_context("lang")
    def _compute_domain_problem(self) -> None:
        for rule in self:
            known = rule.model in self.env
            rule.domain_problem = known and editor.problem(self.env[rule.model], rule.domain)

    @api.constrains("domain", "model_id")
    def _check_domain(self) -> None:
        for rule in self.filtered("domain_problem"):
            raise ValidationError(f"{rule.model_id.name}: {rule.domain_problem}")
