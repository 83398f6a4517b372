"""The content of an audit entry and the hash that ties it to its predecessor."""

from ..core.canonical import Json, canonical, sha256

GENESIS = "0" * 64

_VERSION_1 = (
    "version",
    "sequence",
    "time",
    "event",
    "call_id",
    "session_id",
    "agent",
    "agent_ref",
    "key",
    "operator",
    "company",
    "company_ref",
    "actor",
    "tool",
    "summary",
    "status",
    "error",
    "duration_ms",
    "row_count",
    "model",
    "record_ids",
    "proposal",
    "digest",
    "approver",
    "previous_hash",
)
# The hashed fields of each version. A new field takes a new version, since old hashes lack it.
FIELDS: dict[int, tuple[str, ...]] = {
    1: _VERSION_1,
    2: (*_VERSION_1, "client"),
    3: (*_VERSION_1, "client", "records", "shown", "changes_hash"),
}
VERSION = max(FIELDS)
"""New entries have this one. The others are only read."""
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


def columns() -> tuple[str, ...]:
    """The fields of every version, each of which is a column. Absent values are null."""
    return tuple(dict.fromkeys(name for names in FIELDS.values() for name in names))


def content(entry: Json) -> Json:
    """The hashed fields of an entry. Raises ``KeyError`` for an unknown version."""
    return {name: entry[name] for name in FIELDS[entry["version"]]}


def entry_hash(entry: Json) -> str:
    """The hash of an entry that holds exactly the fields of its version."""
    return sha256(canonical(entry))


def hash_entry(facts: Json, *, sequence: int, time: str, previous_hash: str) -> Json:
    """The complete entry, with its ``hash``, that follows the one with ``previous_hash``."""
    # The ORM's empty value is False, which no column would give back as it was hashed.
    entry = {n: None if facts.get(n) is False else facts.get(n) for n in FIELDS[VERSION]}
    entry.update(version=VERSION, sequence=sequence, time=time, previous_hash=previous_hash)
    return {**entry, "hash": entry_hash(entry)}
