"""The audit: entries in one hash chain, which can only be appended to."""

from typing import Any

from markupsafe import Markup
from odoo import api, fields, models
from odoo.exceptions import AccessError, UserError
from odoo.tools import SQL
from odoo.tools.sql import create_index

from ..admin import contact_report, trail, verifying
from ..kernel import compat
from ..kernel.audit import outbox, store, subjects
from ..kernel.audit.notary import CheckpointSigner
from ..kernel.audit.verification import Fault
from ..kernel.core.canonical import Json
from ..kernel.core.text import reveal
from ..kernel.declarations.installed import installed
from ..kernel.declarations.tool import Level
from ..kernel.orm.types import Records

EXPORT_ROUTE = "/agent_gateway/audit.jsonl"
NAMES_SHOWN = 3
_ON_SCREEN = "agent_gateway_on_screen"


class Audit(models.Model):
    """It has no foreign key, so that no deletion or merge elsewhere can rewrite an entry."""

    _name = "agent.audit"
    _inherit = ["agent.protected", "agent.inert.export"]
    _description = "Agent Audit Entry"
    _log_access = False
    _order = "sequence desc"
    _rec_name = "sequence"

    version = fields.Integer("Format Version", aggregator=None)
    sequence = fields.Integer("Entry", required=True, aggregator=None)
    time = fields.Datetime(required=True, index=True)
    event = fields.Selection(
        [
            ("intent", "Intent"),
            ("outcome", "Outcome"),
            ("decision", "Decision"),
            ("policy", "Policy change"),
            ("key", "Key change"),
            ("flood", "Counted refusals"),
            ("checkpoint", "Checkpoint"),
            ("verification", "Verification"),
            ("merge", "Contacts merged"),
        ],
        required=True,
    )
    call_id = fields.Char("Call")
    session_id = fields.Char("Session", help="The caller's own label for a run of calls.")
    agent = fields.Char()
    agent_ref = fields.Integer("Agent ID", aggregator=None)
    key = fields.Char(help="The first characters of an agent's key, or a checkpoint's public key.")
    operator = fields.Char()
    client = fields.Char(help="The program that the operator connected by signing in.")
    company = fields.Char()
    company_ref = fields.Integer("Company ID", aggregator=None)
    actor = fields.Char("Person", help="The login of the person who did this in Odoo.")
    tool = fields.Char()
    summary = fields.Text(help="The call's arguments, masked, or what a person changed.")
    status = fields.Char()
    error = fields.Char("Error Code")
    duration_ms = fields.Integer("Duration (ms)", aggregator="avg")
    row_count = fields.Integer("Rows", help="Rows read, or records written.")
    model = fields.Char()
    record_ids = fields.Text("Record IDs")
    records = fields.Text("All Records", help="Each record that it named, showed or changed.")
    shown = fields.Text("Fields Shown", help="The fields in the reply, clear or masked.")
    changes_hash = fields.Char("Hash of Old Values")
    proposal = fields.Integer(aggregator=None)
    digest = fields.Char(help="The proposal's digest, or a checkpoint's signature.")
    approver = fields.Char()
    previous_hash = fields.Char(required=True)
    hash = fields.Char(required=True)

    record_ref = fields.Integer(
        "Record ID", store=False, search="_search_record_ref", exportable=False
    )
    is_write = fields.Boolean("Write", store=False, search="_search_is_write", exportable=False)
    is_read = fields.Boolean("Read", store=False, search="_search_is_read", exportable=False)
    about = fields.Char("About Record", store=False, search="_search_about", exportable=False)
    record_names = fields.Char("Records", compute="_compute_record_names", exportable=False)
    is_of_own_agent = fields.Boolean(
        "Of One of Your Agents",
        compute="_compute_is_of_own_agent",
        search="_search_is_of_own_agent",
        compute_sudo=True,  # A record rule asks for it.
        exportable=False,
    )
    explanation = fields.Text(
        "Odoo's Own Words",
        compute="_compute_explanation",
        groups="base.group_system",
        exportable=False,
        help="Why the call was refused, with the values that the agent was not told.",
    )
    # Not sanitised: it comes from a QWeb template, which escapes every value.
    written = fields.Html(
        "What It Changed", compute="_compute_written", sanitize=False, exportable=False
    )

    compat.sql_constraints(
        locals(), sequence_unique=("UNIQUE (sequence)", "The chain has one entry at each place.")
    )

    def init(self) -> None:
        create_index(self.env.cr, "agent_audit_agent_time", self._table, ["agent_ref", "time"])
        create_index(
            self.env.cr, "agent_audit_proposal", self._table, ["proposal"], where="proposal > 0"
        )
        subjects.create_indexes(self.env.cr)
        store.protect(self.env.cr)

    def _check_gateway_writes(self) -> None:
        raise AccessError(self.env._("Audit entries cannot be created, changed or deleted."))

    @api.depends("sequence")
    def _compute_display_name(self) -> None:
        for entry in self:
            entry.display_name = self.env._("Entry %s", entry.sequence)

    @api.depends_context("uid")
    def _compute_is_of_own_agent(self) -> None:
        own = self.filtered_domain(self._search_is_of_own_agent("=", True))
        for entry in self:
            entry.is_of_own_agent = entry in own

    def _search_is_of_own_agent(self, operator: str, value: Any) -> list[Any]:
        """An entry of no agent counts. One of a deleted agent is for people of every company."""
        # sudo: an auditor may read neither agents nor other companies. Only ids are used.
        env, mine = self.sudo().with_context(active_test=False).env, self.env.user.company_ids
        domain: list[Any] = [("id", "!=", 0)]
        if env["res.company"].search_count([("id", "not in", mine.ids), ("active", "=", True)]):
            agents = env["agent.agent"].search([("company_ids", "in", mine.ids)])
            domain = ["|", ("agent_ref", "=", False), ("agent_ref", "in", agents.ids)]
        return domain if (operator in ("=", "in")) == bool(value) else ["!", *domain]

    def _compute_explanation(self) -> None:
        kept = self.env["agent.explanation"].search([("call_id", "in", self.mapped("call_id"))])
        texts = {one.call_id: reveal(one.text) for one in kept if one.text}
        for entry in self:
            entry.explanation = entry.error and texts.get(entry.call_id)

    @api.readonly
    def web_read(self, specification: Any) -> Any:
        return super(Audit, self.with_context(**{_ON_SCREEN: True})).web_read(specification)

    @api.depends_context("uid", "lang", _ON_SCREEN)
    def _compute_written(self) -> None:
        """For the form alone. A program that reads whole entries gets no business values."""
        for entry in self:
            entry.written = self.env.context.get(_ON_SCREEN) and entry.call_id and entry._written()

    def _written(self) -> Any:
        if trail.has_altered_values(self):
            text = self.env._("The old values were altered after this entry, so none is shown.")
            return Markup('<p class="alert alert-danger" role="alert">%s</p>') % text
        values = trail.written_by(self)
        return values and self.env["ir.qweb"]._render("agent_gateway.written", values)

    @api.depends_context("uid", "lang", _ON_SCREEN)
    def _compute_record_names(self) -> None:
        """The first few of those that the call was about. They too are for the screen alone."""
        own = {entry: sorted(entry._main_tags()) for entry in self}
        first = [tag for tags in own.values() for tag in tags[:NAMES_SHOWN]]
        names = trail.names_of(self.env, first) if self.env.context.get(_ON_SCREEN) else {}
        for entry, tags in own.items():
            more = [f"+{len(tags) - NAMES_SHOWN}"] if len(tags) > NAMES_SHOWN else []
            shown = [names.get(tag, tag) for tag in tags[:NAMES_SHOWN]]
            entry.record_names = ", ".join([*shown, *more])

    def _main_tags(self) -> set[str]:
        main = subjects.named_by(None, self.model, self.record_ids)
        return main or subjects.named_by(self.records, None, None)

    def _search_about(self, operator: str, value: Any) -> list[Any]:
        """The value is a record's tag, as in ``res.partner:7``."""
        if operator not in ("=", "in"):
            raise UserError(self.env._("A record's ID can only be searched for exactly."))
        self.browse().check_access("read")
        wanted: set[str] = set()
        for model, ids in subjects.by_model([str(value)] if operator == "=" else value).items():
            for record in self.env[model].browse(ids) if model in self.env else ():
                wanted |= trail.tags_of(self, record)
        return [("id", "in", trail.entry_ids(self, wanted))]

    def _search_is_read(self, operator: str, value: Any) -> list[Any]:
        tools = [name for name, one in installed(self.env).tools.items() if one.level is Level.READ]
        reads = ["&", ("status", "=", "ok"), ("tool", "in", tools)]
        return reads if (operator in ("=", "in")) == bool(value) else ["!", *reads]

    @api.model
    def _report_on(self, contact: Records) -> Json:
        return contact_report.of(self.sudo(False), contact.sudo(False))

    def _search_record_ref(self, operator: str, value: Any) -> list[Any]:
        if operator not in ("=", "in"):
            raise UserError(self.env._("A record's ID can only be searched for exactly."))
        patterns = [
            ("record_ids", "=like", pattern.format(int(record_id)))
            for record_id in ([value] if operator == "=" else value)
            for pattern in ("{}", "{},%", "%,{}", "%,{},%")
        ]
        return ["|"] * (len(patterns) - 1) + patterns if patterns else [("id", "=", 0)]

    def _search_is_write(self, operator: str, value: Any) -> list[Any]:
        """The outcomes of calls that had an intent and wrote something."""
        intents = self._search([("event", "=", "intent")]).select("call_id")
        outcomes = self._search(
            [("event", "=", "outcome"), ("status", "=", "ok"), ("row_count", ">", 0)]
        )
        # Raw query: no relation joins the two entries, since the audit has no foreign key.
        outcomes.add_where(SQL("call_id IN (%s)", intents))
        wanted = (operator in ("=", "in")) == bool(value)
        return [("id", "in" if wanted else "not in", outcomes)]

    @api.model
    def _post(self, **facts: object) -> None:
        """An entry about what the current transaction does. It joins the chain with the commit."""
        outbox.post(self.env, {"status": "ok", **facts})

    @api.model
    def _action_for(self, name: str, domain: list[Any]) -> Json:
        action = self.env["ir.actions.act_window"]._for_xml_id("agent_gateway.action_audit")
        # Without its id and path, a reload keeps the domain instead of opening the whole audit.
        shown = {key: value for key, value in action.items() if key not in ("id", "path", "xml_id")}
        return {**shown, "name": name, "display_name": name, "domain": domain, "context": {}}

    @api.model
    def _action_for_record(self, model: str, record_id: int) -> Json:
        domain = [("about", "=", f"{model}:{record_id}")]
        return self._action_for(self.env._("Agent Audit"), domain)

    def action_open_call(self) -> Json:
        self.ensure_one()
        return self._action_for(self.env._("Same Call"), [("call_id", "=", self.call_id)])

    def action_open_records(self) -> Json:
        self.ensure_one()
        return self._open(self.model, [int(i) for i in (self.record_ids or "").split(",") if i])

    def action_open_proposal(self) -> Json:
        self.ensure_one()
        return self._open("agent.proposal", [self.proposal])

    def _open(self, model: str, ids: list[int]) -> Json:
        """With the person's own rights: an entry gives no access to what it names."""
        if model in self.env:
            found = self.env[model].with_context(active_test=False).search([("id", "in", ids)])
            if found:
                return found._get_records_action(name=self.env["ir.model"]._get(model).name)
        raise UserError(self.env._("These records no longer exist, or you may not see them."))

    def action_verify(self) -> Json:
        notary = self._notary()
        try:
            lines = verifying.verify(notary)
        except (Fault, OSError) as error:
            return _notice("danger", self.env._("Verification failed"), str(error))
        return _notice("success", self.env._("Verified"), " ".join(lines))

    def action_checkpoint(self) -> Json:
        notary = self._notary()
        try:
            entry = notary.checkpoint("requested")
        except (Fault, OSError) as error:
            return _notice("danger", self.env._("Nothing was signed"), str(error))
        message = self.env._("The checkpoint is entry %s.", entry["sequence"])
        if warning := notary.warning():
            return _notice(
                "warning", self.env._("Signed, but not verified"), f"{warning} {message}"
            )
        return _notice("success", self.env._("Signed"), message)

    def action_export(self) -> Json:
        """Sign the chain, and download it up to that checkpoint."""
        self._check_sees_all()
        try:
            entry = self._notary().checkpoint("exported")
        except (Fault, OSError) as error:
            return _notice("danger", self.env._("Nothing was signed"), str(error))
        message = self.env._("Verify the file against this public key: %s", entry["key"])
        warning = self._notary().warning()
        notice = _notice("warning" if warning else "info", self.env._("Signed"), message)
        url = f"{EXPORT_ROUTE}?end={entry['sequence']}"
        notice["params"].update(
            message=" ".join(filter(None, [warning, message])),
            next={"type": "ir.actions.act_url", "url": url, "target": "download"},
        )
        return notice

    def _check_sees_all(self) -> None:
        """A part of the chain would not verify."""
        # sudo: only a count.
        if self.search_count([]) != self.sudo().search_count([]):
            message = self.env._(
                "An export holds every company's entries, and you may not see them all."
                " Ask a settings administrator."
            )
            raise AccessError(message)

    def _notary(self) -> CheckpointSigner:
        self.browse().check_access("read")
        return CheckpointSigner(self.env)


def _notice(kind: str, title: str, message: str) -> Json:
    """Good news goes by itself, or it would still stand beside a later failure."""
    params: Json = {"type": kind, "title": title, "message": message, "sticky": kind != "success"}
    params["next"] = {"type": "ir.actions.act_window_close"}  # Reloads the list.
    return {"type": "ir.actions.client", "tag": "display_notification", "params": params}
