"""Entries about people's actions, on their way to the chain.

An entry is posted here in the transaction of the action, so both are committed or neither is. It
joins the chain right after that commit, or by the scheduled job if the process dies first.
"""

import json
import logging

import psycopg2
from odoo import api, fields, models

from ..core.canonical import Json, compact

_logger = logging.getLogger(__name__)


class AuditOutbox(models.Model):
    _name = "agent.audit.outbox"
    _inherit = ["agent.sealed"]
    _description = "Agent Audit Outbox"
    _log_access = False
    _order = "id"

    facts = fields.Text(required=True)

    @api.model
    def _post(self, facts: Json) -> None:
        actor = self.env.user.login if self.env.uid else None
        self._unsealed().create({"facts": compact({"actor": actor, **facts})})
        after_commit = self.env.cr.postcommit
        if not after_commit.data.get(self._name):
            after_commit.data[self._name] = True
            after_commit.add(self._deliver_or_leave)

    def _deliver_or_leave(self) -> None:
        try:
            self._deliver()
        except psycopg2.Error:
            _logger.exception("Audit entries stay in the outbox until the next scheduled run")

    @api.model
    def _deliver(self) -> None:
        with self.pool.cursor() as cr:
            env = self.env(cr=cr)
            head = env["agent.audit"]._lock()
            waiting = env[self._name]._unsealed().search([])
            env["agent.audit"]._insert(head, [json.loads(row.facts) for row in waiting])
            waiting.unlink()
