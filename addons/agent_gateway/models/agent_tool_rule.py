"""A tool that an agent is granted, or that has a quota of its own."""

from odoo import api, fields, models

from ..kernel import compat
from ..kernel.declarations.installed import installed


class ToolRule(models.Model):
    _name = "agent.tool.rule"
    _inherit = ["agent.policy.part"]
    _description = "Agent Tool Rule"
    _rec_name = "tool"
    _order = "tool"

    agent_id = fields.Many2one("agent.agent", required=True, index=True, ondelete="cascade")
    tool = fields.Selection(
        lambda self: [(name, name) for name in installed(self.env).tools], required=True
    )
    description = fields.Char(compute="_compute_description")
    granted = fields.Boolean(default=True, help="When off, the agent cannot see or call the tool.")
    calls_per_minute = fields.Integer("Calls a Minute", help="0 sets no separate limit.")

    compat.sql_constraints(
        locals(), tool_unique=("UNIQUE (agent_id, tool)", "An agent lists each tool once.")
    )

    @api.depends("tool")
    @api.depends_context("lang")
    def _compute_description(self) -> None:
        tools = installed(self.env).tools
        for rule in self:
            tool = tools.get(rule.tool)
            rule.description = tool and self.env[tool.pack]._summary(tool)
