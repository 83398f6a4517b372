"""Codes and tokens, as hashes. No group may read this table."""

from datetime import timedelta

from odoo import api, fields, models
from odoo.addons.agent_gateway.api import sql_constraints


class Token(models.Model):
    _name = "agent.oauth.token"
    _inherit = ["agent.protected"]
    _description = "Agent Sign-In Token"
    _log_access = False

    kind = fields.Selection(
        [("code", "Code"), ("access", "Access"), ("refresh", "Refresh")], required=True
    )
    hash = fields.Char(required=True)
    expires_at = fields.Datetime(required=True)
    used_at = fields.Datetime()
    client_id = fields.Many2one("agent.oauth.client", required=True, ondelete="cascade")
    agent_id = fields.Many2one("agent.agent", required=True, ondelete="cascade")
    company_id = fields.Many2one("res.company", required=True, ondelete="cascade")
    user_id = fields.Many2one("res.users", required=True, ondelete="cascade")
    audience = fields.Char(required=True)
    key_id = fields.Many2one("agent.key", index=True, ondelete="cascade")
    redirect_uri = fields.Char()
    challenge = fields.Char()
    consent = fields.Text()
    parent_id = fields.Many2one("agent.oauth.token", index="btree_not_null", ondelete="set null")
    was_refused = fields.Boolean(help="Its return is in the audit, which needs it only once.")

    sql_constraints(locals(), hash_unique=("UNIQUE (hash)", "A token is issued once."))

    @api.autovacuum
    def _gc_dead(self) -> None:
        """A used code stays for a day, so that its return is noticed."""
        past = fields.Datetime.now() - timedelta(days=1)
        self._gateway_sudo().search([("expires_at", "<", past)]).unlink()
