"""Try a Tool: one reading call through the real pipeline, in a person's name."""

import contextlib
import json
from collections.abc import Iterator

from odoo import api, fields, http, models
from odoo.exceptions import UserError

from ..admin import keys
from ..kernel import compat
from ..kernel.core.canonical import Json
from ..kernel.core.text import reveal
from ..kernel.declarations.installed import installed
from ..kernel.declarations.tool import Level, Tool
from ..kernel.door import callers, calls
from ..kernel.door.attempt import Attempt
from ..kernel.orm.types import Env
from ..kernel.scope.caller import Caller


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
        lambda self: [(name, name) for name in self._reading_tools()],
        help="Only tools that read can be tried.",
    )
    granted_tools = fields.Json(compute="_compute_granted_tools")
    guide = fields.Text("Guide", compute="_compute_guide")
    arguments = fields.Text(help="A JSON object, as the agent would send it.")

    def _reading_tools(self) -> dict[str, Tool]:
        tools = installed(self.env).tools
        return {name: tool for name, tool in tools.items() if tool.level is Level.READ}

    @api.depends("agent_id")
    def _compute_granted_tools(self) -> None:
        for trial in self:
            trial.granted_tools = trial.agent_id._tool_names()

    @api.depends("tool")
    @api.depends_context("lang")
    def _compute_guide(self) -> None:
        for trial in self:
            tool = self._reading_tools().get(trial.tool)
            trial.guide = tool and "\n".join(_guide(self.env, tool))

    @api.onchange("tool")
    def _onchange_tool(self) -> None:
        """Start from the arguments that the tool cannot do without."""
        tool = self._reading_tools().get(self.tool)
        required = tool.arguments.schema.get("required", ()) if tool else ()
        self.arguments = json.dumps(dict.fromkeys(required, ""))

    def action_try(self) -> Json:
        self.ensure_one()
        keys.check_manager(self.env)
        if self.tool not in self._reading_tools():
            raise UserError(self.env._("Only tools that read can be tried."))
        reply = json.loads(self._serve(self._caller()))
        [(kind, content)] = reply.items()
        text = json.dumps(content, indent=2, ensure_ascii=False)
        return {
            "type": "ir.actions.client",
            "tag": "agent_gateway.show_reply",
            "params": {
                "tool": self.tool,
                "refused": kind == "refusal",
                "text": reveal(text),
            },
        }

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

    def _serve(self, caller: Caller | None) -> str:
        """As the endpoint does: without the person's request, context, cache or transaction."""
        attempt = Attempt(tool=self.tool, session="try-a-tool", actor=self.env.user.login)
        arguments = (self.arguments or "").strip() or None
        unseen = http.borrow_request() if http.request else contextlib.nullcontext()
        with unseen, self.pool.cursor() as cr:
            nobody = api.Environment(cr, None, {})  # type: ignore[arg-type]
            compat.flush_as(nobody)
            return calls.serve(nobody, attempt, caller, arguments)


def _guide(env: Env, tool: Tool) -> Iterator[str]:
    """In English, what the agent is told. In another language, its gist."""
    is_english, schema = (env.lang or "en").startswith("en"), tool.arguments.schema
    yield tool.description if is_english else env[tool.pack]._summary(tool)
    kinds = {
        "string": env._("text"),
        "integer": env._("whole number"),
        "number": env._("number"),
        "boolean": env._("true or false"),
        "date": env._("day, as in 2027-03-31"),
        "array": env._("list"),
    }
    for name, own in schema["properties"].items():
        kind = " | ".join(own.get("enum", [kinds.get(own.get("format", own["type"]), "JSON")]))
        needed = [env._("required")] if name in schema.get("required", ()) else []
        note = own.get("description", "") if is_english else ""
        yield f"• {name} ({', '.join([kind, *needed])}) {note}".rstrip()
