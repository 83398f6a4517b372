"""Keys. They live in a table of their own, where none of Odoo's other doors looks."""

from odoo import api, fields, models
from odoo.tools.sql import column_exists

from ..admin import keys, status
from ..kernel import compat
from ..kernel.core.canonical import Json
from ..kernel.orm.types import Records


class Key(models.Model):
    _name = "agent.key"
    _inherit = ["agent.protected"]
    _description = "Agent Key"
    _rec_name = "prefix"
    _order = "id desc"

    agent_id = fields.Many2one("agent.agent", required=True, index=True, ondelete="cascade")
    company_id = fields.Many2one(
        "res.company", required=True, ondelete="cascade", help="The key works in this company only."
    )
    # Cascade: a key that outlived its operator would have a wider scope than before.
    operator_id = fields.Many2one(
        "res.users", ondelete="cascade", help="The agent sees no more than this person does."
    )
    client = fields.Char(help="The program that the operator connected by signing in.")
    prefix = fields.Char("Key", required=True, help="The first characters of the key.")
    expires_at = fields.Datetime(
        "Expires", required=True, help="Issue a new key before then. Both work in the meantime."
    )
    revoked = fields.Boolean()
    successor_id = fields.Many2one("agent.key", "Replaced By", ondelete="set null")
    last_used = fields.Datetime(
        compute="_compute_last_used", help="Its last call of a tool, answered or refused."
    )
    keeps_proposals = fields.Boolean(help="Its waiting proposals were spared when it was revoked.")
    cancels_proposals = fields.Boolean(compute="_compute_state")
    state = fields.Selection(
        [
            ("active", "Active"),
            ("replaced", "Replaced"),
            ("unusable", "Cannot work"),
            ("expired", "Expired"),
            ("revoked", "Revoked"),
        ],
        compute="_compute_problem",
    )
    is_live = fields.Boolean(
        "In Force", compute="_compute_state", help="Neither revoked nor expired."
    )
    problem = fields.Char(compute="_compute_problem")

    def init(self) -> None:
        # Raw query: the key's hash is a column and not a field, so the ORM cannot read, export or
        # filter on it, not even as superuser.
        if not column_exists(self.env.cr, self._table, "hash"):
            self.env.cr.execute("ALTER TABLE agent_key ADD COLUMN hash varchar UNIQUE")

    compat.sql_constraints(locals(), prefix_unique=("UNIQUE (prefix)", "Issue the key again."))

    @api.depends("revoked", "keeps_proposals", "expires_at")
    def _compute_state(self) -> None:
        for key in self:
            key.is_live = not key.revoked and key.expires_at > fields.Datetime.now()
            key.cancels_proposals = key.revoked and not key.keeps_proposals

    def _compute_last_used(self) -> None:
        """The bounds on the time keep the search to the key's life, along the agent's index."""
        # sudo: one time, of a key that the reader sees. An operator sees their own, and no audit.
        entries, calls = self.env["agent.audit"].sudo(), [("event", "=", "outcome")]
        for key in self:
            issued = key.create_date.replace(microsecond=0)
            own = [("agent_ref", "=", key.agent_id.id), ("key", "=", key.prefix), *calls]
            life = [("time", ">=", issued), ("time", "<=", key.expires_at), ("actor", "=", False)]
            key.last_used = entries.search([*own, *life], order="time desc", limit=1).time

    def _working(self) -> Records:
        return self.filtered(lambda key: key.is_live and not key.problem)

    @api.depends(
        "is_live",
        "successor_id",
        "operator_id.active",
        "operator_id.company_ids",
        "agent_id.company_ids",
    )
    @api.depends_context("lang")
    def _compute_problem(self) -> None:
        for key in self:
            key.problem = key.is_live and status.problem_of(key)
            if key.is_live:
                working = "replaced" if key.successor_id else "active"
                key.state = "unusable" if key.problem else working
            else:
                key.state = "revoked" if key.revoked else "expired"

    def action_rotate(self) -> Json:
        return keys.dialog(self.agent_id, keys.rotate(self.ensure_one()))

    def action_revoke(self) -> None:
        keys.revoke(self)

    def action_revoke_and_keep_proposals(self) -> None:
        keys.revoke(self, keep_proposals=True)
