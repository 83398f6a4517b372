"""What an agent may do with one field."""

from odoo import api, fields, models
from odoo.exceptions import ValidationError

from ..kernel import compat


class FieldRule(models.Model):
    _name = "agent.field.rule"
    _inherit = ["agent.policy.part"]
    _description = "Agent Field Rule"

    rule_id = fields.Many2one("agent.model.rule", required=True, index=True, ondelete="cascade")
    agent_id = fields.Many2one(related="rule_id.agent_id")
    field_id = fields.Many2one("ir.model.fields", "Field", required=True, ondelete="cascade")
    name = fields.Char("Technical Name", related="field_id.name")
    can_read = fields.Boolean("Read", default=True, help="The agent sees it, masked or not.")
    can_write = fields.Boolean("Write", help="The agent may propose a new value.")
    can_create = fields.Boolean("Create", help="The agent may set it on a proposed new record.")
    can_lookup = fields.Boolean(
        "Lookup", help="Though it is masked, the agent finds a record by the whole value."
    )
    can_after_confirmation = fields.Boolean(
        "After Confirmation", help="The agent may propose a new value on a confirmed document."
    )
    mask = fields.Selection(
        [
            ("email", "Email (j***@example.com)"),
            ("last4", "Last four (***2001)"),
            ("initials", "Initials (J. D.)"),
            ("hash", "Hash (equal values look equal)"),
            ("redact", "Redact (***)"),
        ],
        help="A masked field cannot be used to filter, sort or group.",
    )

    compat.sql_constraints(
        locals(), field_unique=("UNIQUE (rule_id, field_id)", "A rule lists each field once.")
    )

    @api.constrains("field_id", "rule_id")
    def _check_model(self) -> None:
        for rule in self:
            if rule.field_id.model_id != rule.rule_id.model_id:
                message = self.env._("%s is a field of another model.", rule.field_id.name)
                raise ValidationError(message)
