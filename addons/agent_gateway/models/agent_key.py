"""Keys. They live in a table of their own, where none of Odoo's other doors looks."""

import secrets
from datetime import timedelta
from typing import Any

from odoo import api, fields, models
from odoo.exceptions import AccessError, UserError
from odoo.tools import SQL

from .. import compat
from ..core.canonical import Json, sha256
from ..orm.types import Records
from ..scope.caller import Caller

PREFIX = "oag_"
PREFIX_LENGTH = 12
DEFAULT_DAYS = 90
MAX_DAYS = 3650
_KEYS = SQL.identifier("agent_key")


class Key(models.Model):
    _name = "agent.key"
    _inherit = ["agent.sealed"]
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
    prefix = fields.Char("Key", required=True, help="The first characters of the key.")
    expires_at = fields.Datetime(
        "Expires", required=True, help="Issue a new key before then. Both work in the meantime."
    )
    revoked = fields.Boolean()
    state = fields.Selection(
        [("active", "Active"), ("expired", "Expired"), ("revoked", "Revoked")],
        compute="_compute_state",
    )

    def init(self) -> None:
        # Raw query: the key's hash is a column and not a field, so the ORM cannot read, export or
        # filter on it, not even as superuser.
        self.env.cr.execute("ALTER TABLE agent_key ADD COLUMN IF NOT EXISTS hash varchar UNIQUE")

    compat.sql_constraints(locals(), prefix_unique=("UNIQUE (prefix)", "Issue the key again."))

    @api.depends("revoked", "expires_at")
    def _compute_state(self) -> None:
        for key in self:
            expired = key.expires_at <= fields.Datetime.now()
            key.state = "revoked" if key.revoked else "expired" if expired else "active"

    @api.model
    def _issue(self, agent: Records, company: Records, operator: Records, days: int) -> str:
        self._check_manager()
        if company not in agent.company_ids:
            raise UserError(self.env._("%s is not one of this agent's companies.", company.name))
        if operator and (
            operator.share or not operator.active or company not in operator.company_ids
        ):
            raise UserError(
                self.env._("The operator must be an active internal user of %s.", company.name)
            )
        if not 1 <= days <= MAX_DAYS:
            raise UserError(self.env._("A key lasts from 1 to %s days.", MAX_DAYS))
        secret = PREFIX + secrets.token_urlsafe(32)
        key = self._unsealed().create(
            {
                "agent_id": agent.id,
                "company_id": company.id,
                "operator_id": operator.id,
                "prefix": secret[:PREFIX_LENGTH],
                "expires_at": fields.Datetime.now() + timedelta(days=days),
            }
        )
        # Raw query: see `init`.
        self.env.cr.execute(
            SQL("UPDATE agent_key SET hash = %s WHERE id = %s", sha256(secret), key.id)
        )
        key._note(f"issued, expires {key.expires_at} UTC")
        return secret

    def action_revoke(self) -> None:
        self._check_manager()
        for key in self.filtered(lambda key: not key.revoked):
            key._unsealed().revoked = True
            key._note("revoked")

    def _check_manager(self) -> None:
        if not (self.env.su or self.env.user.has_group("agent_gateway.group_admin")):
            raise AccessError(self.env._("Only a gateway administrator can manage keys."))

    def _note(self, summary: str) -> None:
        key = self._unsealed()
        key.agent_id._note(
            "key",
            summary,
            key=key.prefix,
            operator=key.operator_id.login or None,
            company=key.company_id.name,
            company_ref=key.company_id.id,
        )

    @api.model
    def _caller_of(self, secret: Any) -> Caller | None:
        if not (isinstance(secret, str) and secret.isascii() and secret.startswith(PREFIX)):
            return None
        return self._find_caller(SQL("k.hash = %s", sha256(secret)))

    def _caller(self) -> Caller | None:
        """The caller behind this key, as it is now."""
        self.env.flush_all()
        return self._find_caller(SQL("k.id = %s", self.id or 0))

    @api.model
    def _keyless_caller(self, agent_id: int, company_id: int, operator_id: int) -> Caller | None:
        """The caller that a new key would be. ``operator_id`` may be false."""
        imagined = SQL(
            """(SELECT 0 AS id, NULL AS prefix, %s AS expires_at, FALSE AS revoked,
                       %s AS agent_id, %s AS company_id, %s::integer AS operator_id)""",
            fields.Datetime.now() + timedelta(days=DEFAULT_DAYS),
            *(agent_id, company_id, operator_id or None),
        )
        return self._find_caller(SQL("TRUE"), imagined)

    def _find_caller(self, condition: SQL, keys: SQL = _KEYS) -> Caller | None:
        # Raw query: see `init`. It is not cached, so that a revocation or a pause holds at once.
        # With the users joined in as well, PostgreSQL would take twice as long to plan it.
        self.env.cr.execute(
            SQL(
                """
                SELECT k.id AS key_id, k.prefix AS key, k.expires_at, k.revoked IS TRUE AS revoked,
                       a.id AS agent_id, a.name AS agent, a.revision, a.user_id,
                       a.paused IS TRUE OR NOT (a.active AND c.active AND EXISTS (
                           SELECT FROM res_users WHERE id = a.user_id AND active
                       )) AS paused,
                       c.id AS company_id, c.name AS company, c.parent_path AS company_path,
                       c.agent_calls_per_minute AS company_calls_per_minute,
                       k.operator_id
                  FROM %s k
                  JOIN agent_agent a ON a.id = k.agent_id
                  JOIN res_company c ON c.id = k.company_id
                 WHERE %s
                """,
                keys,
                condition,
            )
        )
        row = self.env.cr.dictfetchone()
        return Caller(**row, **self._operator_of(row)) if row else None

    def _operator_of(self, row: Json) -> Json:
        if not row["operator_id"]:
            return {"operator": None, "operator_present": True}
        # Raw query: no user is known yet, and an operator's departure must hold at once.
        self.env.cr.execute(
            """
            SELECT login AS operator, active AND share IS NOT TRUE AND EXISTS (
                       SELECT FROM res_company_users_rel WHERE user_id = u.id AND cid = %s
                   ) AS operator_present
              FROM res_users u WHERE id = %s
            """,
            [row["company_id"], row["operator_id"]],
        )
        return dict(self.env.cr.dictfetchone())


class Agent(models.Model):
    _inherit = "agent.agent"

    def _issue_key(
        self, company: Records = None, operator: Records = None, days: int = DEFAULT_DAYS
    ) -> str:
        """A new key, which is not stored and cannot be shown again."""
        self.ensure_one()
        if not company:
            main = self.env.ref("base.main_company")
            company = main if main in self.company_ids else self.company_ids[:1]
        return self.env["agent.key"]._issue(self, company, operator or self.env["res.users"], days)
