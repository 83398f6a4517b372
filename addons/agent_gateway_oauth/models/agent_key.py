"""A connection: the key that a person makes by signing in."""

from odoo import api, fields, models
from odoo.addons.agent_gateway.api import keys


class Key(models.Model):
    _inherit = "agent.key"

    oauth_client_id = fields.Many2one("agent.oauth.client", "Registration", index="btree_not_null")
    renewed_at = fields.Datetime("Last Renewed", help="A client in use renews every hour.")
    # Not sanitised: it comes from a QWeb template, which escapes every value.
    consent = fields.Html("What Was Allowed", sanitize=False, prefetch=False)
    rows_left = fields.Integer(
        compute="_compute_quota_left", help="Rows that this person may still read today."
    )
    writes_left = fields.Integer(
        compute="_compute_quota_left", help="Records that this person may still write today."
    )

    def _compute_quota_left(self) -> None:
        for key in self:
            key.update(keys.quota_left(key))

    @api.depends("agent_id.sign_in_group_ids", "agent_id.active", "agent_id.paused")
    def _compute_problem(self) -> None:
        super()._compute_problem()
        for key in self.filtered(lambda key: key.client and key.state == "active"):
            own = key.sudo()  # sudo: employees cannot read agents. Only the verdict is shown.
            if not own.agent_id.active or own.agent_id.paused:
                problem = self.env._("The agent is paused or archived.")
            elif own.company_id not in own.agent_id._companies_for(own.operator_id):
                problem = self.env._("%s may no longer sign in to it.", own.operator_id.name)
            else:
                continue
            key.update({"state": "unusable", "problem": problem})

    def action_disconnect(self) -> None:
        self.check_access("read")
        if any(key.operator_id != self.env.user or not key.client for key in self):
            keys.check_manager(self.env)
        keys.end(self, "revoked")
