"""What an agent may do with one model."""

from odoo import Command, api, fields, models
from odoo.exceptions import ValidationError

from .. import compat
from ..core.arguments import parse_structure
from ..core.canonical import Json
from ..core.errors import Refusal
from ..policy.checks import GRANTS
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
        help="Read only, here or on the agent, wins over the write and create grants.",
    )
    domain = fields.Text("Records", help="The agent reaches only the records that match.")
    field_rule_ids = fields.One2many("agent.field.rule", "rule_id", "Fields", copy=True)
    summary = fields.Text("Grants", compute="_compute_summary")

    compat.sql_constraints(
        locals(), model_unique=("UNIQUE (agent_id, model_id)", "An agent has one rule a model.")
    )

    @api.depends(
        "field_rule_ids.field_id",
        "field_rule_ids.mask",
        *(f"field_rule_ids.can_{g}" for g in GRANTS),
    )
    def _compute_summary(self) -> None:
        for rule in self:
            labels = {
                "can_read": self.env._("Read"),
                "mask": self.env._("Masked"),
                "can_write": self.env._("Write"),
                "can_create": self.env._("Create"),
            }
            named = ((label, rule._names(flag)) for flag, label in labels.items())
            rule.summary = "\n".join(
                f"{label}: {', '.join(names)}" for label, names in named if names
            )

    def _names(self, flag: str) -> list[str]:
        return sorted(self.field_rule_ids.filtered("field_id").filtered(flag).mapped("name"))

    def _document(self) -> Json:
        """This rule as a policy file has it."""
        try:
            domain = parse_structure(self.domain or [], "The domain")
        except Refusal as refusal:
            raise ValidationError(f"{self.model}: {refusal.message}") from None
        # A field can leave the registry, with its addon, before its row leaves the database.
        present = self.env[self.model]._fields
        masked = self.field_rule_ids.filtered("mask").sorted("name")
        document = {
            "mode": self.mode if self.mode == "read-only" else None,
            **{grant: [n for n in self._names(f"can_{grant}") if n in present] for grant in GRANTS},
            "mask": {rule.name: rule.mask for rule in masked if rule.name in present},
            "domain": domain,
        }
        return {key: value for key, value in document.items() if value}

    @api.model
    def _values(self, model: str, rule: Json) -> Json:
        field_ids = self.env["ir.model.fields"]._get_ids(model)
        field_rules = [
            {
                "field_id": field_ids[name],
                "mask": rule.get("mask", {}).get(name),
                **{f"can_{grant}": name in rule.get(grant, ()) for grant in GRANTS},
            }
            for name in dict.fromkeys(name for grant in GRANTS for name in rule.get(grant, ()))
        ]
        return {
            "model_id": self.env["ir.model"]._get_id(model),
            "mode": rule.get("mode", "read-write"),
            "domain": _python_spelling(rule["domain"]) if rule.get("domain") else False,
            "field_rule_ids": list(map(Command.create, field_rules)),
        }


def _python_spelling(domain: list[object]) -> str:
    """Odoo's domain editor reads Python, not JSON."""
    return repr([tuple(term) if isinstance(term, list) else term for term in domain])
