"""Try a Tool: one call through the real gates, in a person's name. A write is only rehearsed."""

import contextlib
import json

from odoo import api, fields, http, models
from odoo.exceptions import UserError
from odoo.fields import Command

from ..admin import asking, keys, labels
from ..kernel import compat
from ..kernel.core.arguments import parse_structure
from ..kernel.core.canonical import Json
from ..kernel.core.errors import Refusal
from ..kernel.core.text import reveal
from ..kernel.declarations.installed import installed
from ..kernel.declarations.tool import Level, Tool
from ..kernel.door import callers, calls
from ..kernel.door.attempt import Attempt
from ..kernel.scope.caller import Caller

_PROPOSING = ("write", "create", "after_confirmation", "actions")


class Trial(models.TransientModel):
    """It has no field for the reply, which goes to the browser and nowhere else."""

    _name = "agent.trial"
    _inherit = ["agent.key.choice"]
    _description = "Try an Agent's Tool"

    key_id = fields.Many2one(
        "agent.key",
        ondelete="cascade",
        domain="[('agent_id', '=', agent_id)]",
        help="Call with this key's company and operator. An expired or revoked key is refused.",
    )
    company_id = fields.Many2one(help="Call as a key for this company would.")
    tool = fields.Selection(
        lambda self: [(name, name) for name in self._triable_tools()],
        help="A tool that reads is called. One that proposes is rehearsed, and nothing is kept.",
    )
    granted_tools = fields.Json(compute="_compute_choices")
    model_choices = fields.Json(compute="_compute_choices")
    field_choices = fields.Json(compute="_compute_choices")
    takes = fields.Char(compute="_compute_guide", help="The tool's arguments.")
    guide = fields.Text("Guide", compute="_compute_guide")
    is_rehearsal = fields.Boolean(compute="_compute_guide")
    model = fields.Char()
    domain = fields.Text("Records")
    argument_ids = fields.One2many("agent.trial.line", "argument_of_id", "Arguments")
    value_ids = fields.One2many("agent.trial.line", "value_of_id", "New Values")
    line_ids = fields.One2many("agent.trial.line", "line_of_id", "Lines")
    arguments = fields.Text("Or as JSON", help="As the agent would send them. They win.")

    def _triable_tools(self) -> dict[str, Tool]:
        return {
            name: tool
            for name, tool in installed(self.env).tools.items()
            if tool.level is Level.READ or (tool.show and set(_PROPOSING) & {*(tool.needs or ())})
        }

    @api.depends("agent_id", "model")
    @api.depends_context("lang")
    def _compute_choices(self) -> None:
        for trial in self:
            agent, env = trial.agent_id, self.env
            grants = agent._policy(agent.id, agent.revision).grants if agent else {}
            own = grants.get(trial.model)
            names = dict.fromkeys((*own.write, *own.create, *own.after_confirmation) if own else ())
            trial.granted_tools = agent._tool_names()
            trial.model_choices = [[model, labels.of_model(env, model)] for model in grants]
            trial.field_choices = [[n, labels.of_field(env, trial.model, n)] for n in names]

    @api.depends("tool")
    @api.depends_context("lang")
    def _compute_guide(self) -> None:
        """In English, what the agent is told. In another language, its gist."""
        for trial in self:
            tool = self._triable_tools().get(trial.tool)
            is_english = (self.env.lang or "en").startswith("en")
            gist = tool and labels.of_tool(self.env, tool.name)
            trial.guide = tool.description if tool and is_english else gist
            trial.takes = f" {' '.join(tool.arguments.schema['properties'])} " if tool else " "
            trial.is_rehearsal = bool(tool and tool.level is Level.DRAFT)

    @api.onchange("tool")
    def _onchange_tool(self) -> None:
        tool = self._triable_tools().get(self.tool)
        rows = asking.rows(self.env, tool) if tool else ()
        self.argument_ids = [Command.clear(), *map(Command.create, rows)]
        self.arguments = False

    @api.onchange("model")
    def _onchange_model(self) -> None:
        self.update({"domain": False, "value_ids": [Command.clear()]})

    def action_try(self) -> Json:
        self.ensure_one()
        keys.check_manager(self.env)
        if not (tool := self._triable_tools().get(self.tool)):
            raise UserError(self.env._("Only tools that read or propose can be tried."))
        reply = json.loads(self._serve(self._caller(), self._sent(tool)))
        [(kind, content)] = reply.items()
        text = json.dumps(content, indent=2, ensure_ascii=False)
        return {
            "type": "ir.actions.client",
            "tag": "agent_gateway.show_reply",
            "params": {
                "tool": self.tool,
                "refused": kind == "refusal",
                "rehearsed": self.is_rehearsal,
                "text": reveal(text),
            },
        }

    def _sent(self, tool: Tool) -> object:
        """Text that is no JSON object goes as it is, and gets the refusal that an agent would."""
        text = (self.arguments or "").strip()
        with contextlib.suppress(Refusal):
            if isinstance(typed := parse_structure(text or {}, ""), dict):
                return {**asking.arguments(self, tool), **typed}
        return text

    def _caller(self) -> Caller | None:
        self.agent_id.check_access("read")
        keys.check_company(self.env, self.key_id.company_id or self.company_id or self.env.company)
        if self.key_id:
            if self.key_id.agent_id != self.agent_id:
                raise UserError(self.env._("This key belongs to another agent."))
            return callers.of_key(self.key_id)
        if not self.company_id:
            raise UserError(self.env._("Choose a company or a key."))
        return callers.keyless(self.env, self.agent_id.id, self.company_id.id, self.operator_id.id)

    def _serve(self, caller: Caller | None, sent: object) -> str:
        """As the endpoint does: without the person's request, context, cache or transaction."""
        attempt = Attempt(tool=self.tool, session="try-a-tool", actor=self.env.user.login)
        unseen = http.borrow_request() if http.request else contextlib.nullcontext()
        with unseen, self.pool.cursor() as cr:
            nobody = api.Environment(cr, None, {})  # type: ignore[arg-type]
            compat.flush_as(nobody)
            return calls.serve(nobody, attempt, caller, sent, is_rehearsal=True)
