"""The audit: entries in one hash chain, which can only be appended to."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from odoo import api, fields, models
from odoo.exceptions import AccessError
from odoo.tools import SQL

from .. import compat
from ..audit import chain
from ..core.canonical import Json

_COLUMNS = (*chain.FIELDS, "hash")
_QUOTED = ", ".join(f'"{name}"' for name in _COLUMNS)
_NULL, _NOTHING = SQL("NULL"), SQL()
_LOCK = """
    SET LOCAL lock_timeout = '10s';
    LOCK TABLE agent_audit_lock IN EXCLUSIVE MODE;
    SELECT now, sequence, hash, %s
      FROM timezone('UTC', clock_timestamp()) AS now
 LEFT JOIN (SELECT sequence, hash FROM agent_audit ORDER BY sequence DESC LIMIT 1) head ON TRUE
"""
_INSERT = f"""
    %s;
    INSERT INTO agent_audit ({_QUOTED}) VALUES %s
    ON CONFLICT (call_id) WHERE event = 'outcome' DO NOTHING
"""
# As hashed. A fraction of a second would show, so not even that can be added unnoticed.
_AS_HASHED = SQL(_QUOTED.replace('"time"', "replace(time::text, ' ', 'T') || 'Z'"))
_BATCH = 1000


@dataclass
class Head:
    """The newest entry, and the time, as seen under the lock."""

    sequence: int
    hash: str
    time: str
    probed: Any


class Audit(models.Model):
    """It has no foreign key, so that no deletion or merge elsewhere can rewrite an entry."""

    _name = "agent.audit"
    _inherit = ["agent.sealed", "agent.inert.export"]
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
        ],
        required=True,
    )
    call_id = fields.Char("Call")
    session_id = fields.Char("Session", help="The caller's own label for a run of calls.")
    agent = fields.Char()
    agent_ref = fields.Integer("Agent ID", aggregator=None)
    key = fields.Char(help="The first characters of an agent's key, or a checkpoint's public key.")
    operator = fields.Char()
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
    proposal = fields.Integer(aggregator=None)
    digest = fields.Char(help="The proposal's digest, or a checkpoint's signature.")
    approver = fields.Char()
    previous_hash = fields.Char(required=True)
    hash = fields.Char(required=True)

    compat.sql_constraints(
        locals(), sequence_unique=("UNIQUE (sequence)", "The chain has one entry at each place.")
    )

    def init(self) -> None:
        # Raw query: the ORM declares neither partial indexes on 18 nor triggers.
        self.env.cr.execute(
            """
            CREATE UNIQUE INDEX IF NOT EXISTS agent_audit_one_outcome
                ON agent_audit (call_id) WHERE event = 'outcome';
            CREATE INDEX IF NOT EXISTS agent_audit_agent_time ON agent_audit (agent_ref, time);
            CREATE OR REPLACE FUNCTION agent_audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN
                IF TG_OP = 'DELETE' AND current_setting('agent_gateway.pruning', true) = 'on' THEN
                    RETURN NULL;
                END IF;
                RAISE EXCEPTION 'agent_audit is append-only'
                    USING ERRCODE = 'insufficient_privilege';
            END $$;
            DROP TRIGGER IF EXISTS agent_audit_append_only ON agent_audit;
            CREATE TRIGGER agent_audit_append_only
                BEFORE UPDATE OR DELETE OR TRUNCATE ON agent_audit
                FOR EACH STATEMENT EXECUTE FUNCTION agent_audit_refuse();
            """
        )

    def _check_seal(self) -> None:
        raise AccessError(self.env._("Audit entries cannot be created, changed or deleted."))

    @api.model
    def _lock(self, probe: SQL = _NULL) -> Head:
        """Become the chain's one writer until the commit. Call it before any other query.

        Every call waits for this lock, so a value that is needed under it comes along as ``probe``.
        """
        # Raw query: see `agent.audit.lock`.
        self.env.cr.execute(SQL(_LOCK, probe))
        now, sequence, last_hash, probed = self.env.cr.fetchone()
        time = now.strftime(chain.TIME_FORMAT)
        return Head(sequence or 0, last_hash or chain.GENESIS, time, probed)

    @api.model
    def _insert(self, head: Head, entries: list[Json], before: SQL = _NOTHING) -> None:
        """Append under the lock. A second outcome for one call is left out.

        ``before`` is a statement that travels with each insert.
        """
        for facts in entries:
            entry = chain.seal(
                facts, sequence=head.sequence + 1, time=head.time, previous_hash=head.hash
            )
            # Raw query: the ORM refuses these rows to everyone, and would store null as 0.
            self.env.cr.execute(SQL(_INSERT, before, tuple(entry[name] for name in _COLUMNS)))
            if self.env.cr.rowcount:
                head.sequence, head.hash = entry["sequence"], entry["hash"]

    @api.model
    def _append(self, entries: list[Json]) -> None:
        """Append in a transaction of its own, which outlives a rollback of the current one."""
        with self.pool.cursor() as cr:
            audit = self.with_env(self.env(cr=cr))
            audit._insert(audit._lock(), entries)

    @contextlib.contextmanager
    def _stream(
        self, after: int | None = None, through: int | None = None
    ) -> Iterator[Iterator[Json]]:
        """The entries in order, as they were hashed. Without bounds, every row of the table."""
        cr = self.env.cr

        def entries() -> Iterator[Json]:
            while True:
                # Raw query: see the cursor's declaration below.
                cr.execute(SQL("FETCH %s FROM agent_audit_stream", _BATCH))
                rows = cr.fetchall()
                for row in rows:
                    yield dict(zip(_COLUMNS, row, strict=True))
                if len(rows) < _BATCH:
                    return

        # Raw query: a server-side cursor keeps memory flat, and the ORM would read null as 0.
        query = SQL(
            "DECLARE agent_audit_stream NO SCROLL CURSOR FOR"
            " SELECT %s FROM agent_audit WHERE %s AND %s ORDER BY sequence",
            _AS_HASHED,
            SQL("TRUE") if after is None else SQL("sequence > %s", after),
            SQL("TRUE") if through is None else SQL("sequence <= %s", through),
        )
        with cr.savepoint(flush=False):  # Its rollback closes the cursor after an error.
            cr.execute(query)
            yield entries()
            cr.execute("CLOSE agent_audit_stream")

    @api.model
    def _last_older_than(self, seconds: int) -> int:
        # Raw query: entries are timed by the database's clock.
        self.env.cr.execute(
            """
            SELECT sequence FROM agent_audit
             WHERE time <= timezone('UTC', clock_timestamp()) - make_interval(secs => %s)
          ORDER BY time DESC, sequence DESC LIMIT 1
            """,
            [seconds],
        )
        return int((self.env.cr.fetchone() or [0])[0])

    @api.model
    def _open_intents(self, after: int, through: int) -> list[Json]:
        # Raw query: the ORM has no anti-join.
        self.env.cr.execute(
            SQL(
                """
                SELECT %s FROM agent_audit intent
                 WHERE sequence > %s AND sequence <= %s AND event = 'intent' AND NOT EXISTS (
                       SELECT FROM agent_audit WHERE call_id = intent.call_id AND event = 'outcome')
              ORDER BY sequence
                """,
                *(_AS_HASHED, after, through),
            )
        )
        return [dict(zip(_COLUMNS, row, strict=True)) for row in self.env.cr.fetchall()]

    @api.model
    def _prune(self, through: int) -> None:
        """Delete archived entries. Switching the trigger off instead would block every call."""
        # Raw query: the ORM refuses this to everyone.
        self.env.cr.execute(
            """
            SET LOCAL agent_gateway.pruning = 'on';
            DELETE FROM agent_audit WHERE sequence <= %s;
            SET LOCAL agent_gateway.pruning = 'off'
            """,
            [through],
        )
