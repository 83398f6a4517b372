"""Checks a run of stored entries against each other and against the outside checkpoints."""

from collections.abc import Iterable

from ..core.canonical import Json
from . import chain, checkpoint
from .checkpoint import START, Place, Witness


class Fault(Exception):
    """The chain is not what was written. ``sequence`` is the first entry in doubt."""

    def __init__(self, sequence: int, problem: str) -> None:
        super().__init__(f"Entry {sequence} {problem}")
        self.sequence = sequence


class Walk:
    """Follows the chain from ``start``, or from wherever pruning has allowed it to begin."""

    def __init__(self, witness: Witness, start: Place | None = None) -> None:
        self.witness = witness
        self.start = start
        self.end = start or START
        self._vouched = self.end.sequence

    def follow(self, entries: Iterable[Json]) -> None:
        """Raise ``Fault`` at the first bad entry. It takes the hash out of each."""
        signed = self.witness.hashes
        sequence, last_hash = self.end
        for entry in entries:
            if self.start is None:
                sequence, last_hash = self._begin(entry)
            sequence += 1
            stored = entry.pop("hash")
            if entry["sequence"] != sequence:
                raise _misplaced(sequence, entry["sequence"])
            if chain.entry_hash(entry) != stored:
                raise Fault(sequence, "was changed or moved: its content does not match its hash.")
            if entry["previous_hash"] != last_hash:
                problem = f"or entry {sequence} was replaced: the link between them is broken."
                raise Fault(max(sequence - 1, 1), problem)
            if sequence in signed:
                self._compare(sequence, stored)
            elif entry["event"] == checkpoint.EVENT and sequence > self.witness.last.sequence:
                self._check_unlisted(entry)
            last_hash = stored
        self.end = Place(sequence, last_hash)

    def finish(self) -> None:
        """Raise ``Fault`` if a checkpoint has seen more than there is."""
        last = self.witness.last.sequence
        if self.end.sequence < last:
            raise Fault(
                self.end.sequence + 1,
                f"is missing, and all after it: the checkpoint of {self.witness.times[last]} is"
                f" entry {last}. The tail was cut, or an older back-up was restored.",
            )

    def _begin(self, first: Json) -> Place:
        earlier = (p for p in self.witness.starts if p.sequence < (first["sequence"] or 0))
        # A restored database may have been archived twice at one sequence.
        self.start = max(
            earlier, key=lambda p: (p.sequence, p.hash == first["previous_hash"]), default=START
        )
        self._vouched = self.start.sequence
        return self.start

    def _compare(self, sequence: int, stored: str) -> None:
        if self.witness.hashes[sequence] != {stored}:
            raise Fault(
                self._vouched + 1,
                f"or a later one, up to entry {sequence}, was rewritten: the chain differs from the"
                f" checkpoint of {self.witness.times[sequence]}. Its hashes were recomputed, or an"
                " older back-up was restored.",
            )
        self._vouched = sequence

    def _check_unlisted(self, entry: Json) -> None:
        """A checkpoint is missing from the file if its process died just after the commit."""
        if not checkpoint.is_signed(entry):
            raise Fault(entry["sequence"], "is a checkpoint whose signature does not match.")
        if entry["key"] not in self.witness.keys:
            raise Fault(
                entry["sequence"],
                "is a checkpoint by a key that this host does not know. It was forged, or this is"
                " a copy of a database without its audit folder.",
            )


def _misplaced(expected: int, found: int | None) -> Fault:
    if found is not None and found > expected:
        return Fault(expected, f"is missing: the next one stored is entry {found}.")
    return Fault(found or 0, f"was inserted: it stands where entry {expected} belongs.")
