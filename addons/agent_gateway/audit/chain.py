"""The content of an audit entry and the hash that ties it to its predecessor."""

from ..core.canonical import Json, canonical, sha256

VERSION = 1
GENESIS = "0" * 64

# Every hashed field of a version 1 entry, which is also its column. Absent values are null.
FIELDS = (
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
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


def entry_hash(entry: Json) -> str:
    """The hash of an entry that holds exactly ``FIELDS``."""
    return sha256(canonical(entry))


def seal(facts: Json, *, sequence: int, time: str, previous_hash: str) -> Json:
    """The complete entry, with its ``hash``, that follows the one with ``previous_hash``."""
    # The ORM's empty value is False, which no column would give back as it was hashed.
    entry = {name: None if facts.get(name) is False else facts.get(name) for name in FIELDS}
    entry.update(version=VERSION, sequence=sequence, time=time, previous_hash=previous_hash)
    return {**entry, "hash": entry_hash(entry)}
