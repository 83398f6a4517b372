"""The quota on records written, charged in the transaction that writes them.

A shared counter there would make concurrent writes fail and start again. Instead each written
record takes the day's next free slot, and a unique constraint hands every slot out once.
"""

from datetime import date, datetime, timedelta

import pytz
from odoo import api, fields, models
from odoo.tools import SQL
from psycopg2 import errors

from .. import compat
from ..policy.compiled import Policy
from ..scope.call import Call
from .agent_counter import next_midnight, quota_exceeded


class WriteLedger(models.Model):
    _name = "agent.write.ledger"
    _inherit = ["agent.sealed"]
    _description = "Agent Write Ledger"
    _log_access = False

    agent_ref = fields.Integer(required=True)
    day = fields.Date(required=True)
    slot = fields.Integer(required=True)

    compat.sql_constraints(
        locals(), slot_unique=("UNIQUE (agent_ref, day, slot)", "A slot is taken once.")
    )

    @api.model
    def _used(self, agent_id: int, policy: Policy) -> tuple[int, date]:
        day = self._now().astimezone(pytz.timezone(policy.document["timezone"])).date()
        # Raw query: one look at the end of the unique index.
        self.env.cr.execute(
            "SELECT max(slot) FROM agent_write_ledger WHERE agent_ref = %s AND day = %s",
            [agent_id, day],
        )
        return self.env.cr.fetchone()[0] or 0, day

    def _now(self) -> datetime:
        return pytz.utc.localize(self.env.cr.now())

    @api.model
    def _check(self, call: Call, count: int) -> None:
        self._require(call, self._used(call.caller.agent_id, call.policy)[0], count)

    def _require(self, call: Call, used: int, count: int) -> None:
        limit, now = call.policy.document["quota"]["writes_per_day"], self._now().timestamp()
        if used + count > limit:
            wait = next_midnight(now, call.policy.document["timezone"]) - now
            raise quota_exceeded("records written a day", limit, limit - used, wait)

    @api.model
    def _charge(self, call: Call, count: int) -> None:
        used, day = self._used(call.caller.agent_id, call.policy)
        while True:
            self._require(call, used, count)
            # Raw query: a taken slot is an expected answer here, not an error to log.
            insert = SQL(
                "INSERT INTO agent_write_ledger (agent_ref, day, slot)"
                " SELECT %s, %s, generate_series(%s, %s)",
                *(call.caller.agent_id, day, used + 1, used + count),
            )
            try:
                with self.env.cr.savepoint(flush=False):
                    self.env.cr.execute(insert, log_exceptions=False)
                return
            except errors.UniqueViolation:
                used += 1  # Committed by a write that this transaction's snapshot does not show.

    @api.autovacuum
    def _gc_past_days(self) -> None:
        past = fields.Date.today() - timedelta(days=3)
        self._unsealed().search([("day", "<", past)]).unlink()
