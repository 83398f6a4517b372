"""The tool with which an agent learns what it may do."""

from odoo import models

from ..kernel import quotas
from ..kernel.core import schema
from ..kernel.core.canonical import Json
from ..kernel.declarations.tool import Level, tool
from ..kernel.orm.conditions import is_column
from ..kernel.policy import meaning, reach
from ..kernel.scope.call import Call
from ..kernel.scope.scope import Scope

MAX_CHOICES = 50


class Describe(models.AbstractModel):
    _name = "agent.pack.describe"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Self-Description"

    def _summaries(self) -> dict[str, str]:
        return {
            **super()._summaries(),
            "erp_describe": self.env._("Tell the agent its models, fields and quotas."),
        }

    @tool(
        "erp_describe",
        title="Describe what is allowed",
        level=Level.READ,
        needs=(),
        arguments=schema.arguments(optional={"model": schema.text()}),
        result=schema.result(
            agent={"type": "string"},
            today={"type": "string", "description": "in the agent's timezone"},
            tools={"type": "array"},
            limits={"type": "object"},
            quota={"type": "object", "description": "limit and left, for each quota"},
            models={"type": "object", "description": "read, write, create and masked, by model"},
        ),
    )
    def _describe(self, call: Call, model: str | None = None) -> Json:
        """Today's date, whom you act for, your limits and rights, or a model's fields."""
        document = call.policy.document
        scopes = [call.rule_scope(name) for name in ([model] if model else call.policy.grants)]
        return {
            "agent": call.caller.agent,
            "operator": call.caller.operator,
            "operator_id": call.caller.operator_id,
            "operator_name": call.caller.operator_name,
            "today": call.today.isoformat(),
            "url": call.env["res.partner"].get_base_url(),
            "database": call.env.cr.dbname,
            "mode": document["mode"],
            "lang": call.env.lang,
            "timezone": call.timezone.zone,
            "tools": list(call.policy.tools),
            "limits": {"max_records": document["max_records"], **document.get("limits", {})},
            "quota": quotas.remaining(call.env, call.caller, call.policy),
            "approval_required": document["approval"]["required"],
            "models": {
                scope.grant.model: self._describe_model(scope, with_fields=bool(model))
                for scope in scopes
                if scope.is_open()
            },
        }

    def _describe_model(self, scope: Scope, *, with_fields: bool) -> Json:
        grant = scope.grant
        grants = {
            operation: [
                name
                for name in names
                if scope.is_open(operation) and scope.may_access(name, "write")
            ]
            for operation, names in (("write", grant.write), ("create", grant.create))
        }
        # The agent's page, less what this key's operator may not do.
        facts = reach.of_model(scope.call.env, scope.call.policy, grant)
        facts["read"] = [name for name in facts["read"] if scope.may_access(name)]
        facts["masked"] = {n: how for n, how in facts["masked"].items() if n in facts["read"]}
        described: Json = {**facts, **grants}
        further = {
            "after_confirmation": list(grant.after_confirmation),
            "actions": {
                name: list(meaning.actions(scope.model)[name].arguments["properties"])
                for name in grant.actions
            },
        }
        described |= {key: value for key, value in further.items() if value}
        if with_fields:
            names = dict.fromkeys([*scope.readable, *grants["write"], *grants["create"]])
            described["fields"] = {name: self._describe_field(scope, name) for name in names}
        return described

    def _describe_field(self, scope: Scope, name: str) -> Json:
        field, env = scope.model._fields[name], scope.model.env
        described = {
            "label": field._description_string(env),
            "type": field.type,
            "required": bool(field.required),
            "filterable": scope.shows(name) and is_column(field, lists=True),
        }
        if field.relational:
            described["relation"] = field.comodel_name
        if field.type == "selection":
            described["choices"] = dict(field._description_selection(env)[:MAX_CHOICES])
        return described
