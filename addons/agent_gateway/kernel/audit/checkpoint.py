"""A checkpoint: an audit entry that is signed, and so vouches for every entry before it."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from ..core.canonical import Json, canonical
from . import chain

EVENT = "checkpoint"
ACCEPTED = "accepted"
ARCHIVED = "archived"


class Place(NamedTuple):
    """A point of the chain: an entry's sequence and hash."""

    sequence: int
    hash: str


START = Place(0, chain.GENESIS)


def public_key(key: Ed25519PrivateKey) -> str:
    return key.public_key().public_bytes(Encoding.Raw, PublicFormat.Raw).hex()


def sign(key: Ed25519PrivateKey, facts: Json, *, after: Place, time: str) -> Json:
    """The checkpoint that follows ``after``. Its ``digest`` signs all its other fields."""
    entry = {**facts, "event": EVENT, "key": public_key(key)}
    entry = chain.hash_entry(
        entry, sequence=after.sequence + 1, time=time, previous_hash=after.hash
    )
    entry["digest"] = key.sign(_message(entry)).hex()
    return chain.hash_entry(entry, sequence=after.sequence + 1, time=time, previous_hash=after.hash)


def is_signed(entry: Json) -> bool:
    """Whether the entry is signed by the key that it names. That key may be anybody's."""
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(entry["key"]))
        key.verify(bytes.fromhex(entry["digest"]), _message(entry))
    except (InvalidSignature, ValueError, TypeError, KeyError):
        return False
    return True


def _message(entry: Json) -> bytes:
    return canonical({**chain.content(entry), "digest": None}).encode()


class Witness:
    """What the checkpoints kept outside the database say. Nothing inside it is trusted."""

    def __init__(self, checkpoints: Iterable[Json]) -> None:
        self.hashes: defaultdict[int, set[str]] = defaultdict(set)
        self.times: dict[int, str] = {}
        self.keys: set[str] = set()
        self.starts = {START: 0}
        """The places after which the stored chain may begin, and the checkpoint that says so."""
        self.remarks: list[str] = []
        self.last = START
        once = {entry["hash"]: entry for entry in checkpoints}
        for entry in sorted(once.values(), key=lambda entry: entry["time"]):
            self._add(entry)

    def _add(self, entry: Json) -> None:
        place, details = Place(entry["sequence"], entry["hash"]), json.loads(entry["summary"])
        if entry["status"] == ACCEPTED:
            self.hashes.clear()
            self.times.clear()
            self.last = START
            self.remarks.append(
                f"On {entry['time']} the chain was accepted as it stood, at entry {place.sequence},"
                f" in place of one signed up to entry {details['replaces']}: {details['reason']}"
            )
        if details.get("pruned"):
            self.starts[Place(details["pruned"], details["pruned_hash"])] = place.sequence
        self.hashes[place.sequence].add(place.hash)
        self.times[place.sequence] = entry["time"]
        self.keys.add(entry["key"])
        self.last = max(self.last, place)
