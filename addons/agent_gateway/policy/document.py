"""An agent's policy as a document, which the file, the forms and the calls all go through."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pytz
from odoo import SUPERUSER_ID, Command, api, fields, models
from odoo.exceptions import ValidationError
from odoo.tools import ormcache

from ..core.canonical import Json, canonical, sha256
from ..core.text import cut, quote, suggest
from ..declarations.tool import Level, Tool
from . import checks, denials, grants, policy_format
from .compiled import Policy, View
from .reader import Path, Problem

_QUOTAS = ("calls_per_minute", "writes_per_day", "rows_per_day")
_APPROVAL = tuple(policy_format.DEFAULTS["approval"])


class Agent(models.Model):
    """An addon adds a policy key by extending the first four methods."""

    _inherit = "agent.agent"

    revision = fields.Char(readonly=True, copy=False, help="Changes whenever the policy does.")
    recorded_policy = fields.Text(readonly=True, copy=False, help="As last recorded in the audit.")

    @api.model
    def _policy_keys(self) -> Json:
        """The format of an agent's section of a policy file."""
        return dict(policy_format.AGENT_KEYS)

    def _policy_document(self) -> Json:
        """This agent's section of a policy file."""
        quota: Json = {name: self[name] for name in _QUOTAS}
        if self.operator_calls_per_minute:
            quota["operator_calls_per_minute"] = self.operator_calls_per_minute
        tools = self.tool_rule_ids.sorted("tool").filtered(
            lambda r: r.tool in self.env["agent.tools"]._all()
        )
        if limited := tools.filtered("calls_per_minute"):
            quota["tools"] = {rule.tool: rule.calls_per_minute for rule in limited}
        model_rules = self.model_rule_ids.sorted("model").filtered(lambda r: r.model in self.env)
        document = {
            "mode": self.mode,
            "max_records": self.max_records,
            "companies": sorted(self.company_ids.mapped("name")),
            "lang": self.lang,
            "timezone": self.tz,
            "approvers": sorted(self.with_context(active_test=False).approver_ids.mapped("login")),
            "quota": quota,
            "approval": {name: self[f"approval_{name}"] for name in _APPROVAL},
            "deny": {
                kind: sorted(set((self[f"denied_{kind}"] or "").lower().replace(",", " ").split()))
                for kind in ("models", "fields")
            },
            "models": {rule.model: rule._document() for rule in model_rules},
        }
        if self.tool_choice == "listed":
            document["tools"] = tools.filtered("granted").mapped("tool")
        return document

    @api.model
    def _policy_problems(self, document: Json) -> Iterator[Problem]:
        """What is wrong with a section. Its names are put in Odoo's spelling, in place."""
        tools = self.env["agent.tools"]._all()
        limited = list(document["quota"].get("tools", ()))
        for place, names in (
            (("tools",), document.get("tools", ())),
            (("quota", "tools"), limited),
        ):
            for position, name in enumerate(names):
                if name not in tools:
                    hint = suggest(name, tools) or " Is the addon that offers it installed?"
                    yield Problem((*place, position), f"Unknown tool {quote(name)}.{hint}")
        languages = [code for code, _ in self.env["res.lang"].get_installed()]
        zone = list(self._resolve(document, ("timezone",), "time zone", pytz.all_timezones))
        yield from zone
        yield from self._resolve(document, ("lang",), "installed language", languages)
        for key, kind, known in (
            ("companies", "company", self.env["res.company"].search([]).mapped("name")),
            ("approvers", "internal user", self._approver_candidates(document).mapped("login")),
        ):
            for position in range(len(document.get(key, ()))):
                yield from self._resolve(document, (key, position), kind, known)
        if document.get("companies") == []:
            yield Problem(("companies",), "An agent needs at least one company.")
        if not zone:
            yield from checks.check_models(self.env, document)

    @api.model
    def _policy_values(self, document: Json) -> Json:
        """The field values for a section that has no problems."""
        quota, granted = document["quota"], document.get("tools")
        companies = self.env["res.company"].search([("name", "in", document.get("companies", []))])
        logins = document.get("approvers", [])
        approvers = self._approver_candidates(document).filtered(lambda user: user.login in logins)
        tool_rules = [
            {"tool": name, "granted": name in (granted or ()), "calls_per_minute": limit}
            for name, limit in {**dict.fromkeys(granted or (), 0), **quota.get("tools", {})}.items()
        ]
        model_rules = [
            self.env["agent.model.rule"]._values(model, rule)
            for model, rule in document.get("models", {}).items()
        ]
        return {
            "mode": document["mode"],
            "max_records": document["max_records"],
            "company_ids": [Command.set((companies or self.env.ref("base.main_company")).ids)],
            "lang": document["lang"],
            "tz": document["timezone"],
            "approver_ids": [Command.set(approvers.ids)],
            **{name: quota[name] for name in _QUOTAS},
            "operator_calls_per_minute": quota.get("operator_calls_per_minute", 0),
            **{f"approval_{name}": document["approval"][name] for name in _APPROVAL},
            **{f"denied_{kind}": " ".join(patterns) for kind, patterns in document["deny"].items()},
            "tool_choice": "models" if granted is None else "listed",
            "tool_rule_ids": [Command.clear(), *map(Command.create, tool_rules)],
            "model_rule_ids": [Command.clear(), *map(Command.create, model_rules)],
        }

    @api.model
    def _approver_candidates(self, document: Json) -> models.BaseModel:
        users = self.env["res.users"].with_context(active_test=False)
        return users.search([("share", "=", False)]) if document.get("approvers") else users

    @api.model
    def _resolve(
        self, document: Json, path: Path, kind: str, known: list[str]
    ) -> Iterator[Problem]:
        """Put the name at ``path`` in the letter case of ``known``, or report it."""
        holder: Any = document[str(path[0])] if len(path) > 1 else document
        name = holder[path[-1]]
        alike = [other for other in known if other.casefold() == str(name).casefold()]
        if name not in known and len(alike) != 1:
            yield Problem(path, f"There is no {kind} {quote(name)}.{suggest(str(name), known)}")
        elif name not in known:
            holder[path[-1]] = alike[0]

    def _policy_changed(self) -> None:
        """Check the policy, bring the user's rights in line, and record the change."""
        for agent in self.with_context(active_test=True):
            document = agent._policy_document()
            problems = [
                *policy_format.out_of_range(document, policy_format.keys(**self._policy_keys())),
                *self._policy_problems(document),
            ]
            if problems:
                raise ValidationError("\n".join(map(str, problems)))
            recorded = {"name": agent.name, "active": agent.active, **document}
            previous = json.loads(agent.recorded_policy or "{}")
            if recorded != previous:
                text = canonical(recorded)
                revision = sha256(canonical([text, agent.company_ids.ids]))
                agent._editing().write({"recorded_policy": text, "revision": revision})
                agent._sync_identity(agent._compile())
                changes = "\n".join(policy_format.differences(previous, recorded))
                agent._note("policy", cut(changes, 20_000), digest=revision)
            agent._check_user()

    @api.model
    @ormcache("agent_id", "revision")
    def _policy(self, agent_id: int, revision: str) -> Policy:
        """The revision is read with the key on every call, so no worker can lag behind."""
        # As superuser: an agent may not read its own record. No business data is read here.
        agents = self.env(user=SUPERUSER_ID, context={})[self._name]
        return agents.browse(agent_id)._compile()

    def _compile(self) -> Policy:
        env, document = self.env, self._policy_document()
        open_models = [
            m for m in document["models"] if not denials.model_denial(env[m], document["deny"])
        ]
        rule_views = {name: grants.rule_view(env, document, name) for name in open_models}
        tools = [
            t for t in env["agent.tools"]._all().values() if self._can_use(t, document, rule_views)
        ]
        declared = defaultdict(list)
        for tool in tools:
            for name, reads in tool.reads.items():
                if name in env and not denials.model_denial(env[name], document["deny"]):
                    declared[name].append(reads)
        return Policy(
            document=document,
            revision=self.revision,
            company_ids=frozenset(self.company_ids.ids),
            tools=tuple(tool.name for tool in tools),
            views=rule_views,
            fixed_views={m: grants.fixed_view(env, document, m, r) for m, r in declared.items()},
        )

    def _can_use(self, tool: Tool, document: Json, rule_views: dict[str, View]) -> bool:
        if tool.level is Level.DRAFT and document["mode"] == "read-only":
            return False
        main_model = next(iter(tool.reads), None)
        if main_model and denials.model_denial(self.env[main_model], document["deny"]):
            return False
        called_for = tool.needs is not None and (
            not tool.needs
            or any(getattr(v, need) for v in rule_views.values() for need in tool.needs)
        )
        if "tools" not in document:
            return called_for
        # A tool that names a model is of no use without a rule; one that follows up a proposal is.
        takes_model = "model" in tool.arguments.schema.get("required", ())
        return tool.name in document["tools"] and (called_for or not (tool.needs and takes_model))
