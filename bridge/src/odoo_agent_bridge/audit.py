"""Verifies an exported audit without Odoo. It shares no code with the addon: see docs/audit.md."""

import hashlib
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

GENESIS, MAX_LINE = "0" * 64, 16 * 2**20
# The hashed fields of each format version. A released version never changes: add another.
_FIRST = """version sequence time event call_id session_id agent agent_ref key operator company
company_ref actor tool summary status error duration_ms row_count model record_ids proposal digest
approver previous_hash"""
FIELDS = {
    1: frozenset(_FIRST.split()),
    2: frozenset([*_FIRST.split(), "client"]),
    3: frozenset([*_FIRST.split(), "client", "records", "shown", "changes_hash"]),
}
_GARBLED = "cut or garbled: this is not an entry in UTF-8 JSON."
_SPREADSHEET = "this is a spreadsheet (XLSX or CSV), which holds no signature. Use Signed Export."
Entry = dict[str, Any]


class Fault(Exception):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> Entry:
    """A repeated name could show a reader one value while another is hashed."""
    if len(entry := dict(pairs)) != len(pairs):
        raise ValueError("a repeated name")
    return entry


_decode = json.JSONDecoder(object_pairs_hook=_without_repeats).decode
_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def verify(path: Path, public_keys: list[str], head: str | None) -> str:
    """A report of what the file proves. Raises ``Fault`` at the first bad line."""
    number, start, end, head_seen = 0, (0, GENESIS), None, False
    last: Entry = {}
    starts = {start}
    for number, entry, entry_hash, export_end in _entries(path):
        follows = (entry["sequence"] - 1, entry["previous_hash"])
        if not last:
            start, first_line, end = follows, number, export_end
        elif follows != (last["sequence"], last["hash"]):
            problem = f"entry {entry['sequence']} does not follow entry {last['sequence']}"
            raise Fault(number, f"{problem}. Entries were removed, moved or replaced.")
        elif export_end != end and last["sequence"] != end:  # Files may be joined end to end.
            raise Fault(number, "export_end differs from that of the line before.")
        if entry["event"] == "checkpoint":
            starts.add(_check_signature(number, entry))
        end, last, entry["hash"] = export_end, entry, entry_hash
        head_seen = head_seen or entry_hash == head
    if not last:
        raise Fault(1, "the file holds no entry.")
    if start not in starts:
        raise Fault(first_line, f"entries 1 to {start[0]} are missing, and were not archived.")
    _check_end(number, last, end, public_keys)
    if head and not head_seen:
        raise Fault(number, "no entry up to here is the known head. The chain was cut or replaced.")
    return _report(start[0], last, bool(public_keys), head_seen)


def _entries(path: Path) -> Iterator[tuple[int, Entry, str, Any]]:
    """Each line's number, hashed fields, hash and ``export_end``."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE), ""), 1):
            if line.isspace():
                continue
            try:
                entry = _decode(line)
                stored, end = entry.pop("hash"), entry.pop("export_end")
                if {type(entry["version"]), type(sequence := entry["sequence"])} != {int}:
                    raise ValueError("not an entry")
            except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
                sheet = number == 1 and line.startswith(("PK", '"Entry"', "Entry,"))
                raise Fault(number, _SPREADSHEET if sheet else _GARBLED) from None
            if entry.keys() != FIELDS.get(entry["version"]):
                raise Fault(number, _other_fields(entry))
            if hashlib.sha256(_canonical(entry).encode()).hexdigest() != stored:
                raise Fault(number, f"entry {sequence} was changed: it does not match its hash.")
            yield number, entry, stored, end


def _other_fields(entry: Entry) -> str:
    """Names from the file are escaped, so that none can pass for a line of the report."""
    if not (fields := FIELDS.get(entry["version"])):
        known = f"this bridge reads only format version {' or '.join(map(str, FIELDS))}"
        return f"{known}, not {entry['version']}. Use the bridge of the addon's release."
    found = {"Missing": fields - entry.keys(), "Unknown": entry.keys() - fields}
    lists = [f"{kind}: {_canonical(sorted(some))[:200]}." for kind, some in found.items() if some]
    problem = f"does not have the fields of format version {entry['version']}"
    return f"entry {entry['sequence']} {problem}. {' '.join(lists)}"


def _check_signature(number: int, entry: Entry) -> tuple[int, str]:
    """Returns the place after which this checkpoint allows a file to begin."""
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(entry["key"]))
        key.verify(bytes.fromhex(entry["digest"]), _canonical({**entry, "digest": None}).encode())
        details = json.loads(entry["summary"])
        return int(details.get("pruned", 0)), str(details.get("pruned_hash", GENESIS))
    except (InvalidSignature, ValueError, TypeError, KeyError, AttributeError):
        problem = "this checkpoint's signature does not match. It or an earlier entry was changed."
        raise Fault(number, problem) from None


def _check_end(number: int, last: Entry, end: Any, public_keys: list[str]) -> None:
    """The last signature covers every entry before it, whichever keys signed in between."""
    if end is None:
        raise Fault(number, "Odoo could not sign this export. Run its own verify-audit.")
    if last["sequence"] != end or last["event"] != "checkpoint":
        problem = f"the file is cut after this line, entry {last['sequence']}"
        raise Fault(number, f"{problem}. It must end with a checkpoint, entry {end!r}.")
    if public_keys and last["key"] not in public_keys:
        raise Fault(number, f"the closing checkpoint is signed by another key, {last['key']}.")


def _report(pruned: int, last: Entry, key_given: bool, head_seen: bool) -> str:
    lines = [
        f"OK: entries {pruned + 1} to {last['sequence']}, signed at {last['time']}",
        f"Head:       {last['hash']}",
        f"Public key: {last['key']}",
    ]
    if pruned:
        lines.append(f"Entries 1 to {pruned} were archived.")
    if not key_given:
        lines.append("Anyone can sign a file. Give --public-key to check who signed this one.")
    if not head_seen:
        lines.append("A file cut at an earlier checkpoint can pass. Give --head to rule that out.")
    return "\n".join(lines)
