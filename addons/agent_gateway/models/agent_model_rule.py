"""What an agent may do with one model."""

from odoo import api, fields, models
from odoo.exceptions import ValidationError

from ..kernel import compat
from ..kernel.policy import editor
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
    archived = fields.Boolean(
        "Archived Records", help="The agent may ask for archived records, which come marked."
    )
    chatter_read = fields.Boolean("Read Messages", help="Their text can hold any value.")
    chatter_attachments = fields.Boolean("Read Attachments", help="Their text can hold any value.")
    chatter_note = fields.Boolean("Log Notes", help="Internal ones, with no approval.")
    chatter_activity = fields.Boolean(
        "Schedule Activities", help="For colleagues, with no approval."
    )
    actions = fields.Char(help="Named steps that the agent may propose, such as: move won lost")
    field_rule_ids = fields.One2many("agent.field.rule", "rule_id", "Fields", copy=True)
    summary = fields.Text("Grants", compute="_compute_summary")

    compat.sql_constraints(
        locals(), model_unique=("UNIQUE (agent_id, model_id)", "An agent has one rule a model.")
    )

    @api.depends(
        "field_rule_ids.field_id",
        "field_rule_ids.mask",
        *(f"field_rule_ids.can_{g}" for g in FIELD_LISTS),
    )
    def _compute_summary(self) -> None:
        for rule in self:
            labels = {
                "can_read": self.env._("Read"),
                "mask": self.env._("Masked"),
                "can_lookup": self.env._("Lookup"),
                "can_write": self.env._("Write"),
                "can_create": self.env._("Create"),
                "can_after_confirmation": self.env._("After Confirmation"),
            }
            named = ((label, rule._names(flag)) for flag, label in labels.items())
            rule.summary = "\n".join(
                f"{label}: {', '.join(names)}" for label, names in named if names
            )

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

    def _names(self, flag: str) -> list[str]:
        return sorted(self.field_rule_ids.filtered("field_id").filtered(flag).mapped("name"))
