"""Ties the values that a call replaced, which are kept beside the chain, to its entry.

Each row has a salted digest of its values, and the entry has a hash of the rows. So retention can
remove the values, and nobody can guess them from an export.
"""

import re
import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta

from ..core.canonical import Json, canonical, sha256
from ..orm.types import Cursor
from . import subjects
from .verification import Fault

REMOVED = "Removed after {} days"
_BATCH = 500


def salted(changes: str) -> Json:
    salt = secrets.token_hex(16)
    return {"changes": changes, "salt": salt, "digest": sha256(salt + changes)}


def facts(cr: Cursor, call_id: str) -> Json:
    """For the call's outcome."""
    if not (rows := _rows(cr, [call_id]).get(call_id)):
        return {}
    changed = {f"{row['model']}:{row['res_id']}" for row in rows}
    return {"changes_hash": _hash(rows), "records": subjects.joined(changed)}


def are_intact(cr: Cursor, call_id: str, expected: str | None) -> bool:
    return _match(_rows(cr, [call_id]).get(call_id, []), expected, datetime.max)


def check_all(cr: Cursor) -> None:
    """Raise ``Fault`` at the first entry whose old values are not those that it recorded."""
    after, horizon = 0, _removed_before(cr)
    while True:
        # Raw query: the whole chain, whichever entries the current user may read.
        cr.execute(
            "SELECT sequence, call_id, changes_hash FROM agent_audit"
            " WHERE sequence > %s AND changes_hash IS NOT NULL ORDER BY sequence LIMIT %s",
            [after, _BATCH],
        )
        if not (entries := cr.fetchall()):
            return
        rows = _rows(cr, [entry[1] for entry in entries])
        for sequence, call_id, expected in entries:
            if not _match(rows.get(call_id, []), expected, horizon):
                raise Fault(sequence, "does not match the old values kept beside it: they changed.")
        after = entries[-1][0]


def _removed_before(cr: Cursor) -> datetime:
    """The time up to which the chain says that retention has removed old values."""
    # Raw query: as above.
    cr.execute(
        "SELECT time, summary FROM agent_audit WHERE event = 'policy' AND summary LIKE %s",
        [REMOVED.format("%") + "%"],
    )
    days = ((time, re.match(REMOVED.format(r"(\d+)"), text)) for time, text in cr.fetchall())
    return max((t - timedelta(days=int(n[1])) for t, n in days if n), default=datetime.min)


def _rows(cr: Cursor, call_ids: Sequence[str]) -> dict[str, list[Json]]:
    # Raw query: what is hashed is what is stored, and not what the ORM has cached.
    cr.execute(
        "SELECT call_id, model, res_id, is_new IS TRUE AS is_new, time, changes, salt, digest"
        " FROM agent_touch WHERE call_id = ANY(%s) ORDER BY id",
        [list(call_ids)],
    )
    found: dict[str, list[Json]] = {}
    for row in cr.dictfetchall():
        found.setdefault(row["call_id"], []).append(row)
    return found


def _hash(rows: list[Json]) -> str | None:
    kept = [[r["model"], r["res_id"], r["is_new"], str(r["time"]), r["digest"]] for r in rows]
    return sha256(canonical(kept)) if rows else None


def _match(rows: list[Json], expected: str | None, horizon: datetime) -> bool:
    return _hash(rows) == expected and all(
        sha256((row["salt"] or "") + row["changes"]) == row["digest"]
        if row["changes"]
        else not row["digest"] or row["time"] <= horizon
        for row in rows
    )
