"""Check access: the policy, tried as the agent's user."""

from collections.abc import Iterator

from odoo import Command, api, fields, models
from odoo.exceptions import AccessError, UserError
from psycopg2 import IntegrityError

from .. import compat
from ..changes import guards
from ..changes.watch import all_or_nothing, rehearsal
from ..core.canonical import Json
from ..core.errors import Refusal
from ..orm.types import Env, Records
from ..policy import checks, denials, rights
from ..policy.compiled import Policy, View

_OPERATIONS = ("read", "write", "create", "unlink")
_SAMPLE = 20

Finding = tuple[str, str, str]


class AccessFinding(models.TransientModel):
    _name = "agent.access.finding"
    _description = "Agent Access Finding"

    check_id = fields.Many2one("agent.access.check", required=True, ondelete="cascade")
    kind = fields.Selection(
        [
            ("missing", "Missing"),
            ("copy", "Copy of a masked field"),
            ("excess", "In excess"),
            ("unruled", "No record rule"),
        ],
        "Finding",
    )
    subject = fields.Char()
    advice = fields.Text("What It Means")


class AccessCheck(models.TransientModel):
    _name = "agent.access.check"
    _description = "Agent Access Check"

    finding_ids = fields.One2many("agent.access.finding", "check_id", "Findings")

    @api.model
    def _findings(self, agent: Records) -> Iterator[Finding]:
        policy: Policy = agent._compile()
        context = {"allowed_company_ids": agent.company_ids.ids, "lang": agent.lang}
        as_agent = self.env(user=agent.user_id.id, context=context, su=False)
        views = [*policy.views.values(), *policy.fixed_views.values()]
        needed = rights.needed_rights(self.env, policy)
        yield from self._missing_rights(as_agent, needed)
        yield from dict.fromkeys(f for view in views for f in self._missing_fields(as_agent, view))
        yield from self._failing_changes(agent, policy)
        for warning in checks.copies_of_masked(self.env, policy):
            yield "copy", warning.split()[0], self.env._("%s Mask it too, or remove it.", warning)
        yield from self._excess(agent, policy, needed)
        for name in dict.fromkeys(view.model for view in views):
            if not as_agent["ir.rule"]._get_rules(name, "read"):
                bounded = policy.document["models"].get(name, {}).get("domain")
                yield (
                    "unruled",
                    name,
                    (
                        self.env._("Only the policy's domain limits which records the agent sees.")
                        if bounded
                        else self.env._("The agent sees every record. Add a domain to limit that.")
                    ),
                )

    def _missing_rights(self, as_agent: Env, needed: dict[str, set[str]]) -> Iterator[Finding]:
        for model, operations in sorted(needed.items()):
            for operation in sorted(operations):
                if not as_agent[model].has_access(operation):
                    fix = self.env._("The right to %s is gone. Use Restore Rights.", operation)
                    yield "missing", model, fix

    def _missing_fields(self, as_agent: Env, view: View) -> Iterator[Finding]:
        model = as_agent[view.model]
        if not model.has_access("read"):
            return
        for name in dict.fromkeys((*view.read, *view.write, *view.create)):
            field = model._fields[name]
            if not compat.may_access_field(model, field):
                groups = (
                    self.env.ref(g, raise_if_not_found=False)
                    for g in field.groups.split(",")
                    if "." in g[1:]
                )
                names = ", ".join(group.full_name for group in groups if group) or field.groups
                fix = self.env._(
                    "Add one of these to Extra Groups, or remove the field: %s.", names
                )
                yield "missing", str(field), fix
                continue
            try:
                with all_or_nothing(as_agent, keep=False):
                    as_agent.invalidate_all()  # A value in the cache would hide a missing right.
                    model.search(view.domain, limit=_SAMPLE, order="id").read([name], load=None)
            except AccessError as error:
                fix = self.env._("Add a group named here to Extra Groups, or remove the field.")
                yield "missing", str(field), f"{fix}\n{error}"

    def _failing_changes(self, agent: Records, policy: Policy) -> Iterator[Finding]:
        """Rehearse each granted write and create with the values of an existing record."""
        context = {"allowed_company_ids": agent.company_ids[:1].ids, "lang": agent.lang}
        as_agent = self.env(user=agent.user_id.id, context=context, su=False)
        for view in policy.views.values():
            model = as_agent[view.model]
            for operation, names in (("write", view.write), ("create", view.create)):
                names = tuple(n for n in names if compat.may_access_field(model, model._fields[n]))
                if not (names and model.has_access("read")):
                    continue
                try:
                    with rehearsal(as_agent):
                        as_agent.invalidate_all()
                        self._repeat(model, view, operation, names)
                except AccessError as error:
                    fix = self.env._(
                        "A trial %s failed. Add a group named here to Extra Groups.", operation
                    )
                    yield "missing", view.model, f"{fix}\n{error}"
                except (UserError, Refusal, IntegrityError):
                    continue  # The sample's values were refused, which says nothing about rights.

    def _repeat(self, model: Records, view: View, operation: str, names: tuple[str, ...]) -> None:
        drafts = [("state", "=", "draft")] if denials.is_document(model) else []
        for sample in model.search([*view.domain, *drafts], limit=1, order="id desc"):
            values = sample._convert_to_write({name: sample[name] for name in names})
            if operation == "create":
                model.create(values)
            else:
                guards.check_itself(sample, names)
                sample.write(values)

    def _excess(
        self, agent: Records, policy: Policy, needed: dict[str, set[str]]
    ) -> Iterator[Finding]:
        """Rights that the user's groups add up to, beyond the policy's and its tools' own."""
        expected = agent.group_id | agent._tool_groups(policy.tools)
        groups = agent.user_id[compat.ALL_USER_GROUPS]
        lines = self.env["ir.model.access"].search(
            ["|", ("group_id", "in", groups.ids), ("group_id", "=", False)]
        )
        for model, granted in sorted(lines.grouped(lambda line: line.model_id.model).items()):
            own = granted.filtered(lambda line: line.group_id in expected - agent.group_id)
            extra = [
                operation
                for operation in _OPERATIONS
                if any(granted.mapped(f"perm_{operation}"))
                and operation not in needed.get(model, ())
                and not any(own.mapped(f"perm_{operation}"))
            ]
            if extra:
                sources = granted.filtered(
                    lambda line, extra=extra: any(line[f"perm_{o}"] for o in extra)
                )
                yield (
                    "excess",
                    model,
                    self.env._(
                        "%(rights)s, through %(groups)s. The gateway does not use this.",
                        rights=", ".join(extra),
                        groups=", ".join(sources.group_id.mapped("full_name"))
                        or self.env._("everyone"),
                    ),
                )


class Agent(models.Model):
    _inherit = "agent.agent"

    def action_check_access(self) -> Json:
        self.ensure_one()
        self.check_access("write")
        checks = self.env["agent.access.check"]
        # sudo: to read the access rights and rules themselves. The trials run as the agent's user.
        findings = list(checks.sudo()._findings(self.sudo()))
        lines = [dict(zip(("kind", "subject", "advice"), f, strict=True)) for f in findings]
        check = checks.create({"finding_ids": list(map(Command.create, lines))})
        return check._get_records_action(target="new", name=self.env._("Access of %s", self.name))

    def action_restore_rights(self) -> None:
        """Generate the user's rights again, as after installing an app that adds to a model."""
        for agent in self:
            agent._check_editor({"extra_group_ids": []})
            agent._sync_identity(agent._compile())
