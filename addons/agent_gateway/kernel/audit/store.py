"""The chain's table. Every query is raw: the ORM refuses these rows, and would read null as 0."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from odoo.tools import SQL

from ..core.canonical import Json
from ..orm.types import Cursor, Env
from . import chain
from .checkpoint import Place

_NULL, _NOTHING = SQL("NULL"), SQL()
_LOCK = """
    SET LOCAL lock_timeout = '10s';
    LOCK TABLE agent_audit_lock IN EXCLUSIVE MODE;
    SELECT now, sequence, hash, %s
      FROM timezone('UTC', clock_timestamp()) AS now
 LEFT JOIN (SELECT sequence, hash FROM agent_audit ORDER BY sequence DESC LIMIT 1) head ON TRUE
"""
_INSERT = """
    %s;
    INSERT INTO agent_audit ({}) VALUES %s
    ON CONFLICT (call_id) WHERE event = 'outcome' DO NOTHING
"""
_PROTECT = """
    CREATE OR REPLACE FUNCTION agent_audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        IF TG_OP = 'DELETE' AND current_setting('agent_gateway.pruning', true) = 'on' THEN
            RETURN NULL;
        END IF;
        RAISE EXCEPTION 'agent_audit is append-only' USING ERRCODE = 'insufficient_privilege';
    END $$;
    DO $$ BEGIN
        IF to_regclass('agent_audit_one_outcome') IS NULL THEN
            CREATE UNIQUE INDEX agent_audit_one_outcome
                ON agent_audit (call_id) WHERE event = 'outcome';
        END IF;
        IF NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = 'agent_audit'::regclass
                          AND tgname = 'agent_audit_append_only' AND tgenabled <> 'D') THEN
            DROP TRIGGER IF EXISTS agent_audit_append_only ON agent_audit;
            CREATE TRIGGER agent_audit_append_only
                BEFORE UPDATE OR DELETE OR TRUNCATE ON agent_audit
                FOR EACH STATEMENT EXECUTE FUNCTION agent_audit_refuse();
        END IF;
    END $$
"""
_BATCH = 1000


@dataclass
class Head:
    """The newest entry, and the time, as seen under the lock."""

    sequence: int
    hash: str
    time: str
    probed: Any


def protect(cr: Cursor) -> None:
    """What exists is left alone: a lock on the table would wait for a back-up, and stop calls."""
    # Raw query: Odoo declares no triggers, nor on 18 an index that is both partial and unique.
    cr.execute(_PROTECT)


def lock(cr: Cursor, probe: SQL = _NULL) -> Head:
    """Become the chain's one writer until the commit. Call it before any other query.

    Every call waits for this lock, so a value that is needed under it comes along as ``probe``.
    """
    cr.execute(SQL(_LOCK, probe))  # Raw query: see `agent.audit.lock`.
    now, sequence, last_hash, probed = cr.fetchone()
    return Head(sequence or 0, last_hash or chain.GENESIS, now.strftime(chain.TIME_FORMAT), probed)


def insert(cr: Cursor, head: Head, entries: list[Json], before: SQL = _NOTHING) -> None:
    """Append under the lock. A second outcome for one call is left out.

    ``before`` is a statement that travels with each insert.
    """
    for facts in entries:
        entry = chain.hash_entry(
            facts, sequence=head.sequence + 1, time=head.time, previous_hash=head.hash
        )
        # Raw query: the ORM refuses these rows to everyone.
        cr.execute(SQL(_INSERT.format(_quoted(entry)), before, tuple(entry.values())))
        if cr.rowcount:
            head.sequence, head.hash = entry["sequence"], entry["hash"]


def append(env: Env, entries: list[Json]) -> None:
    """Append in a transaction of its own, which outlives a rollback of the current one."""
    with env.registry.cursor() as cr:
        insert(cr, lock(cr), entries)


@contextlib.contextmanager
def stream(
    cr: Cursor, after: int | None = None, through: int | None = None
) -> Iterator[Iterator[Json]]:
    """The entries in order, as they were hashed. Without bounds, every row of the table."""

    def rows() -> Iterator[tuple[Any, ...]]:
        while True:
            # Raw query: see the cursor's declaration below.
            cr.execute(SQL("FETCH %s FROM agent_audit_stream", _BATCH))
            batch = cr.fetchall()
            yield from batch
            if len(batch) < _BATCH:
                return

    # Raw query: a server-side cursor keeps memory flat.
    query = SQL(
        "DECLARE agent_audit_stream NO SCROLL CURSOR FOR"
        " SELECT %s FROM agent_audit WHERE %s AND %s ORDER BY sequence",
        _as_hashed(),
        SQL("TRUE") if after is None else SQL("sequence > %s", after),
        SQL("TRUE") if through is None else SQL("sequence <= %s", through),
    )
    with cr.savepoint(flush=False):  # Its rollback closes the cursor after an error.
        cr.execute(query)
        yield _entries(rows())
        cr.execute("CLOSE agent_audit_stream")


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _as_hashed() -> SQL:
    """A fraction of a second would show in the time, so not even that can be added unnoticed."""
    columns = _quoted((*chain.columns(), "hash"))
    return SQL(columns.replace('"time"', "replace(time::text, ' ', 'T') || 'Z'"))


def _entries(rows: Iterable[tuple[Any, ...]]) -> Iterator[Json]:
    """Each with the fields of its version. A value in another column stays, to break the hash."""
    names = (*chain.columns(), "hash")
    foreign = {version: set(names[:-1]) - set(own) for version, own in chain.FIELDS.items()}
    for row in rows:
        entry = dict(zip(names, row, strict=True))
        for name in foreign.get(entry["version"], ()):
            if entry[name] is None:
                del entry[name]
        yield entry


def beginning(cr: Cursor) -> Place | None:
    """The place after which the stored entries begin, if there are any."""
    # Raw query: the whole chain, whichever entries the current user may read.
    cr.execute("SELECT sequence - 1, previous_hash FROM agent_audit ORDER BY sequence LIMIT 1")
    return Place(*row) if (row := cr.fetchone()) else None


def last_older_than(cr: Cursor, seconds: int) -> int:
    # Raw query: entries are timed by the database's clock.
    cr.execute(
        """
        SELECT sequence FROM agent_audit
         WHERE time <= timezone('UTC', clock_timestamp()) - make_interval(secs => %s)
      ORDER BY time DESC, sequence DESC LIMIT 1
        """,
        [seconds],
    )
    return int((cr.fetchone() or [0])[0])


def open_intents(cr: Cursor, after: int, through: int) -> list[Json]:
    # Raw query: the ORM has no anti-join.
    cr.execute(
        SQL(
            """
            SELECT %s FROM agent_audit intent
             WHERE sequence > %s AND sequence <= %s AND event = 'intent' AND NOT EXISTS (
                   SELECT FROM agent_audit WHERE call_id = intent.call_id AND event = 'outcome')
          ORDER BY sequence
            """,
            *(_as_hashed(), after, through),
        )
    )
    return list(_entries(cr.fetchall()))


def prune(cr: Cursor, through: int) -> None:
    """Delete archived entries. Switching the trigger off instead would block every call."""
    # Raw query: the ORM refuses this to everyone.
    cr.execute(
        """
        SET LOCAL agent_gateway.pruning = 'on';
        DELETE FROM agent_audit WHERE sequence <= %s;
        SET LOCAL agent_gateway.pruning = 'off'
        """,
        [through],
    )
